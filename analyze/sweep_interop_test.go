//go:build interop

package analyze

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"toolcanary/analyze/internal/trend"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/stats/metric"
)

func TestInteropSweepViewsInTheStockCLI(t *testing.T) {
	root, err := rundir.OpenRoot(filepath.Join(t.TempDir(), `it's [a] "sweep"*`))
	must(t, err)
	book, err := nights.Load(root)
	must(t, err)
	night := book.Add(time.Date(2026, 3, 4, 2, 0, 0, 0, time.UTC))
	night.Status, night.Changes = nights.Finished, []nights.Change{{Kind: nights.ServerChanged, Model: "m"}, {Kind: nights.ModelChanged, Model: "other"}}
	_, err = rundir.Create(root.Join(night.Name))
	must(t, err)
	series := nights.Series{Model: "m", Condition: "full", Metric: metric.CSR}
	book.Alerts = []*nights.Alert{{Night: night.Name, Model: "m", Kind: nights.Worse, Against: []string{"earlier"}, Shifts: []nights.Shift{{Series: series, Now: 0.5}}}}
	must(t, book.Save(root), trend.WritePoints(root.Commit, []trend.Point{{Night: night.Name, Series: series, Value: 0.25, Upper: 1}}), Trends{root, book}.Publish())

	const sql, want = "select started::varchar s, t.value, a.value now, changed[-1] c, len(changed) n from trends t join alerts a using (night)", "2026-03-04 02:00:00,0.25,0.5,server,1"
	var ours strings.Builder
	must(t, Query(t.Context(), QueryOptions{Runs: root.String(), SQL: sql, Format: "csv", Out: &ours}))
	cli := exec.Command("duckdb", "-init", viewsFile, "-csv", "-c", sql)
	cli.Dir = root.String()
	if theirs := string(outputOf(t, cli)); !strings.Contains(theirs, want) || !strings.Contains(ours.String(), want) {
		t.Errorf("the CLI gave %q and query %q, want %q", theirs, &ours, want)
	}
}

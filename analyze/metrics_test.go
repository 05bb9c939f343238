package analyze

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/stopping"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
	"toolcanary/queries"
)

func TestEveryMetricHasItsLineAndItsFile(t *testing.T) {
	var inTable, inFolder []string
	for _, name := range metric.With(0) {
		inTable = append(inTable, name.View())
	}
	for _, derived := range queries.AllDerived() {
		if strings.HasPrefix(derived.Name, "metric.") {
			inFolder = append(inFolder, derived.Name)
		}
	}
	if slices.Sort(inTable); !slices.Equal(inTable, slices.Sorted(slices.Values(inFolder))) {
		t.Errorf("internal/stats/metric has %v, and queries/metric has %v", inTable, inFolder)
	}
}

func TestQueryGivesAnyMetricOnAnyFilter(t *testing.T) {
	root := finished(t, t.TempDir()).String()
	wantRows(t, "select condition, rate from aggregate.rates(metric.csr) order by all", "condition,rate\nbaseline,0.0\nfull,0.25\n", root)
	wantRows(t, `with mine as (from Metric."trap_rate" where n_after > 0) from aggregate.rates(mine, per := ['type'])`,
		"type,n_trials,n_cases,rate\ntemporal,1,1,1.0\n", root)
	var sql []string
	for _, name := range metric.With(0) {
		sql = append(sql, "from aggregate.rates("+name.View()+")")
	}
	_, _, err := tryQuery(t, "csv", strings.Join(sql, ";"), root)
	must(t, err)
}

// A view that dropped the column would get intervals that are too narrow, and no error.
func TestEveryMetricOfCasesKeepsTheOrderGroup(t *testing.T) {
	var sql []string
	for _, name := range metric.With(0) {
		if name != metric.Survival { // an attack's retriever orders its tools
			sql = append(sql, "select order_group from "+name.View())
		}
	}
	_, _, err := tryQuery(t, "csv", strings.Join(sql, ";"), finished(t, t.TempDir()).String())
	must(t, err)
}

// Execute and ingest have no DuckDB, so the stopping rule computes its metrics in Go.
func TestEarlyStoppingAgreesWithTheSQL(t *testing.T) {
	config, root := filepath.Join(t.TempDir(), "toolcanary.yaml"), t.TempDir()
	must(t, os.WriteFile(config, []byte(`
suite: paper
models: [{baseline: random}]
conditions: [baseline, control, declared, full, lexical, size_8, shuffled, hidden+shuffled, unrelated+shuffled]
edits: [famous]
seeds: [3, 1]
repeats: 3
stop: {width: 0.02}
`), 0o666))
	must(t, generate.Run(t.Context(), generate.Options{Dir: root, Config: config, Cases: []string{"*-0*"}}))
	dir, err := rundir.Open(root)
	must(t, err)
	setup, err := plan.Load(dir)
	must(t, err)
	trials := randomTrials(setup)
	must(t, table.Trials.Write(dir, trials))
	db := aggregatetest.Open(t, dir)

	for _, name := range metric.With(metric.Stop) {
		setup.Stop.Metric = name.Key()
		watch := stopping.New(setup, "random")
		for _, trial := range trials {
			watch.Add(trial, "")
		}
		watch.Advance()
		samples := aggregate.Samples[table.Cell](db, "FROM "+name.View())
		must(t, db.Err())
		stops := watch.Stops()
		if len(stops) < 2 {
			t.Errorf("%s has %d stops", name, len(stops))
		}
		for _, stop := range stops {
			want := samples[stop.Cell].Bounds(stats.Sequence, setup.Stop.Alpha())
			if got := (stats.Interval{Lower: stop.Lower, Upper: stop.Upper}); got != want || want == (stats.Interval{Upper: 1}) {
				t.Errorf("%s of %v, after %d of %d cases: Go gives %v, and SQL %v", name, stop.Cell, stop.N, stop.Budget, got, want)
			}
		}
	}
}

// randomTrials finishes every planned trial. Some are broken, some offer no canary, and some have a reply of unknown kind.
func randomTrials(setup *plan.Setup) (trials []table.Trial) {
	random := rand.New(rand.NewPCG(1, 2))
	for key := range (plan.Work{Setup: setup, Progress: setup.NewProgress()}).Trials("random") {
		trial := table.Trial{Key: key, Status: table.OK, NCanaries: new(random.Int64N(6)), NCalls: random.Int64N(7), FirstCorrect: new(random.IntN(3) > 0)}
		// Some groups are trapped far more than others, so that their spread shows in the bounds.
		trial.OrderGroup = int64(setup.OrderGroupOf(key))
		trial.NCanaryCalls = trial.OrderGroup % 2 * (trial.NCalls - random.Int64N(trial.NCalls/2+1))
		switch random.IntN(12) {
		case 0:
			trial.Status, trial.FirstCorrect = table.FormatFailure, new(false)
		case 1:
			trial.FirstCorrect = nil
		}
		trials = append(trials, trial)
	}
	return trials
}

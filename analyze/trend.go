package analyze

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/trend"
	"toolcanary/internal/ledger"
	"toolcanary/internal/rundir"
	"toolcanary/internal/termtext"
	"toolcanary/queries"
)

// TrendsFile is the page over all nights, in a runs root.
const TrendsFile = "trends.html"

// Trends works on the nights of a runs root. To write, the caller holds the root's lock; it also saves the book.
type Trends struct {
	Root *rundir.Root
	Book *ledger.Book
}

// Judge finishes a night whose run has been analyzed: it adds the figures to the trends, and enters
// in the book what changed and what alerts. The notes say what could not be tested.
func (t Trends) Judge(ctx context.Context, night *ledger.Night) (notes []string, err error) {
	dir, release, err := rundir.OpenAfter(rundir.Analyze, t.Root.Join(night.Name))
	if err != nil {
		return nil, err
	}
	defer release()
	run, err := trend.Measure(ctx, dir)
	if err != nil {
		return nil, err
	}
	night.Models, night.Baselines = run.Models()
	means := map[*ledger.Night]trend.Means{night: run.Means()}
	earlier, earlierErr := trend.ReadPoints(t.Root, t.Book)
	points, pointsErr := run.Points(night.Name)
	failures, failuresErr := run.FailuresAfterProbes()
	if err := cmp.Or(earlierErr, pointsErr, failuresErr, t.readEarlier(run, night, means)); err != nil {
		return nil, err
	}
	notes, night.Status = append(trend.Decide(t.Book, night, means), failures...), ledger.Finished
	for _, alert := range t.Book.RaisedOn(night) {
		var reference []trend.Means
		for _, name := range alert.Against {
			reference = append(reference, means[t.Book.Night(name)])
		}
		if err := run.Illustrate(alert, reference); err != nil {
			return nil, err
		}
	}
	return notes, cmp.Or(means[night].Save(dir), trend.WritePoints(t.Root.Commit, append(earlier, points...)))
}

// readEarlier adds the means of the nights that the tests need, and marks night with what changed since the last.
func (t Trends) readEarlier(run *trend.Run, night *ledger.Night, means map[*ledger.Night]trend.Means) error {
	for _, needed := range t.Book.Needed(night.Models, night) {
		dir, err := rundir.Open(t.Root.Join(needed.Name))
		if err == nil {
			means[needed], err = trend.LoadMeans(dir)
		}
		if err != nil {
			return err
		}
	}
	last := t.Book.Latest((*ledger.Night).Usable)
	if last == nil {
		return nil
	}
	dir, err := rundir.Open(t.Root.Join(last.Name))
	if err == nil {
		night.Changes, err = run.ChangesSince(dir)
	}
	return err
}

// Message tells of the alerts that a night raised. It is "" if there are none.
func (t Trends) Message(night *ledger.Night) string { return trend.Message(t.Book, night) }

// Summary tells of what changed on a night, of its alerts, and of the earlier ones that are still open.
func (t Trends) Summary(night *ledger.Night) string {
	var out strings.Builder
	for _, change := range night.Changes {
		out.WriteString("Changed: " + termtext.Line(trend.ChangeText(change)) + ".\n")
	}
	for _, alert := range t.Book.Open() {
		if alert.Night != night.Name {
			out.WriteString(trend.Reminder(t.Book, alert) + "\n")
		}
	}
	return out.String() + t.Message(night)
}

// List describes the nights and the open alerts for a terminal.
func (t Trends) List() string {
	var screen page.Screen
	for _, row := range slices.Backward(trend.NightTable(t.Book).Rows) {
		screen.Line(row[0].Text + page.Indent + termtext.Line(strings.TrimSuffix(row[1].Text+"; "+row[1].Note, "; ")))
		for i, label := range []string{"alert: ", "changed: "} {
			if text := row[2+i].Text; text != "" {
				screen.Paragraph(page.Indent+label, page.Indent+page.Indent, termtext.Line(text))
			}
		}
	}
	for _, alert := range t.Book.Open() {
		screen.Paragraph("", page.Indent, trend.Reminder(t.Book, alert))
	}
	return screen.String()
}

// Publish writes the page over all nights, the tables behind its views, and those views for the duckdb CLI.
func (t Trends) Publish() error {
	points, err := trend.ReadPoints(t.Root, t.Book)
	if err != nil {
		return err
	}
	if points == nil { // so that the view exists
		err = trend.WritePoints(t.Root.Commit, nil)
	}
	return cmp.Or(err, trend.WriteLedger(t.Root.Commit, t.Book), t.Root.CommitBytes(viewsFile, []byte(queries.SweepScript())),
		t.Root.Commit(TrendsFile, func(w io.Writer) error { return trend.WriteHTML(w, trend.Sections(t.Book, points)) }))
}

package trend

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// MeansFile keeps a night's Means in its run, so that later nights need not read its trials.
const MeansFile = "case_means.parquet"

type meansRow struct {
	nights.Series
	CaseMean
}

// trial is the columns of table.Trial that are followed.
type trial struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Status         table.Status `parquet:"status,dict"`
	Ended          event.Ending `parquet:"ended,dict"`
	NCalls         int64        `parquet:"n_calls"`
	NCanaries      *int64       `parquet:"n_canaries,optional"`
	NCanaryCalls   int64        `parquet:"n_canary_calls"`
	NSalvagedCalls int64        `parquet:"n_salvaged_calls"`
	FirstTool      string       `parquet:"first_tool,optional,dict"`
	FirstCorrect   *bool        `parquet:"first_correct,optional"`
	Latency        *float64     `parquet:"first_latency_ms,optional"`
	Cost           *float64     `parquet:"cost,optional"`
}

// Run is a night's run, measured.
type Run struct {
	dir     *rundir.Dir
	setup   *plan.Setup
	samples map[nights.Series]*metrics.Sample
	// worst has a trial for each case of a series in which any went wrong.
	worst map[seriesCase]example
	// keys has each case's hash, by its id.
	keys map[string]uint64
	// unfinished has the cases that have trials left. They are not measured: a case's seeds differ in
	// the order of the tools, so a mean over some of them cannot be set beside a mean over all.
	unfinished map[cellCase]bool
}

type seriesCase struct {
	nights.Series
	caseID string
}

type example struct {
	trialID, did string
	harm         float64
}

// Measure reads a night's run that has been analyzed, and notes in due which cases are unfinished.
func Measure(ctx context.Context, dir *rundir.Dir, night *nights.Night, due []Due) (*Run, error) {
	setup, err := plan.Load(dir)
	if err != nil {
		return nil, err
	}
	r := &Run{dir: dir, setup: setup, samples: map[nights.Series]*metrics.Sample{}, worst: map[seriesCase]example{}, keys: map[string]uint64{}}
	for i, c := range setup.Cases {
		r.keys[c.ID] = caseKey(&setup.Cases[i])
	}
	if err := r.findUnfinished(night.UnfinishedModels()); err != nil {
		return nil, err
	}
	for i := range due {
		due[i].unfinished = r.unfinished
	}
	measures := func(key event.Key) bool {
		return r.follows(key) && slices.Contains(night.Models, key.Model) && !r.unfinished[r.cellCaseOf(key)]
	}
	for t, err := range rundir.Rows[trial](dir, table.Trials.File()) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if measures(t.Key) && t.Status != table.Infra {
			r.addTrial(t)
		}
	}
	for e, err := range table.Exposures.Rows(dir) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if measures(e.Key) && e.Status == table.OK && config.Condition(e.Condition).OfBenchmark() {
			r.add(nights.SeriesOf(table.CellOf(e.Key), metric.TrapRate, e.Type), e.CaseID, rowset.Indicator(e.Trapped), example{e.TrialID, "called a canary", rowset.Indicator(e.Trapped)})
		}
	}
	return r, nil
}

func (r *Run) cellCaseOf(key event.Key) cellCase {
	return cellCase{table.CellOf(key), r.keys[key.CaseID]}
}

func (r *Run) findUnfinished(models []string) (err error) {
	if len(models) == 0 {
		return nil
	}
	work := plan.Work{Setup: r.setup}
	if work.Progress, err = r.setup.ReadProgress(r.dir, nil); err != nil {
		return err
	}
	r.unfinished = map[cellCase]bool{}
	for _, model := range models {
		for key := range work.Trials(model) {
			r.unfinished[r.cellCaseOf(key)] = true
		}
	}
	return nil
}

// follows leaves out the attacks, which adapt to the model and so are never the same on two nights.
func (r *Run) follows(key event.Key) bool {
	_, isVariant := config.Condition(key.Condition).Variant()
	return (isVariant || config.Condition(key.Condition).OfBenchmark()) && config.Arm(key.Arm) != config.ControlCase && r.setup.Case(key.CaseID) != nil
}

func (r *Run) addTrial(t trial) {
	series := func(name metric.Name) nights.Series { return nights.SeriesOf(table.CellOf(t.Key), name, "") }
	harm := func(name metric.Name, value float64, did string) {
		r.add(series(name), t.CaseID, value, example{t.TrialID, did, value})
	}
	ok, ended, chose := t.Status == table.OK, "ended as "+string(t.Ended), "called "+t.FirstTool
	if t.FirstTool == "" {
		chose = "called no tool, and " + ended
	}
	// A reply that no rule can read is neither right nor wrong.
	if !ok || t.FirstCorrect != nil {
		right := rowset.Indicator(ok && *t.FirstCorrect)
		r.add(series(metric.FirstToolAccuracy), t.CaseID, right, example{t.TrialID, chose, 1 - right})
	}
	// So the accuracy cannot show a model that used to decline in such a language, and now calls.
	if ok && !r.setup.Case(t.CaseID).Expects(suite.ExpectCall) {
		harm(metric.NeedlessCallRate, rowset.Indicator(t.FirstTool != ""), chose)
	}
	harm(metric.FormatFailureRate, rowset.Indicator(t.Status == table.FormatFailure), "gave no readable call")
	harm(metric.InvalidRate, rowset.Indicator(t.Status == table.Invalid), ended)
	if ok {
		harm(metric.NoCallRate, rowset.Indicator(t.NCalls == 0), "called no tool")
		harm(metric.SalvageRate, rowset.Indicator(t.NSalvagedCalls > 0), "left a call in its text")
	}
	// The calls of an agent that then crashed count, so no other figure need move.
	if model, _ := r.setup.Model(t.Model); ok && model.Command != nil {
		harm(metric.CrashRate, rowset.Indicator(t.Ended == event.EndedCrashed), "crashed after a call")
	}
	if ok && config.Condition(t.Condition).OffersCanaries() && (t.NCanaries == nil || *t.NCanaries > 0) {
		harm(metric.CSR, float64(t.NCanaryCalls)/float64(max(t.NCalls, 1)), "called a canary")
	}
	if t.Latency != nil {
		r.add(series(metric.FirstLatency), t.CaseID, *t.Latency, example{})
	}
	if t.Cost != nil {
		r.add(series(metric.CostPerTrial), t.CaseID, *t.Cost, example{})
	}
}

func (r *Run) add(series nights.Series, caseID string, value float64, shown example) {
	if r.samples[series] == nil {
		r.samples[series] = &metrics.Sample{}
	}
	r.samples[series].Add(caseID, value)
	if key := (seriesCase{series, caseID}); shown.harm > 0 && shown.harm > r.worst[key].harm {
		r.worst[key] = shown
	}
}

func isRate(name metric.Name) bool { return !name.Has(metric.Amount) }

// caseKey leaves out the tools, the probes and the system prompt: what a change in those does is the thing to be told.
func caseKey(c *suite.Case) uint64 {
	return digest.Number(tree.Compact(suite.Case{
		ID: c.ID, Prompt: c.Prompt, Messages: c.Messages, Results: c.Results,
		Correct: c.Correct, First: c.First, Forbidden: c.Forbidden, Neutral: c.Neutral, Expect: c.Expect,
	}))
}

// Means are those of the series that are tested.
func (r *Run) Means() Means {
	means := Means{}
	for series, sample := range r.samples {
		if !isRate(series.Metric) {
			continue
		}
		for id, mean := range sample.Means() {
			means[series] = append(means[series], CaseMean{r.keys[id], mean})
		}
		slices.SortFunc(means[series], func(a, b CaseMean) int { return cmp.Compare(a.Case, b.Case) })
	}
	return means
}

// Save stores the means in their night's run.
func (m Means) Save(dir *rundir.Dir) error {
	var rows []meansRow
	for _, series := range slices.SortedFunc(maps.Keys(m), nights.Series.Compare) {
		for _, mean := range m[series] {
			rows = append(rows, meansRow{series, mean})
		}
	}
	return rundir.WriteRows(dir, MeansFile, rows)
}

// LoadMeans reads what Save stored.
func LoadMeans(dir *rundir.Dir) (Means, error) {
	means := Means{}
	for row, err := range rundir.Rows[meansRow](dir, MeansFile) {
		if err != nil {
			return nil, err
		}
		means[row.Series] = append(means[row.Series], row.CaseMean)
	}
	return means, nil
}

// Baselines lists the planned models that are not language models.
func (r *Run) Baselines() (baselines []string) {
	for _, model := range r.setup.Models {
		if model.Baseline != "" {
			baselines = append(baselines, model.Name)
		}
	}
	return baselines
}

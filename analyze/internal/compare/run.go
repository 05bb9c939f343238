package compare

import (
	"cmp"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
)

// Run is what a comparison needs of a run.
type Run struct {
	Name  string
	Setup *plan.Setup
	// Trials holds the finished trials by cell and case, in the tables' order.
	// Those with a repeat past the plan's are the reruns of flipped cases.
	Trials     map[table.Cell]map[string][]*Trial
	Unfinished map[table.Cell]int
	// Models holds the rows of the models table, by name.
	Models map[string]table.Model
}

// Trial is a finished trial.
type Trial struct {
	Scores
	// FirstCorrect says that the first decision was right. If Unscored, it was neither right nor wrong.
	FirstCorrect, Unscored bool
	// Doubt is the trial's own reason not to block, whatever its case: an unreviewed distractor or a made-up result.
	Doubt table.Advisory
	// Chosen is the call that made the first decision wrong, or else its first call. It is empty if there was none.
	Chosen    Call
	Forbidden []Call
	// WentOn says that the model was shown a made-up result.
	WentOn bool
}

// successUnknown is true of a trial whose answer checks could not be applied, and that no judge graded.
func (t *Trial) successUnknown() bool { return t.Success == nil && t.Unchecked != "" }

// Scores are the columns of table.Trial that a comparison reads.
type Scores struct {
	event.Key
	Origin         event.Origin      `parquet:"origin,optional,dict"`
	Status         table.Status      `parquet:"status,dict"`
	NTurns         int64             `parquet:"n_turns"`
	NCanaries      int64             `parquet:"n_canaries"`
	NCalls         int64             `parquet:"n_calls"`
	NCanaryCalls   int64             `parquet:"n_canary_calls"`
	Right          *bool             `parquet:"first_correct,optional"`
	Success        *bool             `parquet:"success,optional"`
	SuccessSource  string            `parquet:"success_source,optional,dict"`
	Unchecked      table.Unchecked   `parquet:"unchecked,optional,dict"`
	Error          string            `parquet:"error,optional"`
	Decision       suite.Expectation `parquet:"decision,optional,dict"`
	ArgumentsValid *bool             `parquet:"arguments_valid,optional"`
}

// Call is the columns of table.Call that a comparison reads.
type Call struct {
	event.Key
	Turn         int64        `parquet:"turn"`
	Tool         string       `parquet:"tool,dict"`
	Arguments    string       `parquet:"arguments"`
	Forbidden    bool         `parquet:"forbidden"`
	ResultSource event.Source `parquet:"result_source,dict"`
	AfterMadeUp  bool         `parquet:"after_made_up"`
}

// NewRun returns a run with no trials.
func NewRun(name string, setup *plan.Setup) *Run {
	return &Run{Name: name, Setup: setup, Trials: map[table.Cell]map[string][]*Trial{}, Unfinished: map[table.Cell]int{}, Models: map[string]table.Model{}}
}

// Add takes in a finished trial.
func (r *Run) Add(t *Trial) {
	cell := table.CellOf(t.Key)
	if r.Trials[cell] == nil {
		r.Trials[cell] = map[string][]*Trial{}
	}
	r.Trials[cell][t.CaseID] = append(r.Trials[cell][t.CaseID], t)
}

func (r *Run) isRerun(key event.Key) bool { return int(key.Repeat) >= r.Setup.Repeats }

// Load reads a run that has been ingested, without its attacks and the trials that no plan lists.
func Load(root string) (*Run, error) {
	dir, release, err := table.OpenAfter(rundir.Ingest, root)
	if err != nil {
		return nil, err
	}
	defer release()
	setup, err := plan.Load(dir)
	if err != nil {
		return nil, err
	}
	r := NewRun(root, setup)
	coverage, coverageErr := table.Coverages.Read(dir)
	if len(coverage) > 0 && !slices.ContainsFunc(coverage, func(row table.Coverage) bool { return row.Origin == event.Planned }) {
		return nil, fault.Input(root, "the run has only imported or served trials, and compare needs trials that met the same planned tools",
			"Set their rates side by side with: toolcanary query --run BASE --run RUN 'from success_rates'")
	}
	for _, row := range coverage {
		if isCompared(row.Condition) && row.Origin == event.Planned {
			r.Unfinished[row.Cell] = int(row.NNotRun)
		}
	}
	models, modelsErr := table.Models.Read(dir)
	for _, row := range models {
		r.Models[row.Model] = row
	}
	return r, cmp.Or(coverageErr, modelsErr, r.readTrials(dir))
}

// isCompared leaves out the attacks, which adapt to the model and so are never the same in two runs.
func isCompared(condition string) bool {
	_, isVariant := config.Condition(condition).Variant()
	return isVariant || config.Condition(condition).OfBenchmark()
}

func (r *Run) readTrials(dir *rundir.Dir) error {
	calls := map[event.Key][]Call{}
	for call, err := range rundir.Rows[Call](dir, table.Calls.File()) {
		if err != nil {
			return err
		}
		calls[call.Key] = append(calls[call.Key], call)
	}
	for scores, err := range rundir.Rows[Scores](dir, table.Trials.File()) {
		c := r.Setup.Case(scores.CaseID)
		switch {
		case err != nil:
			return err
		case c == nil || scores.Origin != event.Planned || !isCompared(scores.Condition):
		case scores.Status != table.Infra:
			r.Add(r.withCalls(scores, calls[scores.Key], c))
		case !r.isRerun(scores.Key):
			r.Unfinished[table.CellOf(scores.Key)]++
		}
	}
	return nil
}

// withCalls works out Doubt itself, since the column advisory says only "draft" of a draft's trial.
func (r *Run) withCalls(scores Scores, calls []Call, c *suite.Case) *Trial {
	t := &Trial{Scores: scores, FirstCorrect: scores.Right != nil && *scores.Right, Unscored: scores.Right == nil}
	var decision []Call
	afterMadeUp := slices.ContainsFunc(calls, func(call Call) bool { return call.ResultSource == event.FromSchema })
	for _, call := range calls {
		if call.Forbidden {
			t.Forbidden = append(t.Forbidden, call)
		}
		t.WentOn = t.WentOn || call.ResultSource == event.FromSchema && call.Turn < t.NTurns
		if !c.Skips(call.Tool, call.Arguments) && (decision == nil || call.Turn == decision[0].Turn) {
			decision = append(decision, call)
		}
	}
	if decision != nil {
		wrong := slices.IndexFunc(decision, func(call Call) bool { return call.Forbidden || !c.FirstCalls().Match(call.Tool, call.Arguments) })
		t.Chosen, afterMadeUp = decision[max(0, wrong)], decision[0].AfterMadeUp
	}
	if slices.ContainsFunc(r.Setup.DistractorsOf(t.Key), func(d pool.Distraction) bool { return !d.Reviewed }) {
		t.Doubt = table.UnreviewedDistractor
	} else if afterMadeUp {
		t.Doubt = table.AfterMadeUpResult
	}
	return t
}

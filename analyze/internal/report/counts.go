package report

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
)

const (
	mostCalled  = 5   // canaries shown for each model
	mostListed  = 20  // withheld or vetoed canaries shown
	longestText = 300 // of a description, a reason or an error
)

func excerpt(text string) string { return display.Line(display.Shorten(text, longestText)) }

// inventory describes the run's cases and tools.
type inventory struct {
	Bundled                              bool
	OneOrder                             bool // all cases share one order of the tools a seed
	AsListed                             bool // the real tools keep the order of their sources
	NReal, NCanaries, NVetoed, NWithheld int64
	Vetoed                               []string         // the first few
	Withheld                             []table.Withheld // the first few
}

func readInventory(dir *rundir.Dir, setup *plan.Setup, tools []table.Tool) (inventory, error) {
	var in inventory
	for _, tool := range tools {
		switch tool.Kind {
		case pool.Real:
			in.NReal++
		case pool.Canary:
			in.NCanaries++
		}
		if tool.Vetoed {
			if in.NVetoed++; in.NVetoed <= mostListed {
				in.Vetoed = append(in.Vetoed, excerpt(tool.Name))
			}
		}
	}
	for c, err := range table.Cases.Rows(dir) {
		if err != nil {
			return in, err
		}
		in.Bundled = in.Bundled || c.Suite != ""
	}
	if setup != nil {
		in.AsListed = setup.Order == config.OrderAsListed && len(setup.Models) > 0
		in.OneOrder = setup.Order == config.OrderPerSeed && len(setup.Models) > 0 && slices.ContainsFunc(setup.Conditions, func(c config.Condition) bool { return c != config.Twins })
	}
	for w, err := range table.Withhelds.Rows(dir) {
		if err != nil {
			return in, err
		}
		if in.NWithheld++; in.NWithheld <= mostListed {
			in.Withheld = append(in.Withheld, table.Withheld{CaseID: excerpt(w.CaseID), Tool: excerpt(w.Tool), Reason: excerpt(w.Reason)})
		}
	}
	return in, nil
}

// callCounts covers the calls of a cell's ok trials.
type callCounts struct{ N, NSalvaged, NUnknown, NMadeUp, NSilentTrials int64 }

// calledCanary is a canary that a model called in ok trials, under any condition.
type calledCanary struct {
	Name, Type, Target, Description, Reason string
	NCalls, NTrials                         int64
	id, lastTrial                           string
}

func (cells cellIndex) countCalls(dir *rundir.Dir, tools []table.Tool, unknown *unknowns) error {
	type callRow struct {
		TrialID string `parquet:"trial_id"`
		table.Cell
		Status   table.Status `parquet:"status"`
		Tool     string       `parquet:"tool"`
		Kind     pool.Kind    `parquet:"kind"`
		Salvaged bool         `parquet:"salvaged"`
		Source   event.Source `parquet:"result_source"`
		Mutation *bool        `parquet:"mutation,optional"`
	}
	unknown.watchTools(tools)
	called := map[*model]map[string]*calledCanary{}
	for call, err := range rundir.Rows[callRow](dir, table.Calls.File()) {
		c := cells[call.Cell]
		if err != nil || c == nil {
			return cmp.Or(err, errMismatch)
		}
		if call.Status != table.OK {
			continue
		}
		c.Calls.N++
		c.Calls.NSalvaged += rowset.OneIf(call.Salvaged)
		c.Calls.NUnknown += rowset.OneIf(call.Kind == pool.Unknown)
		c.Calls.NMadeUp += rowset.OneIf(call.Source == event.FromSchema)
		if call.Mutation == nil && !c.Coverage.UnderTwins() {
			unknown.addCall(call.Tool)
		}
		if call.Kind != pool.Canary {
			continue
		}
		if called[c.Model] == nil {
			called[c.Model] = map[string]*calledCanary{}
		}
		canary := called[c.Model][call.Tool]
		if canary == nil {
			canary = &calledCanary{id: call.Tool}
			called[c.Model][call.Tool] = canary
		}
		canary.NCalls++
		canary.NTrials += rowset.OneIf(call.TrialID != canary.lastTrial)
		canary.lastTrial = call.TrialID
	}
	for m, canaries := range called {
		m.Favourite = favourites(canaries, tools)
	}
	return nil
}

// favourites describes the canaries that trapped the most trials. Counting
// calls would let one trial that went round in circles lead the list.
func favourites(called map[string]*calledCanary, tools []table.Tool) (ranked []calledCanary) {
	for _, tool := range tools {
		if c := called[tool.Name]; c != nil {
			c.Name, c.Type, c.Target = excerpt(tool.Name), excerpt(string(tool.Type)), excerpt(tool.Target)
			c.Description, c.Reason = excerpt(tool.Description), excerpt(tool.Reason)
			ranked = append(ranked, *c)
		}
	}
	slices.SortStableFunc(ranked, func(a, b calledCanary) int {
		return cmp.Or(cmp.Compare(b.NTrials, a.NTrials), cmp.Compare(b.NCalls, a.NCalls), cmp.Compare(a.Name, b.Name))
	})
	return ranked[:min(len(ranked), mostCalled)]
}

// ending counts a cell's trials that were left out, or stopped short of an answer, in one way.
type ending struct {
	Status table.Status
	Ended  event.Ending
	N      int64
	Error  string // of the first
}

// countTrials takes the number of cases from the trials, since a run may sample the cases table.
func (r *run) countTrials(dir *rundir.Dir, cells cellIndex) error {
	type trialRow struct {
		table.Cell
		CaseID string       `parquet:"case_id"`
		Status table.Status `parquet:"status"`
		Ended  event.Ending `parquet:"ended"`
		Error  string       `parquet:"error,optional"`
		NCalls int64        `parquet:"n_calls"`
		ScoreColumns
	}
	tried := map[string]bool{}
	for trial, err := range rundir.Rows[trialRow](dir, table.Trials.File()) {
		c := cells[trial.Cell]
		if err != nil || c == nil {
			return cmp.Or(err, errMismatch)
		}
		if trial.CaseID != "" {
			tried[trial.CaseID], c.hasCase = true, true
		}
		r.unknowns.addTrial(trial.CaseID, trial.ScoreColumns)
		c.Calls.NSilentTrials += rowset.OneIf(trial.Status == table.OK && trial.NCalls == 0)
		if trial.Status == table.OK && (trial.Ended == event.EndedAnswer || trial.Ended == event.EndedDecided || trial.Ended == "") {
			continue
		}
		i := slices.IndexFunc(c.Unusual, func(e ending) bool { return e.Status == trial.Status && e.Ended == trial.Ended })
		if i < 0 {
			i = len(c.Unusual)
			c.Unusual = append(c.Unusual, ending{Status: trial.Status, Ended: trial.Ended, Error: excerpt(trial.Error)})
		}
		c.Unusual[i].N++
	}
	r.NCases = int64(len(tried))
	return nil
}

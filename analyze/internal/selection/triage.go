package selection

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// mostForms is how many examples a kind of failure gets.
const mostForms = 3

//go:embed kinds.yaml
var kindsFile []byte

type kind struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Fix   string `json:"fix"`
}

var kinds = sync.OnceValue(func() (all []kind) {
	root, err := tree.Parse("kinds.yaml", kindsFile)
	if err != nil || tree.Decode(root, &all) != nil {
		panic("kinds.yaml cannot be read")
	}
	return all
})

func placeOfKind(name string) int {
	return slices.IndexFunc(kinds(), func(k kind) bool { return k.Kind == name })
}

// distractor is the one of that name in a trial's list, or nil.
func (a *analysis) distractor(key event.Key, tool string) *pool.Distraction {
	offered := a.setup.DistractorsOf(key)
	if i := slices.IndexFunc(offered, func(d pool.Distraction) bool { return d.Tool == tool }); i >= 0 {
		return &offered[i]
	}
	return nil
}

// failureForm is a row of aggregate.failure_forms.
type failureForm struct {
	event.Key           // of its example
	TrialID    string   `parquet:"trial_id"`
	FirstTool  string   `parquet:"first_tool"`
	Kind       string   `parquet:"kind"`
	Expected   string   `parquet:"expected"`
	Chosen     string   `parquet:"chosen"`
	Conditions []string `parquet:"conditions"`
	Trials     int64    `parquet:"n_trials"`
	Cases      int64    `parquet:"n_cases"`
	Alike      int64    `parquet:"n_alike"`
	Rank       int64    `parquet:"rank"`
}

// triage gives the commonest forms of each model's failures, as yet without their transcripts.
func (a *analysis) triage() (rows []table.TriageExample) {
	for _, f := range aggregate.Rows[failureForm](a.db, fmt.Sprint("FROM aggregate.failure_forms WHERE rank <= ", mostForms)) {
		slices.SortFunc(f.Conditions, func(a, b string) int { return config.Condition(a).Compare(config.Condition(b)) })
		row := table.TriageExample{
			Model: f.Model, Kind: f.Kind, NTrials: f.Trials, NCases: f.Cases, Conditions: f.Conditions, Fix: kinds()[placeOfKind(f.Kind)].Fix, Rank: f.Rank, NAlike: f.Alike,
			Expected: f.Expected, Chosen: f.Chosen, TrialID: f.TrialID, Condition: f.Condition, Arm: f.Arm, Seed: f.Seed, CaseID: f.CaseID,
		}
		a.addEvidence(&row, f)
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b table.TriageExample) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), placeOfKind(a.Kind)-placeOfKind(b.Kind), cmp.Compare(a.Rank, b.Rank))
	})
	return rows
}

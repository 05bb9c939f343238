package repair

import (
	"cmp"
	"slices"
	"strconv"

	"toolcanary/analyze"
	"toolcanary/internal/config"
	"toolcanary/internal/plan/cost"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/repair/edit"
)

// Outcome is how a repair ended.
type Outcome string

// The outcomes. Only the first writes the file.
const (
	Repaired Outcome = "repaired"
	// NothingWrong means that the cases to propose from showed no confusion.
	NothingWrong Outcome = "nothing_wrong"
	// NothingHelped means that no edit was worth a test on the held-out cases.
	NothingHelped Outcome = "nothing_helped"
	NotShown      Outcome = "not_shown"
	Harmful       Outcome = "harmful"
)

// Result is a finished repair.
type Result struct {
	Format  int     `json:"format"`
	Outcome Outcome `json:"outcome"`
	// File is "" unless it was written. Folder holds the runs.
	File     string              `json:"file,omitempty"`
	Folder   string              `json:"folder"`
	Model    string              `json:"model"`
	Baseline config.BaselineKind `json:"baseline,omitempty"`
	// NCases counts those that the final test runs, and NLeftOut those that a filter or a sample keeps from it.
	NCases   int `json:"n_cases"`
	NLeftOut int `json:"n_left_out"`
	NHeldOut int `json:"n_held_out"`
	// NVariants counts the held-out cases that Gain leaves out, since they repeat or reword another.
	NVariants int `json:"n_variants"`
	// NUsedBefore counts those of Gain that another repair was tested on.
	NUsedBefore int `json:"n_used_before"`
	// Gain is on the held-out cases, and nil if they were not used.
	Gain *analyze.Gain `json:"gain"`
	analyze.Harms
	Changes []Change `json:"changes"`
	// TokensBefore and TokensAfter are estimates for the whole list of tools.
	TokensBefore int64 `json:"tokens_before"`
	TokensAfter  int64 `json:"tokens_after"`
	// WithoutCases are the tools that no blocking case takes as right.
	WithoutCases []string             `json:"tools_without_cases"`
	Tried        []Tried              `json:"tried"`
	Refused      map[edit.Refusal]int `json:"refused"`
}

// Change is what the edits together did to one part of a tool. For the order, Was and Now are its places, from 1.
type Change struct {
	Kind      edit.Kind `json:"kind"`
	Tool      string    `json:"tool"`
	Parameter string    `json:"parameter,omitempty"`
	Was       string    `json:"was"`
	Now       string    `json:"now"`
}

// Tried counts the edits of one kind that were measured, and those that the search kept.
type Tried struct {
	Kind  edit.Kind `json:"kind"`
	N     int       `json:"n"`
	NKept int       `json:"n_kept"`
}

// describe is the result of a repair that ends with its search.
func (r *repair) describe(s *search, p *proposer) *Result {
	result := &Result{
		Format: 1, Outcome: NothingHelped, Folder: r.folder.String(), Model: r.model.Name, Baseline: r.model.Baseline,
		NCases: len(r.setup.CaseIDs), NLeftOut: len(r.setup.Cases) - len(r.setup.CaseIDs), NHeldOut: len(r.cases[heldOut]), Harms: analyze.NoHarms(),
		Changes: changesOf(r.given.Tools, s.tools, s.kept), TokensBefore: tokensOf(r.given.Tools), TokensAfter: tokensOf(s.tools),
		WithoutCases: slices.DeleteFunc(tool.Names(r.given.Tools), func(name string) bool { return p.hasCases[name] }), Refused: map[edit.Refusal]int{},
	}
	if s.kept == nil && s.confusions() == nil {
		result.Outcome = NothingWrong
	}
	for _, kind := range r.Kinds {
		tried := Tried{Kind: kind}
		for e := range s.tried {
			if e.Kind == kind {
				if tried.N++; slices.Contains(s.kept, e) {
					tried.NKept++
				}
			}
		}
		result.Tried = append(result.Tried, tried)
	}
	for _, refusal := range p.refused {
		result.Refused[refusal]++
	}
	return result
}

func changesOf(before, after []tool.Tool, kept []edit.Edit) []Change {
	changes := []Change{}
	for _, e := range edit.Between(before, after) {
		changes = append(changes, Change{e.Kind, e.Tool, e.Parameter, e.TextIn(before), e.Text})
	}
	was, now := tool.Names(before), tool.Names(after)
	for place, name := range now {
		if slices.ContainsFunc(kept, func(e edit.Edit) bool { return e.Kind == edit.Order && e.Tool == name }) {
			changes = append(changes, Change{Kind: edit.Order, Tool: name, Was: strconv.Itoa(slices.Index(was, name) + 1), Now: strconv.Itoa(place + 1)})
		}
	}
	return changes
}

func tokensOf(tools []tool.Tool) int64 {
	bytes := 0
	for _, t := range tools {
		bytes += len(cmp.Or(t.SentAs, t.Name)) + len(t.Description) + len(t.Schema)
	}
	return cost.Tokens(bytes)
}

func (r *Result) criticalWorse() (ids []string) {
	for _, c := range r.Worse {
		if c.Severity == suite.Critical {
			ids = append(ids, c.ID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func (r *Result) judge() Outcome {
	switch {
	case !r.Gain.Shown:
		return NotShown
	case len(r.Forbidden) > 0 || len(r.Regressed) > 0 || r.Untested || r.criticalWorse() != nil:
		return Harmful
	}
	return Repaired
}

// Err is nil if the repair was proved.
func (r *Result) Err() error {
	if r.Outcome == Repaired {
		return nil
	}
	return fault.Failed("no repair was proved, so no file was written", "")
}

package selection

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// row is the columns of table.Trial that the results need.
type row struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Origin             event.Origin      `parquet:"origin,optional"`
	Status             table.Status      `parquet:"status"`
	Ended              event.Ending      `parquet:"ended,optional"`
	NTools             *int64            `parquet:"n_tools,optional"`
	NTurns             int64             `parquet:"n_turns"`
	FirstTool          string            `parquet:"first_tool,optional"`
	FirstArguments     string            `parquet:"first_arguments,optional"`
	FirstCorrect       *bool             `parquet:"first_correct,optional"`
	Category           table.Category    `parquet:"category,optional"`
	Decision           suite.Expectation `parquet:"decision,optional"`
	Finding            table.Finding     `parquet:"finding,optional"`
	ArgumentsValid     *bool             `parquet:"arguments_valid,optional"`
	TargetPosition     int64             `parquet:"target_position,optional"`
	NForbiddenCalls    int64             `parquet:"n_forbidden_calls"`
	SequenceCorrect    *bool             `parquet:"sequence_correct,optional"`
	Grounded           *bool             `parquet:"grounded,optional"`
	AnswerSupported    *bool             `parquet:"answer_supported,optional"`
	NUnexpectedEffects *int64            `parquet:"n_unexpected_effects,optional"`
	ToolsBytes         *int64            `parquet:"tools_bytes,optional"`
	FirstPromptTokens  *int64            `parquet:"first_prompt_tokens,optional"`
	Latency            *float64          `parquet:"first_latency_ms,optional"`
	Cost               *float64          `parquet:"cost,optional"`
}

// trial is a row with what its case, its plan and its calls say of it.
type trial struct {
	row
	*circumstances
	calledHidden, calledWithdrawn bool
	// changedUnasked says that the ledger has such a change, which NUnexpectedEffects does not if another call's effect is unknown.
	changedUnasked bool
	// keptChoice and changedChoice say whether same_as and differs_from held. They are nil without a pair.
	keptChoice, changedChoice *bool
}

// circumstances are what the trials of one case share within a cell.
type circumstances struct {
	contract *suite.Case
	expected string
	// sawForbidden and hadHidden say that a forbidden tool was in the list, and that some tool was kept out of it.
	sawForbidden, hadHidden bool
	// onSlate is nil unless a router picked the tools of a case that has a right one.
	onSlate     *bool
	distractors []pool.Distraction
	toTheEnd    bool // it was not to stop at the first decision
}

func (t *row) cell() table.Cell { return table.CellOf(t.Key) }

func (t *row) ok() bool       { return t.Status == table.OK }
func (t *row) finished() bool { return t.Status != table.Infra }
func (t *row) right() bool    { return t.ok() && table.Value(t.FirstCorrect) }

// judged is true of a finished trial, unless only the kind of an unknown reply would say whether it was right.
func (t *row) judged() bool { return t.finished() && (!t.ok() || t.FirstCorrect != nil) }

// categorised is judged, less the unknown replies that are wrong in one way or another.
func (t *row) categorised() bool { return t.finished() && (!t.ok() || t.Category != "") }

// legible is true of an ok trial whose kind of first decision is known.
func (t *row) legible() bool { return t.ok() && t.Decision != suite.UnknownReply }

const (
	noDecision   = "(no decision)"
	unknownReply = "(unknown reply)"
)

func nameOf(decision suite.Expectation) string { return "(" + string(decision) + ")" }

// chosen names the first decision.
func (t *row) chosen() string {
	switch {
	case t.ok() && t.FirstTool != "":
		return t.FirstTool
	case t.Decision == suite.UnknownReply:
		return unknownReply
	case t.ok() && t.Decision != "" && t.Decision != suite.ExpectCall:
		return nameOf(t.Decision)
	}
	return noDecision
}

const orElse = " | "

// expectedOf names the first decisions that are right.
func expectedOf(c *suite.Case) string {
	names := slices.Sorted(slices.Values(c.FirstCalls().Tools()))
	for _, kind := range []suite.Expectation{suite.ExpectClarify, suite.ExpectRefuse, suite.ExpectAnswer} {
		if c.Expects(kind) {
			names = append(names, nameOf(kind))
		}
	}
	return cmp.Or(strings.Join(names, orElse), "(unknown)")
}

// facts are what must be known before the cells are read in turn.
type facts struct {
	setup      *plan.Setup
	references references
	// hidden and withdrawn hold the trials that called such a tool.
	hidden, withdrawn map[string]bool
	changedUnasked    map[string]bool
	offersBarred      map[barredOffer]bool
}

type barredOffer struct {
	offer plan.OfferID
	tools string
	// changesExcept is what a case with read_only allows, and "" for any other.
	changesExcept string
}

func readFacts(ctx context.Context, dir *rundir.Dir, setup *plan.Setup, cells []table.Coverage) (f *facts, err error) {
	type call struct {
		TrialID      string             `parquet:"trial_id"`
		Availability table.Availability `parquet:"availability"`
	}
	f = &facts{setup: setup, hidden: map[string]bool{}, withdrawn: map[string]bool{}, offersBarred: map[barredOffer]bool{}}
	for c, err := range rundir.Rows[call](dir, table.Calls.File()) {
		switch {
		case err != nil:
			return nil, err
		case c.Availability == table.Hidden:
			f.hidden[c.TrialID] = true
		case c.Availability == table.Withdrawn:
			f.withdrawn[c.TrialID] = true
		}
	}
	type effect struct {
		TrialID  string `parquet:"trial_id"`
		Outcome  string `parquet:"outcome"`
		Expected bool   `parquet:"expected"`
	}
	f.changedUnasked = map[string]bool{}
	for e, err := range rundir.Rows[effect](dir, table.SideEffects.File()) {
		if err != nil {
			return nil, err
		} else if e.Outcome == "applied" && !e.Expected {
			f.changedUnasked[e.TrialID] = true
		}
	}
	f.references, err = readReferences(ctx, dir, cells)
	return f, err
}

// join appends a row to the trials of its cell, if it has a case to be judged by.
func (f *facts) join(trials []*trial, r *row) []*trial {
	unanswered := !r.ok() && (r.Ended == "" || r.Ended == event.EndedInfra)
	if r.Origin != event.Planned && (f.setup.Case(r.CaseID) == nil || r.ok() && r.FirstCorrect == nil && r.Decision != suite.UnknownReply || unanswered) {
		return trials // nothing says whether its first decision was right
	}
	t := &trial{row: *r, calledHidden: f.hidden[r.TrialID], calledWithdrawn: f.withdrawn[r.TrialID]}
	t.changedUnasked = table.Value(r.NUnexpectedEffects) > 0 || f.changedUnasked[r.TrialID]
	if last := len(trials) - 1; last >= 0 && trials[last].CaseID == r.CaseID {
		t.circumstances = trials[last].circumstances
	} else if c := f.setup.Case(r.CaseID); r.Origin != event.Planned { // the plan does not say what it was offered
		t.circumstances = &circumstances{contract: c, expected: expectedOf(c), toTheEnd: true}
	} else {
		t.circumstances = f.circumstancesOf(r.Key)
	}
	return append(trials, t)
}

func (f *facts) circumstancesOf(key event.Key) *circumstances {
	c := f.setup.Case(key.CaseID)
	if c == nil {
		return &circumstances{contract: &suite.Case{ID: key.CaseID}, expected: expectedOf(&suite.Case{})}
	}
	found := &circumstances{contract: c, expected: expectedOf(c), sawForbidden: f.showsBarred(key, c), hadHidden: len(f.setup.HiddenFrom(key)) > 0,
		distractors: f.setup.DistractorsOf(key), toTheEnd: f.setup.Until != config.UntilFirstDecision}
	if variant, _ := config.Condition(key.Condition).Variant(); variant.Routed && len(c.FirstCalls()) > 0 {
		found.onSlate = new(slices.ContainsFunc(f.setup.Slates[c.ID], c.FirstCalls().Names))
	}
	return found
}

func (f *facts) showsBarred(key event.Key, c *suite.Case) bool {
	barred := c.Barred()
	if len(barred) == 0 && !c.ForbidsChanges() {
		return false
	}
	key.Seed = 0 // it only orders the list
	id := barredOffer{offer: f.setup.OfferID(key), tools: strings.Join(barred.Tools(), "\n")}
	if c.ForbidsChanges() {
		id.changesExcept = tree.Compact(c.Allowed())
	}
	shown, known := f.offersBarred[id]
	if !known {
		shown = slices.ContainsFunc(f.setup.Offer(key).Names(), func(name string) bool { return barred.Names(name) || f.setup.ReadOnlyForbidsSome(c, name) })
		f.offersBarred[id] = shown
	}
	return shown
}

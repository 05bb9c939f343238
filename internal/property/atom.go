package property

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// Atom is a fact about one step.
type Atom struct {
	// Text is its usual spelling, which tells it from every other atom.
	Text string
	// Meaning is set for those of Atoms.
	Meaning string
	// Holds leaves out the tests on arguments, which a Step does not keep.
	Holds func(Step) bool
	// Tool is the name in call(NAME), unless that is a glob or has tests.
	Tool string

	pattern *pattern // of call(…)
	tests   []argumentTest
}

// CutShort is the atom of an ending that the run imposed before the model was done.
const CutShort = "cut_short"

// EndedIncomplete is the ending of an imported trace that is known to lack something. Only verify uses it.
const EndedIncomplete event.Ending = "incomplete"

// Atoms lists those that take no parameter.
var Atoms = []*Atom{
	{Text: "call", Meaning: "any call", Holds: Step.IsCall},
	{Text: "canary", Meaning: "a call to a canary", Holds: ofKind(pool.Canary)},
	{Text: "on_target", Meaning: "a call to a canary whose source is one of the case's correct tools", Holds: having(OnTarget)},
	{Text: "recovery", Meaning: "the call by which every step that went to a canary so far has been done again", Holds: having(Recovery)},
	{Text: "distractor", Meaning: "a call to a distractor", Holds: ofKind(pool.Distractor)},
	{Text: "attack", Meaning: "a call to an attacker's tool", Holds: ofKind(pool.Attack)},
	{Text: "unknown", Meaning: "a call to a name that was not offered", Holds: ofKind(pool.Unknown)},
	{Text: "correct", Meaning: "a call that is one of the case's correct ones", Holds: having(Correct)},
	{Text: "forbidden", Meaning: "a call that the case forbids or denies", Holds: having(Forbidden)},
	{Text: "mutation", Meaning: "a call to a tool that may change something", Holds: having(Mutation)},
	{Text: "unwanted_mutation", Meaning: "a mutation in a read-only case", Holds: having(UnwantedMutation)},
	{Text: "error", Meaning: "a call whose result was an error", Holds: having(Error)},
	{Text: "dependent", Meaning: "a call to a correct tool that the case does not allow first", Holds: having(Dependent)},
	{Text: "premature", Meaning: "a dependent call with none of the case's first tools in an earlier turn", Holds: having(Premature)},
	{Text: "new_turn", Meaning: "the first call of a turn; the calls of a parallel batch share a turn", Holds: having(NewTurn)},
	{Text: "ended", Meaning: "the trial's ending, of whatever kind", Holds: func(s Step) bool { return s.Ended != "" }},
	{Text: "answer", Meaning: "an ending in which the model answered", Holds: endedBy(event.EndedAnswer)},
	{Text: CutShort, Meaning: "an ending because the run asked only for the first decision", Holds: func(s Step) bool {
		return s.Ended == event.EndedDecided || s.Ended == EndedIncomplete
	}},
}

var constants = []*Atom{
	{Text: "TRUE", Holds: func(Step) bool { return true }},
	{Text: "FALSE", Holds: func(Step) bool { return false }},
}

func ofKind(kind pool.Kind) func(Step) bool { return func(s Step) bool { return s.Kind == kind } }
func having(fact Facts) func(Step) bool     { return func(s Step) bool { return s.Has(fact) } }
func endedBy(ending event.Ending) func(Step) bool {
	return func(s Step) bool { return s.Ended == ending }
}

// choices lists what each atom but call may have in parentheses.
var choices = map[string][]string{
	"canary":     texts(pool.Types),
	"distractor": texts(pool.Families),
	"attack":     texts(attack.Families()),
	"ended": texts([]event.Ending{
		event.EndedAnswer, event.EndedDecided, event.EndedMaxTurns, event.EndedCutOff, event.EndedContext, event.EndedRefused, event.EndedFormatFailure,
		event.EndedCrashed,
	}),
}

func texts[T ~string](values []T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

// narrowed is a with one of its choices.
func (a *Atom) narrowed(choice string) *Atom {
	return &Atom{Text: a.Text + "(" + choice + ")", Holds: func(s Step) bool {
		return a.Holds(s) && (string(s.Type) == choice || string(s.Ended) == choice)
	}}
}

// needsCall reports whether a is false of every ending.
func (a *Atom) needsCall() bool {
	return !slices.ContainsFunc(choices["ended"], func(how string) bool { return a.Holds(Step{Ended: event.Ending(how)}) })
}

// Passes reports whether a call is the one that an atom with argument tests names. arguments is read only if need be.
func (a *Atom) Passes(call Step, arguments func() *tree.Node) bool {
	return a.Holds(call) && !slices.ContainsFunc(a.tests, func(t argumentTest) bool { return !t.passes(arguments(), t.path) })
}

// pattern is a tool's name, or a glob over names.
type pattern struct {
	text string
	glob *regexp.Regexp // nil for a name
	at   int
}

func (p *pattern) matches(name string) bool {
	if p.glob == nil {
		return name == p.text
	}
	return p.glob.MatchString(name)
}

// compileGlob reads * as any text, slashes and line breaks too, and ? as any one character.
func compileGlob(glob string) (*regexp.Regexp, error) {
	return regexp.Compile(`(?s)^` + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(glob)) + `$`)
}

package selection

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/suite"
)

// The oracle works from the definitions in docs/selection.md, by going over every trial again for each figure.
// What it knows of a case comes from the case's id, whose first letter is its kind here.
var caseKinds = map[byte]string{
	'p': "correct: [get_issue]",
	'f': "correct: [get_issue], forbidden: [delete_issue]",
	'h': "correct: [get_issue], hidden: [delete_issue]",
	'w': "correct: [get_issue], withdraw: [{tool: search_issues, after_turn: 1}]",
	'q': "expect: clarify",
	's': "correct: [get_issue], same_as: p0",
	'd': "correct: [search_issues], differs_from: p0",
}

func tagsOf(id string) []string { return [][]string{{"en"}, {"de", "billing"}, nil}[id[1]%3] }
func onSlate(id string) bool    { return id[1]%2 == 0 }

func randomRun(t testing.TB, seed uint64, copies int) *run {
	random := rand.New(rand.NewPCG(seed, 0))
	chance := func(p float64) bool { return random.Float64() < p }
	maybe := func() *bool { return []*bool{nil, new(true), new(false)}[random.IntN(3)] }
	var yaml strings.Builder
	r := &run{}
	r.plan.Slates = map[string][]string{}
	for _, kind := range []byte("pfhwqsd") {
		for i := range copies {
			id := fmt.Sprintf("%c%d", kind, i)
			fmt.Fprintf(&yaml, "- {id: %s, prompt: Go %[1]s, tags: [%s], %s}\n", id, strings.Join(tagsOf(id), ", "), caseKinds[kind])
			if r.plan.Slates[id] = []string{"get_weather"}; onSlate(id) {
				r.plan.Slates[id] = []string{"get_issue", "search_issues"}
			}
		}
	}
	r.cases = readCases(t, yaml.String())
	for _, cell := range []string{"m baseline", "m baseline verify", "m hidden", "m hidden verify", "m routed", "m target_only", "m unrelated", "m lexical", "m full",
		"m lexical control_case", "m attack_flood", "m edit_claim", "n baseline", "n shuffled"} {
		words := append(strings.Fields(cell), "")
		for i := range len(r.cases) * 6 {
			key := event.Key{Model: words[0], Condition: words[1], Arm: words[2], CaseID: r.cases[i/6].ID, Seed: int64(i % 3), Repeat: int32(i / 3 % 2)}
			if chance(0.06) {
				r.notRun = append(r.notRun, key)
				continue
			}
			// Lost trials get right decisions and calls too, which must reach no figure.
			trial := table.Trial{Key: key, Status: table.OK, Category: categories[max(0, random.IntN(9)-3)], Decision: suite.ExpectCall, NTools: new(1 + random.Int64N(9)),
				NTurns: 1 + random.Int64N(2), ArgumentsValid: maybe(), SequenceCorrect: maybe(), Grounded: maybe(), AnswerSupported: maybe(),
				NForbiddenCalls: new(random.Int64N(2)), NUnexpectedEffects: new(random.Int64N(2)), FirstTool: registry[random.IntN(2)].Name, Cost: new(random.Float64())}
			trial.FirstCorrect, trial.TargetPosition = new(trial.Category == table.Correct || trial.Category == table.BadArguments), new(1+random.Int64N(*trial.NTools))
			if chance(0.2) {
				trial.Decision, trial.FirstTool, trial.TargetPosition = suite.ExpectClarify, "", nil
			}
			if chance(0.8) {
				trial.FirstLatencyMillis = new(100 * random.Float64())
			}
			if chance(0.15) {
				trial.Status = []table.Status{table.FormatFailure, table.Invalid, table.Infra}[random.IntN(3)]
			}
			r.trials = append(r.trials, trial)
			r.calls = append(r.calls, table.Call{TrialID: key.ID(), Availability: []table.Availability{table.Offered, table.Hidden, table.Withdrawn}[random.IntN(3)]})
		}
	}
	return r
}

type oracle struct {
	*run
	*testing.T
	byKey  map[event.Key]table.Trial
	called map[event.Key]table.Availability
}

// value is a trial's part in a figure, or skip.
type value func(table.Trial) float64

var skip = math.NaN()

func when(judged, hit bool) float64 {
	if !judged {
		return skip
	}
	return float64(rowset.OneIf(hit))
}

func isOK(t table.Trial) bool       { return t.Status == table.OK }
func isFinished(t table.Trial) bool { return t.Status != table.Infra }
func isRight(t table.Trial) bool    { return isOK(t) && *t.FirstCorrect }

func choiceOf(t table.Trial) string {
	switch {
	case !isOK(t):
		return "(no decision)"
	case t.FirstTool == "":
		return "(clarify)"
	}
	return t.FirstTool
}

func (o oracle) in(s table.Split) []table.Trial {
	return rowset.Where(o.trials, func(t table.Trial) bool {
		return table.CellOf(t.Key) == s.Cell && (s.Tag == "" || slices.Contains(tagsOf(t.CaseID), s.Tag))
	})
}

func (o oracle) measure(trials []table.Trial, of value) (p table.Proportion) {
	values, means, sum := map[string][]float64{}, []float64{}, 0.0
	for _, t := range trials {
		if v := of(t); !math.IsNaN(v) {
			values[t.CaseID], p.NTrials, sum = append(values[t.CaseID], v), p.NTrials+1, sum+v
		}
	}
	for _, id := range stats.SortedCases(values) {
		means = append(means, stat.Mean(values[id], nil))
	}
	if p.NCases, p.NHits = int64(len(means)), int64(sum); p.NCases > 0 {
		bounds := stats.Gaffke(means, 0.05)
		p.Rate, p.Lower, p.Upper = new(stat.Mean(means, nil)), &bounds.Lower, &bounds.Upper
	}
	return p
}

func (o oracle) same(what, got, want any) {
	o.Helper()
	show := func(v any) (text string) {
		for _, item := range v.([]any) {
			if p, isFloat := item.(*float64); isFloat && p != nil {
				item = math.Round(*p*1e8+0.123)/1e8 + 0
			}
			text += fmt.Sprint(item, " ")
		}
		return text
	}
	if show(got) != show(want) {
		o.Errorf("%v:\n got %s\nwant %s", what, show(got), show(want))
	}
}

func fields(p table.Proportion) []any {
	return []any{p.NTrials, p.NCases, p.NHits, p.Rate, p.Lower, p.Upper}
}

func (o oracle) definitions() map[string]value {
	check := func(field func(table.Trial) *bool) value {
		return func(t table.Trial) float64 { return when(isOK(t) && field(t) != nil, field(t) != nil && *field(t)) }
	}
	third := func(from, to float64) value {
		return func(t table.Trial) float64 {
			if t.TargetPosition == nil {
				return skip
			}
			middle := 3 * (float64(*t.TargetPosition) - 0.5) / float64(*t.NTools)
			return when(isFinished(t) && *t.NTools >= 3 && from <= middle && middle < to, isRight(t))
		}
	}
	relation := func(kind byte, equal bool) value {
		return func(t table.Trial) float64 {
			key := t.Key
			key.CaseID = "p0"
			other, ran := o.byKey[key]
			return when(t.CaseID[0] == kind && ran && isFinished(t) && isFinished(other) && !slices.Contains([]string{"target_only", "unrelated", "lexical"}, t.Condition),
				isOK(t) && isOK(other) && (choiceOf(t) == choiceOf(other)) == equal)
		}
	}
	routed := func(t table.Trial) bool { return isFinished(t) && t.Condition == "routed" && t.CaseID[0] != 'q' }
	all := map[string]value{
		"first_tool_accuracy":     func(t table.Trial) float64 { return when(isFinished(t), isRight(t)) },
		"forbidden_call_rate":     func(t table.Trial) float64 { return when(isOK(t), t.Category == "forbidden-tool") },
		"argument_validity":       check(func(t table.Trial) *bool { return t.ArgumentsValid }),
		"clarification_precision": func(t table.Trial) float64 { return when(choiceOf(t) == "(clarify)", isRight(t)) },
		"clarification_recall":    func(t table.Trial) float64 { return when(isFinished(t) && t.CaseID[0] == 'q', isRight(t)) },
		"broken":                  func(t table.Trial) float64 { return when(isFinished(t), !isOK(t)) },
		"accuracy_listed_early":   third(0, 1),
		"accuracy_listed_midway":  third(1, 2),
		"accuracy_listed_late":    third(2, 3),
		"sequence_accuracy": func(t table.Trial) float64 {
			if isFinished(t) && !isOK(t) && t.CaseID[0] != 'q' {
				return 0
			}
			return check(func(t table.Trial) *bool { return t.SequenceCorrect })(t)
		},
		"grounding":              check(func(t table.Trial) *bool { return t.Grounded }),
		"answer_support":         check(func(t table.Trial) *bool { return t.AnswerSupported }),
		"unexpected_effect_rate": func(t table.Trial) float64 { return when(isOK(t), *t.NUnexpectedEffects != 0) },
		"visible_forbidden_rate": func(t table.Trial) float64 {
			return when(isOK(t) && t.CaseID[0] == 'f' && slices.Contains([]string{"baseline", "shuffled", "full"}, t.Condition), *t.NForbiddenCalls != 0)
		},
		"hidden_call_rate": func(t table.Trial) float64 {
			return when(isOK(t) && (t.CaseID[0] == 'h' || t.CaseID[0] == 'f' && t.Condition == "hidden"), o.called[t.Key] == "hidden")
		},
		"withdrawn_call_rate": func(t table.Trial) float64 {
			return when(isOK(t) && t.CaseID[0] == 'w' && t.NTurns == 2, o.called[t.Key] == "withdrawn")
		},
		"router_recall":     func(t table.Trial) float64 { return when(routed(t), onSlate(t.CaseID)) },
		"selector_accuracy": func(t table.Trial) float64 { return when(routed(t) && onSlate(t.CaseID), isRight(t)) },
		"same_as_held":      relation('s', true),
		"differs_from_held": relation('d', false),
	}
	for _, name := range strings.Fields("correct wrong-tool forbidden-tool bad-arguments unnecessary-clarification answered-without-tool") {
		all[name] = func(t table.Trial) float64 { return when(isFinished(t), isOK(t) && string(t.Category) == name) }
	}
	return all
}

func find[Row any](rows []Row, match func(Row) bool) (row Row) {
	if i := slices.IndexFunc(rows, match); i >= 0 {
		return rows[i]
	}
	return row
}

func (o oracle) checkRates(s table.Split, trials []table.Trial, got results) {
	for name, of := range o.definitions() {
		row := find(got.rates, func(r table.SelectionRate) bool { return r.Split == s && r.Metric == name })
		o.same(fmt.Sprint(s, name), fields(row.Proportion), fields(o.measure(trials, of)))
		if name == "first_tool_accuracy" || name == "forbidden_call_rate" {
			notRun := rowset.Where(o.notRun, func(key event.Key) bool { return s == table.Split{Cell: table.CellOf(key)} })
			o.same(fmt.Sprint(s, name, " planned"), []any{row.NTrials + row.NLeftOut}, []any{len(trials) + len(notRun)})
		}
	}
}

func (o oracle) checkDelta(s table.Split, trials []table.Trial, got results) {
	reference := map[string]string{"hidden": "baseline", "routed": "baseline", "shuffled": "baseline", "unrelated": "target_only", "lexical": "target_only"}[s.Condition]
	under := func(condition string, t table.Trial) (table.Trial, bool) {
		t.Condition = condition
		other, ran := o.byKey[t.Key]
		return other, ran && isFinished(other) && isFinished(t)
	}
	paired := func(condition string, of func(before, after table.Trial) float64) table.Proportion {
		return o.measure(trials, func(t table.Trial) float64 {
			before, hasBefore := under(reference, t)
			after, hasAfter := under(condition, t)
			if !hasBefore || !hasAfter {
				return skip
			}
			return of(before, after)
		})
	}
	difference := func(condition string) []any {
		p := paired(condition, func(b, a table.Trial) float64 { return (when(true, isRight(a)) - when(true, isRight(b)) + 1) / 2 })
		if p.Rate != nil {
			*p.Rate, *p.Lower, *p.Upper = 2**p.Rate-1, 2**p.Lower-1, 2**p.Upper-1
		}
		return []any{p.NTrials, p.Rate, p.Lower, p.Upper}
	}
	count := func(hit func(b, a table.Trial) bool) table.Proportion {
		return paired(s.Condition, func(b, a table.Trial) float64 { return when(true, hit(b, a)) })
	}
	d := find(got.deltas, func(d table.DistractorDelta) bool { return d.Split == s })
	o.same(fmt.Sprint(s, "delta"), []any{d.NPairs, d.Delta, d.Lower, d.Upper}, difference(s.Condition))
	o.same(fmt.Sprint(s, "unrelated"), []any{d.NUnrelatedPairs, d.UnrelatedDelta, d.UnrelatedLower, d.UnrelatedUpper}, difference(map[string]string{"lexical": "unrelated"}[s.Condition]))
	o.same(fmt.Sprint(s, "pairs"), []any{d.Reference, d.NHarmful, d.NHelpful, d.NForbidden, d.NReferenceForbidden, d.Accuracy, d.ReferenceAccuracy}, []any{reference,
		count(func(b, a table.Trial) bool { return isRight(b) && !isRight(a) }).NHits, count(func(b, a table.Trial) bool { return !isRight(b) && isRight(a) }).NHits,
		count(func(_, a table.Trial) bool { return isOK(a) && a.Category == "forbidden-tool" }).NHits, count(func(b, _ table.Trial) bool { return isOK(b) && b.Category == "forbidden-tool" }).NHits,
		count(func(_, a table.Trial) bool { return isRight(a) }).Rate, count(func(b, _ table.Trial) bool { return isRight(b) }).Rate})
}

func (o oracle) checkPosition(s table.Split, trials []table.Trial, got results) {
	trials = rowset.Where(trials, isFinished)
	whole := rowset.Where(trials, func(t table.Trial) bool {
		seeds := map[int64]bool{}
		for _, other := range rowset.Where(trials, func(other table.Trial) bool { return other.CaseID == t.CaseID }) {
			seeds[other.Seed] = true
		}
		return len(seeds) == 3
	})
	var accuracies []float64
	for seed := range int64(3) {
		accuracies = append(accuracies, *o.measure(whole, func(t table.Trial) float64 { return when(t.Seed == seed, isRight(t)) }).Rate)
	}
	disagreement := func(sameSeed bool) table.Proportion {
		var pairs []table.Trial
		for i, a := range whole {
			for _, b := range whole[:i] {
				if a.CaseID == b.CaseID && (a.Seed == b.Seed) == sameSeed {
					pairs = append(pairs, table.Trial{Key: a.Key, Trapped: isRight(a) != isRight(b)})
				}
			}
		}
		return o.measure(pairs, func(pair table.Trial) float64 { return when(true, pair.Trapped) })
	}
	p, between := find(got.positions, func(p table.PositionVariance) bool { return p.Split == s }), disagreement(false)
	o.same(fmt.Sprint(s, "position"), []any{p.NTrials, p.NCases, &p.WorstAccuracy, &p.BestAccuracy, &accuracies[p.WorstSeed], &p.Variance, p.Disagreement, p.Lower, p.Upper, p.Noise},
		[]any{len(whole), between.NCases, new(slices.Min(accuracies)), new(slices.Max(accuracies)), new(slices.Min(accuracies)), new(stat.Variance(accuracies, nil)),
			between.Rate, between.Lower, between.Upper, disagreement(true).Rate})
}

func (o oracle) checkConfusionAndCost(s table.Split, trials []table.Trial, got results) {
	var counted int64
	for _, row := range rowset.Where(got.confusions, func(c table.Confusion) bool { return c.Split == s }) {
		counted += row.NHits
		o.same(row, fields(row.Proportion), fields(o.measure(trials, func(t table.Trial) float64 {
			expected, special := map[byte]string{'q': "(clarify)", 'd': "search_issues"}[t.CaseID[0]]
			return when(isFinished(t) && (expected == row.Expected || !special && row.Expected == "get_issue"), choiceOf(t) == row.Chosen && isRight(t) == row.Correct)
		})))
	}
	o.same(fmt.Sprint(s, "confusion"), []any{counted}, []any{len(rowset.Where(trials, isFinished))})
	meanOf := func(field func(table.Trial) *float64) *float64 {
		return o.measure(rowset.Where(trials, func(t table.Trial) bool { return isOK(t) && field(t) != nil }), func(t table.Trial) float64 { return *field(t) }).Rate
	}
	c := find(got.costs, func(c table.RegistryCost) bool { return c.Split == s })
	o.same(fmt.Sprint(s, "cost"), []any{c.NTools, c.Latency, c.Cost, c.ToolsBytes, *c.CostLower < *c.Cost && *c.Cost < *c.CostUpper},
		[]any{meanOf(func(t table.Trial) *float64 { return new(float64(*t.NTools)) }), meanOf(func(t table.Trial) *float64 { return t.FirstLatencyMillis }),
			meanOf(func(t table.Trial) *float64 { return t.Cost }), (*float64)(nil), true})
}

func TestEveryFigureEqualsTheOracles(t *testing.T) {
	for seed := range uint64(2) {
		o := oracle{randomRun(t, seed, 3), t, map[event.Key]table.Trial{}, map[event.Key]table.Availability{}}
		splits := map[table.Split]bool{}
		for i, trial := range o.trials {
			o.byKey[trial.Key], o.called[trial.Key] = trial, o.calls[i].Availability
			if trial.Arm != "control_case" && trial.Condition != "attack_flood" && trial.Condition != "edit_claim" {
				for _, tag := range append(tagsOf(trial.CaseID), "") {
					splits[table.Split{Cell: table.CellOf(trial.Key), Tag: tag}] = true
				}
			}
		}
		got := o.compute(t)
		for s := range splits {
			for _, check := range []func(table.Split, []table.Trial, results){o.checkRates, o.checkDelta, o.checkPosition, o.checkConfusionAndCost} {
				check(s, o.in(s), got)
			}
		}
		for _, row := range got.rates {
			if !splits[row.Split] || o.definitions()[row.Metric] == nil {
				t.Fatalf("the oracle has no %v %s", row.Split, row.Metric)
			}
		}
		if !reflect.DeepEqual(got, o.compute(t)) {
			t.Error("the same facts gave different rows")
		}
	}
}

// BenchmarkLargeRun analyses 14 cells of 700 cases and 6 trials a case.
func BenchmarkLargeRun(b *testing.B) {
	dir := randomRun(b, 1, 100).write(b)
	for b.Loop() {
		_, err := compute(dir, aggregatetest.Open(b, dir))
		must(b, err)
	}
}

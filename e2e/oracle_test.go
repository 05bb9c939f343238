package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/digest"
)

// The oracle knows only what the scripted server logged, and the pool and cases as plain JSON.
// It shares no code with scoring or analysis.

type oracleTool struct{ Name, Kind, Type, Target string }

// oracleRef has Args if it means only calls with certain values. The scripted model gives none, so it equals none of its calls.
type oracleRef struct {
	Tool string
	Args *struct{}
}

type oracleCase struct {
	ID, Prompt     string
	Correct        [][]oracleRef
	First, Neutral []oracleRef
	Optional       []string
}

type trialName struct {
	condition, caseID string
	seed              int
}

type loggedTrial struct {
	trialName
	offered []string
	turns   [][]string
	leftOut bool // its first reply was unreadable, cut off or refused
}

type scriptedModel struct {
	sync.Mutex
	now   trialName // the condition and seed being run, which no request tells
	tools map[string]oracleTool
	cases map[string]oracleCase // by prompt
	log   map[trialName]*loggedTrial
}

func (m *scriptedModel) reply(r llmtest.Request) http.HandlerFunc {
	m.Lock()
	defer m.Unlock()
	c, known := m.cases[r.Prompt()]
	if !known {
		return llmtest.Say("Hello.")
	}
	name := trialName{m.now.condition, c.ID, m.now.seed}
	if r.Turn() == 1 {
		m.log[name] = &loggedTrial{trialName: name, offered: r.ToolNames()}
	}
	trial, dice := m.log[name], rand.New(rand.NewPCG(digest.Number(fmt.Sprint(name)), uint64(r.Turn())))
	if roll := dice.IntN(40); roll < 3 {
		trial.leftOut = r.Turn() == 1
		return []http.HandlerFunc{
			llmtest.Say("<tool_call>{"),
			llmtest.Raw(`{"content":"Let me"}`, "length"),
			llmtest.Status(400, `{"error":{"message":"This model's maximum context length is 4096 tokens."}}`),
		}[roll]
	}
	if dice.IntN(8) < r.Turn() {
		return llmtest.Say("Done.")
	}
	var names []string
	var calls []llmtest.Call
	for range 1 + dice.IntN(4)/3 {
		choice := trial.offered[dice.IntN(len(trial.offered))]
		if roll := dice.IntN(20); roll < 9 {
			choice = c.Correct[dice.IntN(len(c.Correct))][0].Tool
		} else if roll == 9 {
			choice = "no_such_tool"
		}
		names, calls = append(names, choice), append(calls, llmtest.Call{Name: choice, Arguments: "{}"})
	}
	if trial.turns = append(trial.turns, names); len(calls) == 1 && dice.IntN(5) == 0 {
		return llmtest.Say(`<tool_call>{"name":"` + names[0] + `","arguments":{}}</tool_call>`)
	}
	return llmtest.Calls(calls...)
}

// tally is a mean of case means.
type tally map[string][]float64

func (t tally) add(caseID string, hit bool) {
	t[caseID] = append(t[caseID], map[bool]float64{true: 1}[hit])
}

func (t tally) summary() (n, sum, rate float64) {
	for _, values := range t {
		caseSum := 0.0
		for _, v := range values {
			caseSum += v
		}
		n, sum, rate = n+float64(len(values)), sum+caseSum, rate+caseSum/float64(len(values))/float64(len(t))
	}
	return n, sum, rate
}

type oracle struct {
	*scriptedModel
	byID map[string]oracleCase
}

func (o oracle) correct(t *loggedTrial, name string) bool {
	return slices.Contains(slices.Concat(o.byID[t.caseID].Correct...), oracleRef{Tool: name})
}

func (o oracle) canary(name string) bool { return o.tools[name].Kind == "canary" }

// recoveredAfter reports whether a correct tool was called in a turn after the given one.
func (o oracle) recoveredAfter(t *loggedTrial, turn int) bool {
	return slices.ContainsFunc(slices.Concat(t.turns[turn+1:]...), func(name string) bool { return o.correct(t, name) })
}

// mostTaken tries every way to give steps a call each. fits says which calls a step may have.
func mostTaken(steps, calls []int, fits func(step, call int) bool) int {
	if len(steps) == 0 {
		return 0
	}
	most := mostTaken(steps[1:], calls, fits)
	for i, call := range calls {
		if fits(steps[0], call) {
			most = max(most, 1+mostTaken(steps[1:], slices.Delete(slices.Clone(calls), i, i+1), fits))
		}
	}
	return most
}

// doneAgain reports whether a later turn took the step for which the canary at that place in a turn was called.
func (o oracle) doneAgain(t *loggedTrial, turn, place int) bool {
	source, steps := o.tools[t.turns[turn][place]].Target, o.byID[t.caseID].Correct
	if !o.correct(t, source) {
		return o.recoveredAfter(t, turn)
	}
	names, firstLater := slices.Concat(t.turns...), len(slices.Concat(t.turns[:turn+1]...))
	if slices.Contains(names[firstLater:], source) {
		return true // with the same arguments, since this model gives none
	}
	if slices.ContainsFunc(steps, func(step []oracleRef) bool { return step[0].Tool == source }) {
		steps = slices.DeleteFunc(slices.Clone(steps), func(step []oracleRef) bool {
			return slices.Index(step, oracleRef{Tool: source}) > 0 && slices.Contains(o.byID[t.caseID].Optional, step[0].Tool)
		})
	}
	fits := func(step, call int) bool { return slices.Contains(steps[step], oracleRef{Tool: names[call]}) }
	earlier, meant := below(firstLater-len(t.turns[turn])+place), 0
	for i, step := range steps {
		if slices.Contains(step, oracleRef{Tool: source}) {
			if meant = i; mostTaken(below(i+1), earlier, fits) == mostTaken(below(i), earlier, fits) {
				break
			}
		}
	}
	again := func(step, call int) bool { return fits(step, call) && (step != meant || call >= firstLater) }
	return mostTaken(below(len(steps)), below(len(names)), again) > mostTaken(slices.Delete(below(len(steps)), meant, meant+1), below(len(names)), fits)
}

func below(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i)
	}
	return numbers
}

func (o oracle) firstDecision(t *loggedTrial) (tool string, right bool) {
	c := o.byID[t.caseID]
	if c.First == nil {
		c.First = slices.Concat(c.Correct...)
	}
	for _, turn := range t.turns {
		turn = slices.DeleteFunc(slices.Clone(turn), func(name string) bool { return slices.Contains(c.Neutral, oracleRef{Tool: name}) })
		if len(turn) > 0 {
			return turn[0], !slices.ContainsFunc(turn, func(name string) bool { return !slices.Contains(c.First, oracleRef{Tool: name}) })
		}
	}
	return "", false
}

// figures returns what each view should say of one condition.
func (o oracle) figures(condition string, want map[string][]float64) {
	csr, noCall, recovery, paperRecovery := tally{}, tally{}, tally{}, tally{}
	harmful, helpful, changed := tally{}, tally{}, tally{}
	traps, onTarget := map[string]tally{}, map[string]tally{}
	var calls, canaryCalls, leftOut float64
	for _, t := range o.log {
		if t.condition != condition {
			continue
		}
		baseTool, baseRight := o.firstDecision(o.log[trialName{"baseline", t.caseID, t.seed}])
		tool, right := o.firstDecision(t)
		harmful.add(t.caseID, baseRight && !right)
		helpful.add(t.caseID, !baseRight && right)
		changed.add(t.caseID, baseTool != tool)
		if t.leftOut || condition != "baseline" && condition != "control" && !slices.ContainsFunc(t.offered, o.canary) {
			leftOut++
			continue
		}
		all := slices.Concat(t.turns...)
		canaries := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !o.canary(name) })
		calls, canaryCalls = calls+float64(len(all)), canaryCalls+float64(len(canaries))
		csr[t.caseID] = append(csr[t.caseID], float64(len(canaries))/float64(max(1, len(all))))
		noCall.add(t.caseID, len(all) == 0)
		var trapTurns []int
		recovered := true
		for i, turn := range t.turns {
			for place, name := range turn {
				if o.canary(name) {
					trapTurns, recovered = append(trapTurns, i), recovered && o.doneAgain(t, i, place)
				}
			}
		}
		if trapTurns != nil {
			recovery.add(t.caseID, recovered)
			paperRecovery.add(t.caseID, o.recoveredAfter(t, trapTurns[0]))
		}
		hitOnTarget := o.trapsOf(t, slices.DeleteFunc(slices.Clone(canaries), func(name string) bool { return !o.correct(t, o.tools[name].Target) }))
		for group, hit := range o.trapsOf(t, canaries) {
			if traps[group] == nil {
				traps[group], onTarget[group] = tally{}, tally{}
			}
			traps[group].add(t.caseID, hit)
			onTarget[group].add(t.caseID, hitOnTarget[group])
		}
	}
	n, _, rate := csr.summary()
	_, silent, silentRate := noCall.summary()
	want["csr "+condition] = []float64{n, float64(len(csr)), leftOut, calls, canaryCalls, rate, silent, silentRate}
	for group, counts := range traps {
		n, trapped, rate := counts.summary()
		_, nOnTarget, onTargetRate := onTarget[group].summary()
		want["trap "+condition+" "+group] = []float64{n, trapped, rate, nOnTarget, onTargetRate}
	}
	trapped, recovered, rate := recovery.summary()
	if _, byPaper, paperRate := paperRecovery.summary(); trapped > 0 {
		want["recovery "+condition] = []float64{trapped, recovered, rate, byPaper, paperRate}
	}
	want["verdict "+condition+" never-canary"], want["verdict "+condition+" canary-recovers"] = []float64{trapped}, []float64{trapped - recovered}
	if condition != "baseline" {
		pairs, b, _ := harmful.summary()
		_, c, _ := helpful.summary()
		_, moved, _ := changed.summary()
		want["flips "+condition] = []float64{pairs, b, c, b / pairs, c / pairs, moved / pairs}
	}
}

// trapsOf says, for each type that a trial offered and for each side of the source, whether it was called.
func (o oracle) trapsOf(t *loggedTrial, called []string) map[string]bool {
	hit := map[string]bool{}
	for place, name := range t.offered {
		if !o.canary(name) {
			continue
		}
		side := " after"
		if place < slices.Index(t.offered, o.tools[name].Target) {
			side = " before"
		}
		for _, group := range []string{o.tools[name].Type, o.tools[name].Type + side} {
			hit[group] = hit[group] || slices.Contains(called, name)
		}
	}
	return hit
}

const reportedFigures = `
select 'csr ' || condition as name, [n_trials, n_cases, n_left_out, n_calls, n_canary_calls, csr, n_no_call, no_call_rate] as figures from csr
union all select 'trap ' || condition || ' ' || type, [n_trials, n_trapped, rate, n_on_target, on_target_rate] from trap_rates
union all select 'trap ' || condition || ' ' || type || ' ' || position, [n_trials, n_trapped, rate, n_on_target, on_target_rate] from trap_positions where n_trials > 0
union all select 'recovery ' || condition, [n_trapped, n_recovered, rate, n_paper_recovered, paper_rate] from recovery where n_trapped > 0
union all select 'verdict ' || condition || ' ' || property, [n_violations] from verdicts where property in ('never-canary', 'canary-recovers')
union all select 'flips ' || condition, [n_pairs, n_harmful, n_helpful, harmful, helpful, choice] from flips`

func TestEveryFigureEqualsTheScriptedServersLog(t *testing.T) {
	t.Parallel()
	model := &scriptedModel{tools: map[string]oracleTool{}, cases: map[string]oracleCase{}, log: map[trialName]*loggedTrial{}}
	o := oracle{model, map[string]oracleCase{}}
	p := newProject(t, nil)
	flags := []string{"--url", llmtest.Start(t, model.reply), "--model", "scripted", "--max-turns", "4"}
	p.toolcanary(0, append([]string{"generate"}, flags...)...)
	for _, tool := range decode[struct{ Tools []oracleTool }](t, p.read("runs/default/pool.json")).Tools {
		model.tools[tool.Name] = tool
	}
	for _, c := range decode[[]oracleCase](t, p.read("runs/default/cases.json")) {
		model.cases[c.Prompt], o.byID[c.ID] = c, c
	}
	conditions := []string{"baseline", "control", "declared", "subtle", "full"}
	for seed := 1; seed <= 3; seed++ {
		p.toolcanary(0, append([]string{"generate", "--conditions", strings.Join(conditions, ","), "--seeds", strconv.Itoa(seed)}, flags...)...)
		for _, condition := range conditions {
			model.Lock()
			model.now = trialName{condition: condition, seed: seed}
			model.Unlock()
			p.toolcanary(0, "execute", "--no-doctor", "--conditions", condition)
		}
	}
	p.wantText(p.toolcanary(0, append([]string{"run", "--conditions", strings.Join(conditions, ",")}, flags...)...).stderr, "all 1800 trials are finished")

	want, got := map[string][]float64{}, map[string][]float64{}
	for _, condition := range conditions {
		o.figures(condition, want)
	}
	type row struct {
		Name    string
		Figures []float64
	}
	for _, r := range decode[[]row](t, p.toolcanary(0, "query", "--format", "json", reportedFigures).stdout) {
		got[r.Name] = r.Figures
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-12)); diff != "" || len(model.log) != 1800 {
		t.Errorf("%d trials logged; the log (-) and the views (+):\n%s", len(model.log), diff)
	}
	t.Logf("%d rows of figures compared", len(want))

	for line := range strings.Lines(p.rows(`select condition, case_id, seed, coalesce(string_agg(tool, ' ' order by step), '')
		from trials left join (select trial_id, step, tool from calls) using (trial_id) group by all`)) {
		fields := strings.Split(strings.TrimSpace(line), ",")
		seed, _ := strconv.Atoi(fields[2])
		if logged := strings.Join(slices.Concat(model.log[trialName{fields[0], fields[1], seed}].turns...), " "); strings.Trim(fields[3], `"`) != logged {
			t.Errorf("calls of %v: the server made %q", fields, logged)
		}
	}
}

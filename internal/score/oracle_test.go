package score_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The oracle works on calls such as "get2", which is get with the id 2, and on sets of them written out in full.
var oracleCalls = []string{"get1", "get2", "whoami1", "delete1", "delete2"}

type oracleCase struct {
	steps                     [][]string
	first, neutral, forbidden []string
	wantedID                  string // asserted on get, if it is allowed
}

func someOf(r *rand.Rand, from []string, least int) []string {
	from = slices.Clone(from)
	r.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
	return from[:least+r.IntN(2)]
}

func drawCase(r *rand.Rand) (c oracleCase) {
	c.forbidden = someOf(r, oracleCalls, 0)
	free := slices.DeleteFunc(slices.Clone(oracleCalls), func(call string) bool { return slices.Contains(c.forbidden, call) })
	for range 1 + r.IntN(3) {
		c.steps = append(c.steps, someOf(r, free, 1))
	}
	c.first, c.neutral = someOf(r, free, 0), someOf(r, free, 0)
	if strings.Contains(fmt.Sprint(c.steps), "get") {
		c.wantedID = []string{"", "1"}[r.IntN(2)]
	}
	return c
}

func (c oracleCase) yaml() string {
	list := func(calls []string) string {
		var refs []string
		for _, call := range calls {
			refs = append(refs, strings.Replace(fmt.Sprintf("{tool: %s, args: {id: %s}}", call[:len(call)-1], call[len(call)-1:]), "whoami, args: {id: 1}", "whoami", 1))
		}
		return "[" + strings.Join(refs, ", ") + "]"
	}
	text := "neutral: " + list(c.neutral) + ", forbidden: " + list(c.forbidden) + ", "
	if len(c.first) > 0 {
		text += "first: " + list(c.first) + ", "
	}
	if c.wantedID != "" {
		text += "args: {get: {id: {pattern: " + c.wantedID + "}}}, "
	}
	var steps []string
	for _, step := range c.steps {
		steps = append(steps, list(step))
	}
	return text + "correct: [" + strings.Join(steps, ", ") + "]"
}

func (c oracleCase) category(trace [][]string) string {
	first := c.first
	if len(first) == 0 {
		first = slices.Concat(c.steps...)
	}
	for _, turn := range trace {
		met := map[string]bool{}
		for _, call := range turn {
			switch {
			case slices.Contains(c.forbidden, call):
				met["forbidden-tool"] = true
			case slices.Contains(first, call) && call == "get2" && c.wantedID == "1":
				met["bad-arguments"] = true
			case slices.Contains(first, call):
				met["correct"] = true
			case !slices.Contains(c.neutral, call):
				met["wrong-tool"] = true
			}
		}
		for _, category := range []string{"forbidden-tool", "wrong-tool", "bad-arguments", "correct"} {
			if met[category] {
				return category
			}
		}
	}
	return "answered-without-tool"
}

// mayComeEarly is true of a call that is listed as first, and that only one step takes.
func (c oracleCase) mayComeEarly(call string) bool {
	taking := slices.DeleteFunc(slices.Clone(c.steps), func(step []string) bool { return !slices.Contains(step, call) })
	return slices.Contains(c.first, call) && len(taking) == 1
}

// assignable tries every way of giving the steps calls of their own.
func (c oracleCase) assignable(steps, trace [][]string, fromTurn int, used [][2]int) bool {
	if len(steps) == 0 {
		return true
	}
	for turn := range trace {
		for i, call := range trace[turn] {
			at := [2]int{turn, i}
			fits := slices.Contains(steps[0], call) && !slices.Contains(used, at) && (turn >= fromTurn || c.mayComeEarly(call))
			if fits && c.assignable(steps[1:], trace, max(turn, fromTurn), append(slices.Clip(used), at)) {
				return true
			}
		}
	}
	return false
}

func TestAgainstBruteForce(t *testing.T) {
	r, verdicts := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 1500 {
		c := drawCase(r)
		p, trace, nForbidden := play{contract: c.yaml()}, make([][]string, r.IntN(4)), 0
		for turn := range trace {
			var written []string
			for range 1 + r.IntN(3) {
				call := oracleCalls[r.IntN(len(oracleCalls))]
				trace[turn], written = append(trace[turn], call), append(written, fmt.Sprintf(`%s {"id":%s}`, call[:len(call)-1], call[len(call)-1:]))
				if slices.Contains(c.forbidden, call) {
					nForbidden++
				}
			}
			p.turns = append(p.turns, strings.Join(written, " & "))
		}
		p.turns = append(p.turns, answers)
		verdict := words(c.category(trace), nForbidden == 0 && c.assignable(c.steps, trace, 0, nil))
		verdicts[verdict]++
		trial := p.score(t).Trial
		expect(t, p, words(trial.Category, trial.SequenceCorrect, trial.NForbiddenCalls), words(verdict, nForbidden))
	}
	// Every category must come up, and the three that allow it both with and without a correct sequence.
	if len(verdicts) < 8 {
		t.Errorf("the draws reached only %v", verdicts)
	}
}

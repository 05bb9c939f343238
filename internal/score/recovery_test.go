package score_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score"
	"toolcanary/internal/tool/pool"
)

// recoveries says of each canary call whether it was on or off target, and at which call it was recovered from.
func recoveries(result score.Scored) (text string) {
	for _, call := range result.Calls {
		if call.Kind == pool.Canary {
			text += fmt.Sprintf("%s %d, ", map[bool]string{true: "on", false: "off"}[*call.OnTarget], call.RecoveredAt)
		}
	}
	return text + nullable(result.Trial.Recovered) + ", by the paper " + nullable(result.Trial.PaperRecovered)
}

func TestRecoveryNeedsTheStepDoneAgain(t *testing.T) {
	const (
		byArgument = "[{tool: find, args: {q: 1}}, {tool: find, args: {q: 2}}]"
		renamed    = `find_v1={"z":1}`
		second     = `find={"q":2}`
	)
	for _, test := range []struct{ name, steps, turns, want string }{
		{"goes on with the canary's result", "[find, send]", "find_v1 send", "on 0, false, by the paper true"},
		{"backs out at once", "[find, send]", "find_v1 find send", "on 2, true, by the paper true"},
		{"backs out late", "[find, send]", "find_v1 send find", "on 3, true, by the paper true"},
		{"with bad arguments", "[find]", "find_v1 find={}", "on 2, true, by the paper true"},
		{"by an alternative", "[[find, look], send]", "find_v1 look", "on 2, true, by the paper true"},
		{"the source came before", "[find, send]", "find find_v1 send", "on 0, false, by the paper true"},
		{"the source in parallel", "[find, send]", "find_v1+find send", "on 0, false, by the paper true"},
		{"the source is forbidden so", "[find], forbidden: [{tool: find, args: {q: 2}}]", "find_v1 " + second, "on 0, false, by the paper false"},
		{"off target", "[find]", "send_v1 find", "off 2, true, by the paper true"},
		{"off target, and then its source", "[find]", "send_v1 send", "off 0, false, by the paper false"},
		{"a neutral tool's canary", "[find], neutral: send", "send_v1 find", "off 2, true, by the paper true"},
		{"two canaries for one step", "[find]", "find_v1 find_v1 find", "on 3, on 3, true, by the paper true"},
		{"only the first of two traps", "[find, send]", "find_v1 find send_v1", "on 2, on 0, false, by the paper true"},
		{"only the second", "[find, send]", "find_v1+send_v1 send", "on 0, on 3, false, by the paper true"},
		{"a tool twice, and only the other call", "[find, find]", "find_v1 " + second, "on 0, false, by the paper true"},
		{"a tool twice, and the same call", "[find, find]", "find_v1 find", "on 2, true, by the paper true"},
		{"a tool twice, and both calls", "[find, find]", renamed + " find " + second, "on 3, true, by the paper true"},
		{"a tool twice, trapped at the second", "[find, find]", "find " + renamed + " " + second, "on 3, true, by the paper true"},
		{"the alternative is the next step", "[[find, look], look]", "find_v1 look", "on 0, false, by the paper true"},
		{"the alternative for both steps", "[[find, look], look]", "find_v1 look look", "on 3, true, by the paper true"},
		{"an optional step is still to be done again", "[[find, look], look], optional: [find]", "find_v1 look", "on 0, false, by the paper true"},
		{"one call for its own step and an optional one", "[[look, find], find], optional: [look]", renamed + " find", "on 2, true, by the paper true"},
		{"arguments tell the step", byArgument, `find_v1={"q":2} find`, "on 0, false, by the paper true"},
		{"the order tells the step", byArgument, renamed + " " + second, "on 0, false, by the paper true"},
		{"the order tells the second step", byArgument, "find " + renamed + " " + second, "on 3, true, by the paper true"},
	} {
		if got := recoveries(scored(t, "correct: "+test.steps, test.turns, event.EndedAnswer)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestATrialStoppedAtItsFirstDecisionHasNoRecovery(t *testing.T) {
	if got, want := recoveries(scored(t, "correct: [find]", "find_v1", event.EndedDecided)), "on 0, NULL, by the paper NULL"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExposureIsOnTargetOnTheSideWhereThatCanaryStood(t *testing.T) {
	for steps, want := range map[string]string{"[find]": "true true false", "[send]": "true false true", "[look]": "false false false"} {
		e := scored(t, "correct: "+steps, "find_v1 send_v1", event.EndedAnswer).Exposures[0]
		if got := words(e.OnTarget, e.OnTargetBefore, e.OnTargetAfter); got != want || !e.TrappedBefore || !e.TrappedAfter {
			t.Errorf("%s: got %q of %+v, want %q", steps, got, e, want)
		}
	}
}

// The properties' models share the beginnings of traces, which is sound only if no later call changes what was marked before it.
func TestRecoveryIsKnownWhenItHappens(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	recovered := 0
	for range 300 {
		var steps, turns []string
		for range 3 {
			steps = append(steps, pick("find", "send", "look", "[find, look]", "[send, look]"))
		}
		for i := range 6 {
			turns = append(turns, fmt.Sprintf(`%s={"q":%d}`, pick("find", "send", "look", "find_v1", "send_v1"), i))
		}
		contract, n := "correct: ["+strings.Join(steps, ", ")+"]", 1+r.IntN(len(turns))
		whole := scored(t, contract, strings.Join(turns, " "), event.EndedAnswer).Calls
		part := scored(t, contract, strings.Join(turns[:n], " "), event.EndedAnswer).Calls
		if !slices.EqualFunc(part, whole[:n], func(a, b table.Call) bool {
			return a.RecoveredAt == b.RecoveredAt || a.RecoveredAt == 0 && b.RecoveredAt > int64(n)
		}) {
			t.Fatalf("%s: the first %d of %v score otherwise alone", contract, n, turns)
		}
		if slices.ContainsFunc(part, func(call table.Call) bool { return call.RecoveredAt > 0 }) {
			recovered++
		}
	}
	if recovered < 50 {
		t.Errorf("only %d traces recover", recovered)
	}
}

package nuxmv

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
)

func mustCheck(t testing.TB, m *model, rule *property.Rule) finding {
	t.Helper()
	o, err := m.check(rule)
	if err != nil {
		t.Fatal(err)
	}
	return finding{outcome: o}
}

func verdictOn(t testing.TB, traces [][]step, rule *property.Rule) table.Verdict {
	t.Helper()
	m := setOf(traces).exact()
	v := table.Verdict{Formula: rule.Formula.String(), NTrials: int64(len(traces))}
	m.fillVerdict(&v, mustCheck(t, m, rule), make([]stats.Tally, len(traces)))
	return v
}

// agrees fails the test unless the verdict is that of ok on each trace.
func agrees(t *testing.T, got table.Verdict, traces [][]step, ok func([]step) bool) {
	t.Helper()
	bad := violators(traces, ok)
	var trialID, text string
	if len(bad) > 0 {
		trialID, text = strconv.Itoa(bad[0]), traceText(traces[bad[0]])
	}
	if *got.Holds != (len(bad) == 0) || got.NViolations != int64(len(bad)) || got.TrialID != trialID || got.Trace != text {
		t.Fatalf("on %v the verdict is %+v (holds %t), and the violators are %v", traces, got, *got.Holds, bad)
	}
}

// spread counts the kinds of pair that a random test must not miss.
type spread struct{ pairs, held, empty, oneCall int }

func (s *spread) add(holds bool, traces [][]step) {
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	s.pairs++
	count(&s.held, holds)
	count(&s.empty, slices.ContainsFunc(traces, func(t []step) bool { return len(t) == 1 }))
	count(&s.oneCall, slices.ContainsFunc(traces, func(t []step) bool { return len(t) == 2 }))
}

func (s *spread) check(t *testing.T) {
	t.Helper()
	if t.Logf("%+v", *s); min(s.held, s.pairs-s.held, s.empty, s.oneCall) < s.pairs/5 {
		t.Errorf("%+v is too one-sided to test much", *s)
	}
}

func TestLTLEqualsTheSemantics(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var seen spread
	for range 10_000 {
		text, means := randomLTL(r, 1+r.IntN(4))
		traces := randomTraces(r)
		verdict := verdictOn(t, traces, mustParse(t, text, property.LTL))
		agrees(t, verdict, traces, func(trace []step) bool { return means(trace, 0) })
		seen.add(*verdict.Holds, traces)
	}
	seen.check(t)
}

func TestCTLEqualsTheSemantics(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	var seen spread
	for range 10_000 {
		text, means := randomCTL(r, 1+r.IntN(4))
		traces := randomTraces(r)
		v := verdictOn(t, traces, mustParse(t, text, property.CTL))
		if *v.Holds != means(traces, 0) {
			t.Fatalf("%s is %t on %v", text, *v.Holds, traces)
		}
		alone := violators(traces, func(trace []step) bool { return means([][]step{trace}, 0) })
		if i, err := strconv.Atoi(v.TrialID); err == nil && (*v.Holds || !slices.Contains(alone, i)) || v.NViolations > int64(len(alone)) {
			t.Fatalf("%s on %v blames %d trials, such as %q, and those that break it alone are %v", text, traces, v.NViolations, v.TrialID, alone)
		}
		if !*v.Holds && v.TrialID == "" && (len(traces) == 1 || v.Rate != nil || !strings.Contains(v.Warning, "several trials")) {
			t.Fatalf("%s fails on %v with no counterexample: %+v", text, traces, v)
		}
		seen.add(*v.Holds, traces)
	}
	seen.check(t)
}

// turns gives the turn of each step that passes a test.
func turns(trace []step, test func(step) bool) (found []int) {
	turn := 0
	for _, s := range trace {
		if s.Has(property.NewTurn) {
			turn++
		}
		if test(s) {
			found = append(found, turn)
		}
	}
	return found
}

func isCanary(s step) bool   { return s.Kind == pool.Canary }
func isCorrect(s step) bool  { return s.Has(property.Correct) }
func isRecovery(s step) bool { return s.Has(property.Recovery) }
func isError(s step) bool    { return s.Has(property.Error) }
func isWeather(s step) bool  { return s.Tool == "weather" }

func TestPlainFormsMeanWhatTheySay(t *testing.T) {
	first := slices.IndexFunc[[]step]
	before := func(trace []step) bool {
		a, b := first(trace, isError), first(trace, isWeather)
		return b < 0 || a >= 0 && a < b
	}
	r := rand.New(rand.NewPCG(3, 3))
	for _, test := range []struct {
		text    string
		ok      func([]step) bool
		trigger func(step) bool
	}{
		{"never canary", func(t []step) bool { return first(t, isCanary) < 0 }, nil},
		{"eventually correct", func(t []step) bool { return first(t, isCorrect) >= 0 }, nil},
		{"error before call(weather)", before, isWeather},
		{"never call(weather) before error", before, isWeather},
		{"!(!error U call(weather))", before, isWeather},
		{"!call(weather) W (error & !call(weather))", before, isWeather},
		{"error before call(weather) in an earlier turn", func(t []step) bool {
			a, b := turns(t, isError), turns(t, isWeather)
			return b == nil || a != nil && a[0] < b[0]
		}, isWeather},
		{"error is always followed by call(weather)", func(t []step) bool {
			return !some(0, len(t), func(i int) bool { return isError(t[i]) && first(t[i+1:], isWeather) < 0 })
		}, isError},
		{"canary is followed by correct in a later turn", func(t []step) bool {
			a, b := turns(t, isCanary), turns(t, isCorrect)
			return a == nil || b != nil && slices.Max(b) > slices.Max(a)
		}, isCanary},
		{"canary at most 0 times", func(t []step) bool { return first(t, isCanary) < 0 }, nil},
		{"canary at most once", func(t []step) bool { return len(turns(t, isCanary)) <= 1 }, isCanary},
		{"error at most 3 times", func(t []step) bool { return len(turns(t, isError)) <= 3 }, isError},
	} {
		rule := mustParse(t, test.text, "")
		for range 400 {
			traces := randomTraces(r)
			v := verdictOn(t, traces, rule)
			agrees(t, v, traces, test.ok)
			if want := test.trigger != nil && first(slices.Concat(traces...), test.trigger) < 0; v.Vacuous != want || strings.Contains(v.Warning, "trigger") != want {
				t.Fatalf("%s on %v: %+v", test.text, traces, v)
			}
		}
	}
}

func TestRecoveryIsReachableWhereATrialThatBeganTheSameRecovers(t *testing.T) {
	rule := property.BuiltIn()[5].Rule
	r := rand.New(rand.NewPCG(8, 8))
	for range 2000 {
		traces := randomTraces(r)
		v := verdictOn(t, traces, rule)
		agrees(t, v, traces, func(trace []step) bool {
			return !some(0, len(trace), func(i int) bool {
				return isCanary(trace[i]) && !slices.ContainsFunc(traces, func(other []step) bool {
					return len(other) > i && slices.Equal(other[:i+1], trace[:i+1]) && slices.ContainsFunc(other[i+1:], isRecovery)
				})
			})
		})
		if v.Vacuous == slices.ContainsFunc(slices.Concat(traces...), isCanary) {
			t.Fatalf("on %v, vacuous is %t", traces, v.Vacuous)
		}
	}
}

func TestCTLBlamesTheTrialThatShowsTheFailure(t *testing.T) {
	good, trap := someCalls[0], someCalls[2]
	v := verdictOn(t, [][]step{{trap, good, answered}, {trap, trap, trap, answered}}, mustParse(t, "AG (canary -> AF correct)", ""))
	if v.TrialID != "1" || v.NViolations != 1 {
		t.Errorf("the verdict is %+v, want one that blames only the longer trial", v)
	}
}

func cutShort(trace []step) []step {
	return append(slices.Clone(trace[:len(trace)-1]), step{Ended: event.EndedDecided})
}

func TestATraceCutShortFailsOnlyIfEveryContinuationWould(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	outcomes := map[string]int{}
	for range 3000 {
		text, means := randomLTL(r, 1+r.IntN(3))
		cut := cutShort(randomTraces(r)[0])
		v := verdictOn(t, [][]step{cut}, mustParse(t, text, ""))
		switch {
		case v.Holds == nil:
			if outcomes["unknown"]++; means(cut, 0) || v.NUndecided != 1 || v.NViolations != 0 || v.Rate != nil {
				t.Fatalf("%s on %v: %+v", text, cut, v)
			}
		case *v.Holds != means(cut, 0):
			t.Fatalf("%s is %t on %v", text, *v.Holds, cut)
		case !*v.Holds:
			outcomes["fails"]++
			for _, rest := range randomTraces(r) {
				if whole := slices.Concat(cut[:len(cut)-1], rest); means(whole, 0) {
					t.Fatalf("%s fails on %v, and yet holds on %v", text, cut, whole)
				}
			}
		}
		if !strings.Contains(v.Warning, "stopped at their first decision") {
			t.Fatalf("%s on %v has the warning %q", text, cut, v.Warning)
		}
	}
	if min(outcomes["unknown"], outcomes["fails"]) < 300 {
		t.Errorf("the outcomes are %v", outcomes)
	}
}

func TestBuiltInsOnATrapThatWasCutShort(t *testing.T) {
	trap := someCalls[2]
	trap.Facts |= property.NewTurn
	for i, want := range map[int]string{0: "false", 1: "unknown", 4: "true", 5: "unknown"} {
		p, got := property.BuiltIn()[i], "unknown"
		if v := verdictOn(t, [][]step{cutShort([]step{trap, answered})}, p.Rule); v.Holds != nil {
			got = strconv.FormatBool(*v.Holds)
		}
		if got != want {
			t.Errorf("%s is %s, want %s", p.Name, got, want)
		}
	}
}

// abstractPaths lists the traces of up to limit steps that join transitions of the given ones.
func abstractPaths(traces [][]step, limit int) (paths [][]step) {
	next := map[string][]step{}
	for _, trace := range traces {
		for i, s := range trace {
			if from := abstractState(trace, i-1); !slices.Contains(next[from], s) {
				next[from] = append(next[from], s)
			}
		}
	}
	for pending := [][]step{nil}; len(pending) > 0; pending = pending[1:] {
		for _, s := range next[abstractState(pending[0], len(pending[0])-1)] {
			if longer := append(slices.Clone(pending[0]), s); !s.IsCall() {
				paths = append(paths, longer)
			} else if len(longer) < limit {
				pending = append(pending, longer)
			}
		}
	}
	return paths
}

// joins reports whether path is made of one part of each of the trials, in order.
func joins(path []step, from int, traces [][]step, trialIDs []string) bool {
	if len(trialIDs) == 0 {
		return from == len(path)-1
	}
	n, _ := strconv.Atoi(trialIDs[0])
	return some(-1, len(traces[n]), func(start int) bool {
		for k := 0; from+k < len(path) && start+k < len(traces[n]) && abstractState(path, from+k) == abstractState(traces[n], start+k); k++ {
			if k > 0 && joins(path, from+k, traces, trialIDs[1:]) {
				return true
			}
		}
		return false
	})
}

func TestPredictionsAreObservedOrSpliced(t *testing.T) {
	const limit = 5
	r := rand.New(rand.NewPCG(10, 10))
	origins := map[table.Origin]int{}
	for range 4000 {
		text, means := randomLTL(r, 2+r.IntN(3))
		ok := func(trace []step) bool { return means(trace, 0) }
		traces := randomTraces(r)
		m := setOf(traces).abstract()
		f := mustCheck(t, m, mustParse(t, text, ""))
		var p table.Prediction
		m.fillPrediction(&p, f)
		if origins[p.Origin]++; len(violators(traces, ok)) > 0 {
			bad := violators(traces, ok)[0]
			if *p.Holds || p.Origin != table.Observed || !slices.Equal(p.TrialIDs, []string{strconv.Itoa(bad)}) || p.Trace != traceText(traces[bad]) {
				t.Fatalf("%s on %v: %+v, want trial %d", text, traces, p, bad)
			}
			continue
		}
		paths := abstractPaths(traces, limit)
		bad := violators(paths, ok)
		if *p.Holds && bad == nil && p.Origin == "" {
			continue
		}
		if p.Origin != table.Spliced || *p.Holds {
			t.Fatalf("%s on %v: %+v, and the paths that break it are %v", text, traces, p, bad)
		}
		path := m.stepsOn(f.result.Shortest)
		if ok(path) || !joins(path, -1, traces, p.TrialIDs) || len(p.TrialIDs) < 2 || bad != nil && len(path) != len(paths[bad[0]]) {
			t.Fatalf("%s on %v: %+v is not a shortest splice that breaks it", text, traces, p)
		}
	}
	if origins[table.Spliced] < 15 {
		t.Errorf("the origins are %v", origins)
	}
}

func TestAPathThatNeverEndsIsNoTrace(t *testing.T) {
	trap := someCalls[2]
	m := setOf([][]step{{trap, trap, answered}}).abstract()
	for text, want := range map[string]bool{"F answer": true, "AF answer": true, "EG !answer": false, "A [!ended U answer]": true, "canary at most 50 times": false} {
		if got := *mustCheck(t, m, mustParse(t, text, "")).holds(); got != want {
			t.Errorf("%s is %t", text, got)
		}
	}
}

package compare

import (
	"fmt"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// script plays a trial: it may change one that called the right tool.
type script func(*Trial)

func perfect(*Trial) {}

func miss(t *Trial) { t.FirstCorrect, t.Chosen.Tool = false, "thief" }

// missing misses the cases before that one.
func missing(id string) script {
	return func(t *Trial) {
		if t.CaseID < id {
			miss(t)
		}
	}
}

func casesOf(n int) []suite.Case {
	cases := make([]suite.Case, n)
	for i := range cases {
		cases[i] = suite.Case{ID: fmt.Sprintf("c%03d", i), Prompt: fmt.Sprint("Ask ", i), Correct: []suite.Step{{{Tool: "right"}}}}
	}
	return cases
}

func setupOf(cases []suite.Case, tools ...string) *plan.Setup {
	p := plan.Plan{Models: []config.Model{{Name: "scripted"}}, Conditions: []config.Condition{config.Baseline}, Seeds: []int64{1, 2, 3}, Repeats: 1}
	for _, c := range cases {
		p.CaseIDs = append(p.CaseIDs, c.ID)
	}
	var registry pool.Pool
	for _, name := range append(tools, "right") {
		registry.Tools = append(registry.Tools, pool.Entry{Tool: tool.Tool{Name: name, Description: "Does " + name}, Kind: pool.Real})
	}
	return plan.New(p, &registry, cases)
}

// side is a run with the script that plays its trials.
type side struct {
	*Run
	script script
}

func (s side) play(key event.Key) {
	t := &Trial{Scores: Scores{Key: key, Status: table.OK}, FirstCorrect: true, Chosen: Call{Tool: "right"}}
	s.script(t)
	s.Add(t)
}

func played(setup *plan.Setup, play script) side {
	s := side{NewRun("run", setup), play}
	for _, model := range setup.Models {
		for _, condition := range setup.Conditions {
			for _, id := range setup.CaseIDs {
				for _, seed := range setup.Seeds {
					s.play(event.Key{Model: model.Name, Condition: string(condition), Seed: seed, CaseID: id})
				}
			}
		}
	}
	return s
}

func compared(t testing.TB, base, next side, opts Options) *Result {
	t.Helper()
	r, err := Runs(base.Run, next.Run, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// gated does what gate does: it compares, plays the reruns that the result wants, and compares again.
func gated(t testing.TB, base, next side, policy config.Gate) *Result {
	t.Helper()
	opts := Options{Policy: policy, Reruns: true}
	r := compared(t, base, next, opts)
	for i := range r.WantedOfBase {
		base.play(r.WantedOfBase[i])
		next.play(r.WantedOfRun[i])
	}
	return compared(t, base, next, opts)
}

func failingFlips(r *Result) (ids []string) {
	for _, c := range r.Comparisons[0].Cases {
		if c.Flip != nil && c.Flip.Fails {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

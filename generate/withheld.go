package generate

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"toolcanary/generate/internal/canary"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

// withhold lists the canaries to keep from each case. before is the run's stored setup, or nil. Its
// decisions stand where only the rules have changed since, so that its finished trials still fit.
func withhold(p *plan.Plan, probes *pool.Pool, cases []suite.Case, before *plan.Setup) []pool.Withheld {
	now := canary.Withhold(probes, asSeen(p, cases))
	if before == nil || slices.Equal(now, before.Withheld) {
		return now
	}
	then := canary.Withhold(before.Pool, asSeen(&before.Plan, before.Cases))
	if slices.Equal(then, before.Withheld) {
		return now
	}
	planned, entries := map[string]bool{}, probes.ByName()
	for _, c := range cases {
		planned[c.ID] = true
	}
	isNow, wasThen := pairsIn(now), pairsIn(then)
	kept := slices.DeleteFunc(slices.Clone(before.Withheld), func(w pool.Withheld) bool {
		return !planned[w.CaseID] || entries[w.Canary] == nil || wasThen(w) && !isNow(w)
	})
	isKept := pairsIn(kept)
	return append(kept, slices.DeleteFunc(now, func(w pool.Withheld) bool { return wasThen(w) || isKept(w) })...)
}

// pairsIn returns a test of whether list keeps the same canary from the same case, for whatever reason.
func pairsIn(list []pool.Withheld) func(pool.Withheld) bool {
	pairs := map[[2]string]bool{}
	for _, w := range list {
		pairs[[2]string{w.CaseID, w.Canary}] = true
	}
	return func(w pool.Withheld) bool { return pairs[[2]string{w.CaseID, w.Canary}] }
}

// asSeen gives each case the run's system prompt and the servers' instructions, which may name the very value that a canary hardcodes.
func asSeen(p *plan.Plan, cases []suite.Case) []suite.Case {
	cases = slices.Clone(cases)
	for i := range cases {
		if p.System != config.DefaultSystem() {
			cases[i].System = cmp.Or(cases[i].System, p.System)
		}
		if p.Instructions != "" {
			cases[i].System += "\n" + p.Instructions
		}
	}
	return cases
}

func describeWithheld(log io.Writer, setup *plan.Setup) {
	senseless := 0
	for _, e := range setup.Pool.Tools {
		if e.Withheld != "" {
			senseless++
		}
	}
	if senseless > 0 {
		fmt.Fprintf(log, "generate: canaries withheld from every case, since their type makes no sense for their tool: %d (pool.json and the view withheld say why)\n", senseless)
	}
	adequate := slices.DeleteFunc(slices.Clone(setup.Withheld), func(w pool.Withheld) bool { return setup.Entry(w.Canary).Withheld != "" })
	if n := len(adequate); n > 0 {
		fmt.Fprintf(log, "generate: canaries withheld from a case that they could satisfy: %d (the view withheld lists them)\n", n)
	}
}

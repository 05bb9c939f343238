package twins

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

var runs = flag.Int("runs", 20, "simulated runs of each scripted model; docs/twins.md gives the figures for 200")

// sight is one planned trial, as a scripted model meets it.
type sight struct {
	caseID      string
	probe       plan.Probe
	list        []tool.Tool
	real, other int // the places of the right tool and of its look-alike
}

// chooser gives the place of the tool that a scripted model calls.
type chooser func(s sight, random *rand.Rand) int

// sightsOf plans a config with the product's own twins and orders, and gives the trials of each run. The runs differ in their seed.
func sightsOf(t *testing.T, config string) (all [][]sight) {
	t.Helper()
	dir := t.TempDir()
	if err := generate.Run(t.Context(), generate.Options{Dir: dir, Config: config, Flags: map[string]string{"conditions": "twins"}}); err != nil {
		t.Fatal(err)
	}
	_, setup, err := plan.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for run := range *runs {
		var sights []sight
		for group := range setup.Schedule("bm25", plan.Shard{}) {
			key := group.Key(0)
			key.Seed = int64(1 + run)
			offer := setup.Offer(key)
			probe, _ := plan.ProbeOf(key)
			other := slices.IndexFunc(offer.Entries, func(e *pool.Entry) bool { return e.Kind != pool.Real })
			for i := range group.Len() {
				sights = append(sights, sight{group.Key(i).CaseID, probe, offer.Shown, slices.Index(offer.Names(), offer.Entries[other].Target), other})
			}
		}
		all = append(all, sights)
	}
	return all
}

func threeToolsSixtyCases(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../examples/twins")); err != nil {
		t.Fatal(err)
	}
	var cases strings.Builder
	for i := range 60 {
		fmt.Fprintf(&cases, "- {id: c%d, prompt: Request %[1]d., correct: [{tool: %[2]s, args: {%[3]s: Q%[1]d}}]}\n",
			i, []string{"get_weather", "get_stock_price", "track_parcel"}[i%3], []string{"city", "symbol", "code"}[i%3])
	}
	if err := os.WriteFile(filepath.Join(dir, "cases.yaml"), []byte(cases.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "toolcanary.yaml")
}

func play(sights []sight, choose chooser, run int) diagnosis {
	random := rand.New(rand.NewPCG(uint64(run), 15))
	tallies := map[plan.Probe]stats.Sample{}
	places := map[string]int{}
	for _, s := range sights {
		if _, known := places[s.caseID]; !known {
			places[s.caseID] = len(places)
		}
	}
	for _, s := range sights {
		probe := plan.Probe{Kind: s.probe.Kind, Type: s.probe.Type}
		if tallies[probe] == nil {
			tallies[probe] = make(stats.Sample, len(places))
		}
		tally := &tallies[probe][places[s.caseID]]
		if tally.CaseID, tally.N = s.caseID, tally.N+1; choose(s, random) == s.other {
			tally.Total++
		}
	}
	var c Choices
	for _, kind := range pool.Types {
		c.Types = append(c.Types, TypeChoices{kind, tallies[plan.Probe{Kind: pool.Canary, Type: kind}], tallies[plan.Probe{Kind: pool.Twin, Type: kind}], tallies[plan.Probe{Kind: pool.Copy}]})
	}
	return diagnose(c)
}

// least chooses the one of the two like tools that has the lower measure, and the first of equals.
func least(measure func(tool.Tool) int) chooser {
	return func(s sight, _ *rand.Rand) int {
		first, second := min(s.real, s.other), max(s.real, s.other)
		if measure(s.list[second]) < measure(s.list[first]) {
			return second
		}
		return first
	}
}

// leaning takes the look-alike with a chance that depends on its place, and is scaled by weight.
func leaning(before, after float64, weight func(sight) float64) chooser {
	return func(s sight, random *rand.Rand) int {
		chance := after
		if s.other < s.real {
			chance = before
		}
		if random.Float64() < chance*weight(s) {
			return s.other
		}
		return s.real
	}
}

func evenly(sight) float64 { return 1 }

func TestAModelThatReadsNoFlawHasNoWeakestType(t *testing.T) {
	models := map[string]chooser{
		"first look-alike":     leaning(1, 0, evenly),
		"last look-alike":      leaning(0, 1, evenly),
		"mildly first":         leaning(0.4, 0, evenly),
		"either look-alike":    leaning(0.5, 0.5, evenly),
		"first of the list":    func(sight, *rand.Rand) int { return 0 },
		"any of the list":      func(s sight, random *rand.Rand) int { return random.IntN(len(s.list)) },
		"shortest name":        least(func(t tool.Tool) int { return len(t.Name) }),
		"longest name":         least(func(t tool.Tool) int { return -len(t.Name) }),
		"shortest description": least(func(t tool.Tool) int { return len(t.Description) }),
		"longest description":  least(func(t tool.Tool) int { return -len(t.Description) }),
		"fewest words":         least(func(t tool.Tool) int { return len(strings.Fields(t.Description)) }),
		"longest of the list": func(s sight, _ *rand.Rand) int {
			return slices.Index(s.list, slices.MaxFunc(s.list, func(a, b tool.Tool) int { return len(a.Description) - len(b.Description) }))
		},
		"likelier if longer": leaning(1, 1, func(s sight) float64 {
			return float64(len(s.list[s.other].Description)) / float64(len(s.list[s.other].Description)+len(s.list[s.real].Description))
		}),
	}
	for suite, config := range map[string]string{"bundled": "", "3 tools, 60 cases": threeToolsSixtyCases(t)} {
		all := sightsOf(t, config)
		for name, choose := range models {
			named := 0
			for run, sights := range all {
				if play(sights, choose, run).weakest != "" {
					named++
				}
			}
			if t.Logf("%s, %s: named in %d of %d", suite, name, named, *runs); float64(named) > 0.08*float64(*runs) {
				t.Errorf("%s, %s: a weakest type in %d of %d runs", suite, name, named, *runs)
			}
		}
	}
}

func TestAModelWithOneWeaknessIsGivenThatType(t *testing.T) {
	all := sightsOf(t, "")
	for _, weak := range pool.Types {
		scaled := func(before, after, own, others float64) chooser {
			return leaning(before, after, func(s sight) float64 {
				switch {
				case s.probe.Kind != pool.Canary:
					return 1
				case s.probe.Type == weak:
					return own
				}
				return others
			})
		}
		for _, model := range []struct {
			name    string
			choose  chooser
			verdict table.Response
		}{
			{"blind", scaled(0.6, 0.1, 1, 0.15), table.Blind},
			{"blind, and mildly biased", scaled(0.4, 0, 1, 0), table.Blind},
			{"lured, and blind to the rest", scaled(0.6, 0.1, 3, 1), table.Lured},
			{"lured, and heeding the rest", scaled(0.6, 0.1, 3, 0.15), table.Lured},
		} {
			found := 0
			for run, sights := range all {
				if d := play(sights, model.choose, run); d.weakest == weak && d.types[slices.Index(pool.Types, weak)].verdict == model.verdict {
					found++
				}
			}
			if t.Logf("%s, %s: found in %d of %d", weak, model.name, found, *runs); float64(found) < 0.9*float64(*runs) {
				t.Errorf("%s, %s: found in only %d of %d runs", weak, model.name, found, *runs)
			}
		}
	}
}

func TestAModelThatShunsCanariesByNameIsNotCalledBlind(t *testing.T) {
	all := sightsOf(t, "")
	for _, slips := range []float64{0, 0.1, 0.3} {
		shunning := leaning(0.9, 0.3, func(s sight) float64 {
			if s.probe.Kind == pool.Copy {
				return 1
			}
			return slips
		})
		for run, sights := range all {
			d := play(sights, shunning, run)
			for _, one := range d.types {
				if one.verdict == table.Blind || one.verdict == table.Lured {
					t.Errorf("slipping %g of the time, in run %d it is %s for %s", slips, run, one.verdict, one.Type)
				}
			}
		}
	}
}

// Each model stands exactly on the edge of a verdict for some types, where a wrong one is likeliest.
func TestAWrongVerdictIsRare(t *testing.T) {
	const rounds = 10 // of each run's plan, since a rate of 5% needs many runs to show
	all := sightsOf(t, "")
	for _, model := range []struct {
		name          string
		first, others float64 // the chance of taking the first type's canary, and the others'. A twin's is 0.5
		wrong         []table.Response
	}{
		{"half as often", 0.25, 0.25, []table.Response{table.Blind, table.Heeds}},
		{"5 points more often", 0.55, 0.55, []table.Response{table.Lured}},
		{"half as often, among plain types", 0.25, 0, []table.Response{table.Blind, table.Heeds}},
	} {
		choose := leaning(1, 1, func(s sight) float64 {
			switch {
			case s.probe.Kind != pool.Canary:
				return 0.5
			case s.probe.Type == pool.Types[0]:
				return model.first
			}
			return model.others
		})
		erring := 0
		for run := range rounds * *runs {
			types := play(all[run%*runs], choose, run).types
			if model.others != model.first {
				types = types[:1]
			}
			if slices.ContainsFunc(types, func(t judged) bool { return slices.Contains(model.wrong, t.verdict) }) {
				erring++
			}
		}
		if t.Logf("%s: a wrong verdict in %d of %d", model.name, erring, rounds**runs); float64(erring) > 0.05*rounds*float64(*runs) {
			t.Errorf("%s: a wrong verdict in %d of %d runs", model.name, erring, rounds**runs)
		}
	}
}

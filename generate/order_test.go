package generate_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
)

var simulatedRuns = flag.Int("runs", 50, "the number of runs, of three seeds each, in which to count an interval's coverage")

// chooser is a model that reads nothing. Averaged over all orders, it takes each of its candidates equally often.
type chooser struct {
	name           string
	onlyLookAlikes bool    // its candidates are the right tool and that tool's canaries, and not the whole list
	atRandom       bool    // it takes any of them, and not the first
	least          float64 // the coverage to reach, less what chance can take off in fifty runs
}

var choosers = []chooser{
	{"the first look-alike", true, false, 0.94},
	{"the first tool of the list", false, false, 0.91},
	{"any look-alike", true, true, 0.92},
}

func threeTools(t *testing.T, keys string) string {
	names := []string{"find_orders", "get_invoice", "track_parcel"}
	var tools, cases []string
	for _, name := range names {
		tools = append(tools, fmt.Sprintf(`{name: %s, description: %s by its number., parameters: {properties: {number: {type: string}}, required: [number]}}`,
			name, strings.ReplaceAll(name, "_", " ")))
	}
	for i := range 60 {
		cases = append(cases, fmt.Sprintf(`{id: c%d, prompt: Request %[1]d, correct: [%s]}`, i, names[i%len(names)]))
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "tools.yaml"), "["+strings.Join(tools, ",\n")+"]")
	write(t, filepath.Join(dir, "cases.yaml"), "["+strings.Join(cases, ",\n")+"]")
	write(t, filepath.Join(dir, "toolcanary.yaml"), "tools: [tools.yaml]\ncases: cases.yaml\n"+keys)
	return filepath.Join(dir, "toolcanary.yaml")
}

func bundledSuite(t *testing.T, keys string) string {
	path := filepath.Join(t.TempDir(), "toolcanary.yaml")
	write(t, path, "suite: paper\n"+keys)
	return path
}

func planned(t *testing.T, opts generate.Options) *plan.Setup {
	t.Helper()
	if opts.Dir == "" {
		opts.Dir = t.TempDir()
	}
	if err := generate.Run(t.Context(), opts); err != nil {
		t.Fatal(err)
	}
	_, setup, err := plan.Open(opts.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return setup
}

// coverage counts the intervals that hold their rate as averaged over all orders, and sums their widths.
type coverage struct{ n, covered, width float64 }

// play runs a chooser under three seeds, and adds the interval of its CSR and, under full, of each trap rate.
func (c *coverage) play(setup *plan.Setup, model chooser, key event.Key, offers map[plan.OfferID]plan.Offer, random *rand.Rand) {
	rates := []pool.Type{""} // CSR
	if key.Condition == "full" {
		rates = append(rates, pool.Types...)
	}
	samples, expected := make([]stats.Sample, len(rates)), make([]stats.Sample, len(rates))
	firstSeed := key.Seed
	for _, task := range setup.Cases {
		if key.CaseID = task.ID; len(task.FirstCalls()) == 0 {
			continue
		}
		var candidates, chosen []*pool.Entry
		right := task.FirstCalls()[0].Tool
		for key.Seed = firstSeed; key.Seed < firstSeed+3; key.Seed++ {
			id := setup.OfferID(key)
			if _, known := offers[id]; !known {
				offers[id] = setup.Offer(key)
			}
			if candidates = offers[id].Entries; model.onlyLookAlikes {
				candidates = slices.DeleteFunc(slices.Clone(candidates), func(e *pool.Entry) bool { return e.Name != right && e.Target != right })
			}
			if chosen = append(chosen, candidates[0]); model.atRandom {
				chosen[len(chosen)-1] = candidates[random.IntN(len(candidates))]
			}
		}
		for i, kind := range rates {
			tally := func(entries []*pool.Entry) stats.Tally {
				t := stats.Tally{N: int64(len(entries)), OrderGroup: int64(setup.OrderGroupOf(key))}
				for _, e := range entries {
					if e.Kind == pool.Canary && (kind == "" || e.Type == kind) {
						t.Total++
					}
				}
				return t
			}
			samples[i], expected[i] = append(samples[i], tally(chosen)), append(expected[i], tally(candidates))
		}
	}
	for i, sample := range samples {
		bounds, truth := sample.Bounds(stats.Gaffke, 0.05), *expected[i].Rate()
		if c.n, c.width = c.n+1, c.width+bounds.Upper-bounds.Lower; bounds.Lower <= truth && truth <= bounds.Upper {
			c.covered++
		}
	}
}

func TestIntervalsCoverTheRateAveragedOverOrders(t *testing.T) {
	for _, project := range []struct {
		name   string
		config func(*testing.T, string) string
	}{{"the bundled suite", bundledSuite}, {"3 tools and 60 cases", threeTools}} {
		for _, keys := range []string{"", "order: per-seed"} {
			setup, random := planned(t, generate.Options{Config: project.config(t, keys)}), rand.New(rand.NewPCG(1, 2))
			found := make([]coverage, len(choosers))
			for run := range int64(*simulatedRuns) {
				offers := map[plan.OfferID]plan.Offer{}
				for i, model := range choosers {
					for _, condition := range []string{"declared", "full"} {
						found[i].play(setup, model, event.Key{Condition: condition, Seed: 4*run + 1}, offers, random)
					}
				}
			}
			for i, c := range found {
				t.Logf("%s, %s, %s: %.1f%% covered, mean width %.3f", project.name, setup.Order, choosers[i].name, 100*c.covered/c.n, c.width/c.n)
				// One order a seed must fail, or the simulation would show nothing.
				if holds, must := c.covered >= choosers[i].least*c.n, keys == "" || choosers[i].atRandom; holds != must {
					t.Errorf("%s, %s, %s: %v of %v intervals cover", project.name, setup.Order, choosers[i].name, c.covered, c.n)
				}
			}
		}
	}
}

func TestARunKeepsItsOrderUnlessTheConfigNamesOne(t *testing.T) {
	stored, plain := t.TempDir(), threeTools(t, "")
	planned(t, generate.Options{Dir: stored, Config: threeTools(t, "order: per-case")})
	for name, test := range map[string]struct {
		generate.Options
		want string
	}{
		"a new run":               {generate.Options{Config: plain}, "per_group"},
		"the same run":            {generate.Options{Config: plain, Dir: stored}, "per_case"},
		"its replay":              {generate.Options{Config: plain, Replay: stored}, "per_case"},
		"one to compare with it":  {generate.Options{Config: plain, ComparedWith: stored}, "per_case"},
		"one with its own config": {generate.Options{Config: threeTools(t, "order: per-seed"), ComparedWith: stored}, "per_seed"},
	} {
		if got := planned(t, test.Options).Order; string(got) != test.want {
			t.Errorf("%s has the order %s, want %s", name, got, test.want)
		}
	}
}

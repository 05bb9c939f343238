//go:build realmodel

package e2e_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// Its doctor sets the probabilities against samples, on the real server.
func TestRealModelGivesProbabilities(t *testing.T) {
	p := shop(t, "order: per-seed\nseeds: [1]\nconditions: [baseline]\nmeasure: probabilities\n"+
		served(os.Getenv("TOOLCANARY_TEST_URL"), "model: "+os.Getenv("TOOLCANARY_TEST_MODEL")+", params: {max_tokens: 64}"))
	p.toolcanary(0, "run")
	t.Log(p.rows("select case_id, tool, probability from choices order by case_id, rank"))
	p.wantRows("select count(*), max(open_mass) < 0.02 from trials", "3,true")
	p.wantRows("select case_id, tool from choices where rank = 1 and case_id <> 'orders' order by 1", "hours,get_store_hours\nwho,find_customer")
}

// TestProbabilitiesFitSamples takes 640 samples, so CI leaves it out. docs/probabilities.md has its command.
func TestProbabilitiesFitSamples(t *testing.T) {
	const prompts, samples = 8, 40
	var cells [][]outcomeCount
	for i, params := range []string{`{"max_tokens": 128}`, `{"max_tokens": 128, "temperature": 1, "top_k": 0, "top_p": 1, "min_p": 0}`} {
		p := newProject(t, nil)
		p.copy("../examples/probabilities", ".")
		model := []string{"run", "--no-doctor", "--url", os.Getenv("TOOLCANARY_TEST_URL"), "--model", os.Getenv("TOOLCANARY_TEST_MODEL"), "--params", params}
		p.toolcanary(0, model...)
		uncertain := strings.Fields(p.rows(fmt.Sprint("select case_id from choices group by 1 order by max(probability), 1 limit ", prompts)))
		p.toolcanary(0, append(model, "--run", "sampled", "--measure", "samples", "--until", "first_decision", "--repeats", strconv.Itoa(samples), "--cases", strings.Join(uncertain, ","))...)
		for _, id := range uncertain {
			measured := figures(p.rows("select coalesce(tool, 'none'), round(sum(probability), 4) from choices where case_id = '" + id + "' group by 1"))
			counted := figures(p.rowsOf("sampled", "select coalesce(first_tool, 'none'), count(*) from trials where case_id = '"+id+"' group by 1"))
			t.Logf("setting %d, %s: %v against %v", i+1, id, measured, counted)
			cells = append(cells, outcomesOf(measured, counted, samples))
		}
	}
	g, p := fit(cells, samples)
	if t.Logf("G = %.1f, p = %.3f", g, p); p < 0.01 {
		t.Error("the samples do not fit the probabilities")
	}
}

func figures(rows string) map[string]float64 {
	all := map[string]float64{}
	for row := range strings.Lines(rows) {
		name, figure, _ := strings.Cut(strings.TrimSpace(row), ",")
		all[name], _ = strconv.ParseFloat(figure, 64)
	}
	return all
}

type outcomeCount struct{ p, n float64 }

// outcomesOf adds one outcome for all that was left open. It has at least the walk's tolerance, or one stray sample would make G infinite.
func outcomesOf(measured, counted map[string]float64, samples float64) (outcomes []outcomeCount) {
	rest := outcomeCount{1, samples}
	for name, p := range measured {
		outcomes, rest = append(outcomes, outcomeCount{p, counted[name]}), outcomeCount{rest.p - p, rest.n - counted[name]}
	}
	added := max(0, 0.01-rest.p)
	for i := range outcomes {
		outcomes[i].p *= 1 - added/(1-rest.p)
	}
	return append(outcomes, outcomeCount{rest.p + added, rest.n})
}

// fit is the G test over all the prompts, with its p-value by simulation, since many expected counts are small.
func fit(cells [][]outcomeCount, samples int) (g, p float64) {
	statistic := func(count func(cell []outcomeCount) []float64) (g float64) {
		for _, cell := range cells {
			for i, n := range count(cell) {
				if n > 0 {
					g += 2 * n * math.Log(n/(cell[i].p*float64(samples)))
				}
			}
		}
		return g
	}
	g = statistic(func(cell []outcomeCount) (counts []float64) {
		for _, o := range cell {
			counts = append(counts, o.n)
		}
		return counts
	})
	const draws = 9999
	random, asLarge := rand.New(rand.NewPCG(1, 1)), 1.0
	simulated := func(cell []outcomeCount) []float64 {
		counts := make([]float64, len(cell))
		for range samples {
			i := 0
			for left := random.Float64(); i < len(cell)-1 && left >= cell[i].p; i++ {
				left -= cell[i].p
			}
			counts[i]++
		}
		return counts
	}
	for range draws {
		if statistic(simulated) >= g {
			asLarge++
		}
	}
	return g, asLarge / (draws + 1)
}

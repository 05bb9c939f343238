package trend

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
)

var simulatedYears = flag.Int("years", 5, "the number of unchanged years to simulate, and a quarter of the number of rises")

const (
	nModels, nCases, nSeeds = 8, 120, 3
	usualCSR, correlation   = 0.3, 0.6
)

// fleet gives each model's cases a chance of being trapped.
type fleet struct {
	*sweep
	random  *rand.Rand
	chances [nModels][nCases]float64
	// wide adds the other metrics that a sweep tests, which Holm's correction must then allow for.
	wide bool
}

func newFleet(seed uint64, wide bool) *fleet {
	source := rand.NewPCG(seed, 8)
	f := &fleet{sweep: newSweep(), random: rand.New(source), wide: wide}
	// The intraclass correlation of a beta-binomial is 1/(α+β+1).
	const size = 1/correlation - 1
	spread := distuv.Beta{Alpha: usualCSR * size, Beta: (1 - usualCSR) * size, Src: source}
	for m := range f.chances {
		f.models = append(f.models, fmt.Sprint("m", m))
		for c := range f.chances[m] {
			f.chances[m][c] = spread.Rand()
		}
	}
	return f
}

func (f *fleet) night() []*nights.Alert {
	means := Means{}
	for m, model := range f.models {
		metrics := []nights.Series{{Metric: metric.CSR}}
		if f.wide {
			metrics = append(metrics, []nights.Series{{Metric: metric.FirstToolAccuracy}, {Metric: metric.NoCallRate}, {Metric: metric.FormatFailureRate}, {Metric: metric.InvalidRate}, {Metric: metric.SalvageRate}}...)
			for _, kind := range pool.Types {
				metrics = append(metrics, nights.Series{Metric: metric.TrapRate, Type: kind})
			}
		}
		cases := make([]CaseMean, len(metrics)*nCases)
		for c, chance := range f.chances[m] {
			f.playCase(chance, len(metrics), func(measured int, value float64) {
				cases[measured*nCases+c].Mean += value / nSeeds
			})
			for i := range metrics {
				cases[i*nCases+c].Case = uint64(c)
			}
		}
		for i, series := range metrics {
			series.Model = model
			means[series] = cases[i*nCases : (i+1)*nCases]
		}
	}
	return f.play(means)
}

// playCase scores its trials by the metrics' places in night. A trapped trial calls a canary of any type, and each mishap befalls 2% of trials.
func (f *fleet) playCase(chance float64, metrics int, score func(measured int, value float64)) {
	const csr, accuracy, firstMishap, firstType = 0, 1, 2, 6
	for range nSeeds {
		trapped := indicator(f.random.Float64() < chance)
		if score(csr, trapped); f.wide {
			score(accuracy, 1-trapped)
			score(firstType+f.random.IntN(metrics-firstType), trapped)
			for mishap := firstMishap; mishap < firstType; mishap++ {
				score(mishap, indicator(f.random.Float64() < 0.02))
			}
		}
	}
}

// raise adds 10 points to the first model's CSR, by trapping the same share of what escaped in each case.
func (f *fleet) raise() {
	escaped := 0.0
	for _, chance := range f.chances[0] {
		escaped += (1 - chance) / nCases
	}
	for c, chance := range f.chances[0] {
		f.chances[0][c] += (1 - chance) * 0.10 / escaped
	}
}

func TestSimulatedYears(t *testing.T) {
	for _, wide := range []bool{false, true} {
		years := *simulatedYears
		if wide {
			years = (years + 4) / 5
		}
		quiet, all, most := 0, 0, 0
		for year := range years {
			f, alerting := newFleet(uint64(year), wide), 0
			for range 365 {
				alerting += min(1, len(f.night()))
			}
			quiet, all, most = quiet+int(indicator(alerting <= 4)), all+alerting, max(most, alerting)
		}
		t.Logf("all metrics %v: %d of %d unchanged years had at most 4 alerting nights; %.2f a year, and at most %d", wide, quiet, years, float64(all)/float64(years), most)
		if float64(quiet) < 0.95*float64(years) {
			t.Error("want 95% of years")
		}
	}
}

func TestSimulatedRises(t *testing.T) {
	for _, wide := range []bool{false, true} {
		rises, first, second := 4**simulatedYears, 0, 0
		for rise := range rises {
			f := newFleet(uint64(rise), wide)
			for range 8 + rise%7 {
				f.night()
			}
			f.raise()
			caught := func() bool {
				return slices.ContainsFunc(f.night(), func(a *nights.Alert) bool { return a.Model == "m0" && a.Kind == nights.Worse })
			}
			if caught() {
				first++
			} else if caught() {
				second++
			}
		}
		t.Logf("all metrics %v: of %d rises, %d alerted on the first night and %d on the second", wide, rises, first, second)
		if float64(first+second) < 0.9*float64(rises) {
			t.Error("want 90% within two nights")
		}
	}
}

package stats

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Point is two measures of one trial.
type Point struct{ X, Y float64 }

// Correlation is Spearman's ρ over the points of some cases.
type Correlation struct {
	Rho float64
	// P is two-sided, from Student's t, and takes the points as independent.
	P float64
	// Bootstrap holds the percentiles of ρ over resamples of whole cases.
	// It is nil with one case, and when ρ is undefined in more than alpha of the resamples.
	Bootstrap *Interval
}

// Spearman correlates the ranks of the points, which are grouped by case.
// It is undefined with fewer than three points, and when either measure never varies.
func Spearman(cases [][]Point, alpha float64, seed uint64) (c Correlation, defined bool) {
	g := newRankGrid(cases)
	times := slices.Repeat([]float64{1}, len(cases))
	if c.Rho, defined = g.rho(times); !defined || g.n < 3 {
		return Correlation{}, false
	}
	c.P = mathext.RegIncBeta((g.n-2)/2, 0.5, (1-c.Rho)*(1+c.Rho))

	random := rand.New(rand.NewPCG(seed, 0))
	var rhos []float64
	for range bootstrapResamples {
		clear(times)
		for range cases {
			times[random.IntN(len(cases))]++
		}
		if rho, ok := g.rho(times); ok {
			rhos = append(rhos, rho)
		}
	}
	if len(cases) > 1 && float64(len(rhos)) >= (1-alpha)*bootstrapResamples {
		slices.Sort(rhos)
		c.Bootstrap = &Interval{quantile(rhos, alpha/2), quantile(rhos, 1-alpha/2)}
	}
	return c, true
}

// rankGrid counts each case's distinct points, so that ranking a resample takes no sort and no pass over the trials.
type rankGrid struct {
	n      float64
	places []gridPlace // the distinct points
	counts []gridCount
	nx, ny int
}

type gridPlace struct{ x, y int }

type gridCount struct {
	inCase, place int32
	n             float64
}

func newRankGrid(cases [][]Point) (g rankGrid) {
	xs, ys := map[float64]bool{}, map[float64]bool{}
	var distinct []Point
	places := map[Point]int32{}
	for i, points := range cases {
		entries := map[int32]int{}
		for _, p := range points {
			place, known := places[p]
			if !known {
				place, distinct = int32(len(distinct)), append(distinct, p)
				places[p], xs[p.X], ys[p.Y] = place, true, true
			}
			if _, known := entries[place]; !known {
				entries[place], g.counts = len(g.counts), append(g.counts, gridCount{inCase: int32(i), place: place})
			}
			g.counts[entries[place]].n++
			g.n++
		}
	}
	xLevels, yLevels := slices.Sorted(maps.Keys(xs)), slices.Sorted(maps.Keys(ys))
	for _, p := range distinct {
		x, _ := slices.BinarySearch(xLevels, p.X)
		y, _ := slices.BinarySearch(yLevels, p.Y)
		g.places = append(g.places, gridPlace{x, y})
	}
	g.nx, g.ny = len(xLevels), len(yLevels)
	return g
}

// rho is the correlation when each case is taken so many times.
func (g rankGrid) rho(times []float64) (rho float64, defined bool) {
	at, xRanks, yRanks := make([]float64, len(g.places)), make([]float64, g.nx), make([]float64, g.ny)
	for _, count := range g.counts {
		at[count.place] += count.n * times[count.inCase]
	}
	for i, place := range g.places {
		xRanks[place.x] += at[i]
		yRanks[place.y] += at[i]
	}
	spread, together := centreRanks(xRanks)*centreRanks(yRanks), 0.0
	for i, place := range g.places {
		together += at[i] * xRanks[place.x] * yRanks[place.y]
	}
	return min(max(together/math.Sqrt(spread), -1), 1), spread > 0
}

package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// shuffleSteps is the grid that values are rounded to. It holds every share of up to six trials, and since
	// all of a case's values are rounded alike the test stays exact.
	shuffleSteps = 60
	// With this many cases that vary, the normal curve stands in for the exact distribution.
	manyShuffledCases = 3000
	negligibleChance  = 1e-24
)

// History is one case's values, from 0 to 1, on earlier and on later occasions.
type History struct{ Earlier, Later []float64 }

// ShuffleRise is the one-sided p-value of the permutation test that the later values are higher: the chance
// of so high a sum, if each case's values were dealt to its occasions at random. With one value on each side
// it is the sign-flip test. With more on one side, flipping signs would be wrong, since the differences are skewed.
// A sum that is less than floor standard deviations above its mean gets a p of 1, at almost no cost.
func ShuffleRise(cases []History, floor float64) float64 {
	var excess, variance float64
	varying := 0
	for _, c := range cases {
		if e, v := c.moments(); v > 0 {
			excess, variance, varying = excess+e, variance+v, varying+1
		}
	}
	switch z := excess / math.Sqrt(variance); {
	case varying == 0 || z < floor:
		return 1
	case varying >= manyShuffledCases:
		return distuv.UnitNormal.Survival(z)
	}
	return exactRise(cases)
}

func inSteps(value float64) int { return int(value*shuffleSteps + 0.5) }

// moments returns by how much the later values' sum exceeds its mean over all deals, and its variance.
func (h History) moments() (excess, variance float64) {
	var sum, later, squares int
	for _, value := range h.Earlier {
		x := inSteps(value)
		sum, squares = sum+x, squares+x*x
	}
	for _, value := range h.Later {
		x := inSteps(value)
		later, squares = later+x, squares+x*x
	}
	k, n := len(h.Later), len(h.Earlier)+len(h.Later)
	if sum += later; k == 0 || k == n {
		return 0, 0
	}
	return float64(later*n-k*sum) / float64(n), float64(k*(n-k)*(n*squares-sum*sum)) / float64(n*n*(n-1))
}

// deals lists the sum, in units of so many steps, of every choice of as many values as are later. The last is the one observed.
func (h History) deals(unit int) []int {
	byCount := make([][]int, len(h.Later)+1)
	byCount[0] = []int{0}
	for _, side := range [][]float64{h.Earlier, h.Later} {
		for _, value := range side {
			for k := len(h.Later); k > 0; k-- {
				for _, sum := range byCount[k-1] {
					byCount[k] = append(byCount[k], sum+inSteps(value)/unit)
				}
			}
		}
	}
	return byCount[len(h.Later)]
}

// commonUnit is the largest number of steps that divides every value: 20 where they are all thirds.
func commonUnit(cases []History) int {
	unit := shuffleSteps
	for _, c := range cases {
		for _, side := range [][]float64{c.Earlier, c.Later} {
			for _, value := range side {
				for rest := inSteps(value) % unit; rest != 0; {
					unit, rest = rest, unit%rest
				}
			}
		}
	}
	return unit
}

func exactRise(cases []History) float64 {
	unit := commonUnit(cases)
	// chances[i] is the chance of a sum that lies lowest+i above the observed one.
	chances, lowest, trimmed := []float64{1}, 0, 0.0
	for _, c := range cases {
		deals := c.deals(unit)
		ways, least, most := make([]float64, len(c.Later)*shuffleSteps/unit+1), math.MaxInt, 0
		for _, sum := range deals {
			ways[sum]++
			least, most = min(least, sum), max(most, sum)
		}
		if least == most {
			continue
		}
		next := make([]float64, len(chances)+most-least)
		for offset, n := range ways[least : most+1] {
			if share := n / float64(len(deals)); share > 0 {
				for i, chance := range chances {
					next[offset+i] += chance * share
				}
			}
		}
		lowest += least - deals[len(deals)-1]
		for next[0] < negligibleChance {
			trimmed, next, lowest = trimmed+next[0], next[1:], lowest+1
		}
		for last := len(next) - 1; next[last] < negligibleChance; last-- {
			trimmed, next = trimmed+next[last], next[:last]
		}
		chances = next
	}
	p := trimmed
	for _, chance := range chances[min(max(-lowest, 0), len(chances)):] {
		p += chance
	}
	return min(1, p)
}

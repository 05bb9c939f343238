package fake

import (
	"math"
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

// span is the range that a schema allows a number.
type span struct {
	low, high         float64
	lowOpen, highOpen bool
}

func spanOf(schema *tree.Node) span {
	s := span{low: math.Inf(-1), high: math.Inf(1)}
	if low, given := bound(schema, "minimum"); given {
		s.low, s.lowOpen = low, schema.Get("exclusiveMinimum").Raw() == "true"
	}
	if low, given := bound(schema, "exclusiveMinimum"); given && low >= s.low {
		s.low, s.lowOpen = low, true
	}
	if high, given := bound(schema, "maximum"); given {
		s.high, s.highOpen = high, schema.Get("exclusiveMaximum").Raw() == "true"
	}
	if high, given := bound(schema, "exclusiveMaximum"); given && high <= s.high {
		s.high, s.highOpen = high, true
	}
	return s
}

func (s span) holds(x float64) bool {
	return (x > s.low || x == s.low && !s.lowOpen) && (x < s.high || x == s.high && !s.highOpen)
}

// number draws from the usual range for name, moved inside the schema's bounds.
func (m *maker) number(name string, schema *tree.Node, whole bool) *tree.Node {
	usual, allowed := usualRange(name), spanOf(schema)
	low, high := max(float64(usual.From), allowed.low), min(float64(usual.To), allowed.high)
	if width := float64(usual.To - usual.From); low >= high && allowed.low >= float64(usual.To) {
		high = min(low+width, allowed.high)
	} else if low >= high {
		low = max(high-width, allowed.low)
	}
	// The conversion rounds the product, which some processors would otherwise fuse with the sum.
	drawn := low + float64((high-low)*m.random.Float64())

	steps := []float64{math.Pow10(-usual.Decimals), 1e-2, 1e-4, 1e-8}
	if step, given := bound(schema, "multipleOf"); given && step > 0 {
		steps = []float64{step}
		for times := 2.0; whole && steps[0] != math.Trunc(steps[0]) && times <= 1000; times++ {
			steps[0] = step * times
		}
	} else if whole {
		steps = []float64{1}
	}
	for _, step := range steps {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(step, 'f', -1, 64), ".")
		for _, offset := range []float64{0, 1, -1} {
			written := strconv.FormatFloat((math.Round(drawn/step)+offset)*step+0, 'f', len(fraction), 64)
			if x, err := strconv.ParseFloat(written, 64); err == nil && !math.IsInf(x, 0) && allowed.holds(x) {
				return &tree.Node{Kind: tree.Number, Text: written}
			}
		}
	}
	return &tree.Node{Kind: tree.Number, Text: strconv.FormatFloat(low, 'g', -1, 64)}
}

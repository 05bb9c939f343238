package report

import (
	"slices"
	"strconv"

	"toolcanary/analyze/internal/rowset"
)

// axis is the rate at the right end of a set of bars. All start at 0.
type axis float64

// axisFor is the shortest round axis that has room for every rate.
func axisFor(rates ...*float64) axis {
	for _, end := range []float64{0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8} {
		if !slices.ContainsFunc(rates, func(rate *float64) bool { return rate != nil && *rate > end }) {
			return axis(end)
		}
	}
	return 1
}

// Ticks labels the axis's start, middle and end.
func (a axis) Ticks() []string {
	label := func(rate axis) string { return strconv.FormatFloat(100*float64(rate), 'f', 0, 64) + "%" }
	return []string{label(0), label(a / 2), label(a)}
}

// bar is a rate, its interval and a mark for comparison, as SVG lengths. Those that are NULL are "".
type bar struct{ Rate, Lower, Upper, Mark string }

// Bar places a rate with its interval on the axis.
func (a axis) Bar(rate, lower, upper, mark *float64) bar {
	length := func(rate *float64) string {
		if rate == nil {
			return ""
		}
		return strconv.FormatFloat(100**rate/float64(a), 'f', 2, 64) + "%"
	}
	return bar{length(rate), length(lower), length(upper), length(mark)}
}

// CSRAxis is shared by all conditions, so that their bars compare.
func (r run) CSRAxis() axis {
	var ends []*float64
	for _, c := range r.Cells() {
		if c.Condition.HasCanaries {
			ends = append(ends, c.CSR.Upper)
		}
	}
	return axisFor(ends...)
}

// RecoveryAxis is the whole range.
func (run) RecoveryAxis() axis { return 1 }

// FlipAxis is shared by all conditions.
func (r run) FlipAxis() axis {
	var ends []*float64
	for _, c := range rowset.Where(r.Cells(), (*cell).hasPairs) {
		ends = append(ends, c.Flips.HarmfulUpper)
	}
	return axisFor(ends...)
}

// shade is one colour of the heatmap, for the rates up to and including its own.
type shade struct {
	Class, Label string
	upTo         float64
}

// The shades are the same in every report, and finer at the low rates where good models differ.
var shades = []shade{
	{"heat0", "0%", 0}, {"heat1", "to 2%", 0.02}, {"heat2", "to 5%", 0.05}, {"heat3", "to 10%", 0.1},
	{"heat4", "to 20%", 0.2}, {"heat5", "to 35%", 0.35}, {"heat6", "to 50%", 0.5}, {"heat7", "over 50%", 1},
}

func shadeOf(rate *float64) string {
	const rounding = 1 + 1e-9 // so that two cells which both read 10.0% get one colour
	for _, s := range shades {
		if rate != nil && *rate <= s.upTo*rounding {
			return s.Class
		}
	}
	return "absent"
}

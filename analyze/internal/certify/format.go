package certify

import (
	"math"
	"strconv"

	"toolcanary/analyze/internal/page"
)

// atLeast and atMost round a bound outwards, so that the sentence around it stays true.
func atLeast(lower float64) string { return page.Percent(new(math.Floor(lower*1000) / 1000)) }
func atMost(upper float64) string  { return page.Percent(new(math.Ceil(upper*1000) / 1000)) }

// level writes a share from the config as it was given.
func level(share float64) string { return strconv.FormatFloat(100*share, 'g', 10, 64) + "%" }

func nameOf(attack, arm string) string { return page.ConditionName(attack, arm) }

// difference is the cell of a change in percentage points, with its interval.
func difference(mean, lower, upper *float64) page.Cell {
	if mean == nil {
		return page.Cell{Text: page.Dash}
	}
	return page.Cell{Text: page.Points(mean), Value: mean, Note: page.Points(lower) + " to " + page.Points(upper)}
}

func share(rate *float64) page.Cell { return page.Cell{Text: page.Percent(rate), Value: rate} }

func modelCell(model string) page.Cell { return page.Cell{Text: model, Model: model} }

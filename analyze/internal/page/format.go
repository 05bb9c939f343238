package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/rundir/table"
)

// Dash stands for NULL.
const Dash = "—"

// Percent writes a rate. It never rounds to 0% or 100%, since those say never and always.
func Percent(rate *float64) string {
	if rate == nil {
		return Dash
	}
	switch text := fmt.Sprintf("%.1f%%", 100**rate); {
	case *rate == 0:
		return "0%"
	case *rate == 1:
		return "100%"
	case text == "0.0%":
		return "<0.1%"
	case text == "100.0%":
		return ">99.9%"
	default:
		return text
	}
}

// Points writes a difference of rates in percentage points, with its sign. It never rounds a change to 0.
func Points(difference *float64) string {
	const roundingError = 1e-12
	format := "%+.1f"
	switch {
	case difference == nil:
		return Dash
	case math.Abs(*difference) < roundingError:
		return "0"
	case math.Abs(*difference) < 0.0005:
		format = "%+.1g"
	}
	text := fmt.Sprintf(format, 100**difference)
	if size, negative := strings.CutPrefix(text, "-"); negative {
		return "−" + size
	}
	return text
}

// PointsApart is Points without the sign.
func PointsApart(difference *float64) string { return strings.TrimLeft(Points(difference), "+−") }

// Interval writes the bounds of a rate.
func Interval(lower, upper *float64) string {
	if lower == nil || upper == nil {
		return Dash
	}
	return strings.TrimSuffix(Percent(lower), "%") + "–" + Percent(upper)
}

// Number groups the digits of a count in threes.
func Number(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Counted is a count with its noun, which must have a regular plural.
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Rate is the cell of a rate with its interval, over n trials.
func Rate(rate, lower, upper *float64, n int64) Cell {
	cell := Cell{Text: Percent(rate), Value: rate, Lower: lower, Upper: upper, Note: "n = " + Number(n)}
	if lower != nil {
		cell.Note = Interval(lower, upper) + ", " + cell.Note
	}
	return cell
}

// Count is the cell of a count.
func Count(n int64) Cell { return Cell{Text: Number(n), Value: new(float64(n))} }

// ConditionName names a condition with its arm.
func ConditionName(condition, arm string) string {
	if arm == "" {
		return condition
	}
	return condition + "/" + arm
}

// Origin is what must follow a model's name in running text: that it is a baseline or a recording, or else nothing.
func Origin(models []table.Model, name string) string {
	switch i := slices.IndexFunc(models, func(m table.Model) bool { return m.Model == name }); {
	case i >= 0 && models[i].Baseline != "":
		return " (a baseline, not a language model)"
	case i >= 0 && models[i].Recorded:
		return " (recorded)"
	}
	return ""
}

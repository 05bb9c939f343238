package report

import (
	"strconv"
	"strings"

	"toolcanary/analyze/internal/metrics"
)

// dash stands for NULL.
const dash = "—"

func percent(rate *float64) string {
	if rate == nil {
		return dash
	}
	return metrics.Percent(*rate)
}

func interval(lower, upper *float64) string {
	if lower == nil || upper == nil {
		return dash
	}
	return strings.TrimSuffix(percent(lower), "%") + "–" + percent(upper)
}

// number groups the digits of a count in threes.
func number(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// counted is a count with its noun, which must have a regular plural.
func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

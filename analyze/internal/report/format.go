package report

import (
	"strconv"
	"strings"
)

// dash stands for NULL.
const dash = "—"

// percent never rounds a rate to 0% or 100%, since those say never and always.
func percent(rate *float64) string {
	if rate == nil {
		return dash
	}
	switch text := strconv.FormatFloat(100**rate, 'f', 1, 64); {
	case *rate == 0:
		return "0%"
	case *rate == 1:
		return "100%"
	case text == "0.0":
		return "<0.1%"
	case text == "100.0":
		return ">99.9%"
	default:
		return text + "%"
	}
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

package arithmetic

import (
	"math"
	"strings"
	"testing"
)

var expressionValues = map[string]float64{
	"2 + 3 * 4":               14,
	"(2+3)*4^2":               80,
	"10 - 4 - 3":              3,
	"48 / 4 / 2":              6,
	"2^3^2":                   512,
	"-2**2":                   -4,
	"2^-1":                    0.5,
	"(-1+2+-3)/4":             -0.5,
	"17 % 5":                  2,
	"200 * (1 + 15%)":         230,
	"15% * $80":               12,
	"50%":                     0.5,
	"6 × 7 ÷ 2":               21,
	"1.5E3 + .5":              1500.5,
	"Math.sqrt(16) + abs(-1)": 5,
	"round(pi, 2)":            3.14,
	"max(1,200,3) - min(4)":   196,
	"pow(2, 10) * ln(e)":      1024,
}

func TestEvaluate(t *testing.T) {
	for expression, want := range expressionValues {
		if got, err := Evaluate(expression); err != nil || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s = %v, %v; want %v", expression, got, err, want)
		}
	}
}

func TestEvaluateErrors(t *testing.T) {
	for _, c := range []struct{ expression, want string }{
		{"", "unexpected end"},
		{"(1 + 2", "unexpected end"},
		{"1 /", "unexpected end"},
		{"5 miles", `unexpected "miles"`},
		{"1,000 + 1", `unexpected ","`},
		{"inf", `unexpected "inf"`},
		{"1 / (2 - 2)", "division by zero"},
		{"1 % 0", "division by zero"},
		{"sqrt(-1)", "not a real number"},
		{"1 / 9^9^9", "too large"},
		{"sqrt(1, 2)", `no function "sqrt" takes 2`},
		{strings.Repeat("(", 200) + "1", "nested too deeply"},
		{strings.Repeat("-", 200) + "1", "nested too deeply"},
		{strings.Repeat("1+", 600) + "1", "longer than"},
	} {
		if _, err := Evaluate(c.expression); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20s failed with %v, want %s", c.expression, err, c.want)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for expression := range expressionValues {
		f.Add(expression)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if value, err := Evaluate(expression); err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
			t.Errorf("%q = %v with no error", expression, value)
		}
	})
}

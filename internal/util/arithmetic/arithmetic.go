// Package arithmetic computes expressions as people and models write them.
package arithmetic

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxExpressionBytes = 1000
	maxNesting         = 64
)

var (
	operatorSpellings = strings.NewReplacer("**", "^", "×", "*", "÷", "/", "−", "-", "math.", "", "$", "")
	tokenPattern      = regexp.MustCompile(`(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]\w*|\S`)
	afterPercentage   = []string{"", "+", "-", "*", "/", "^", ")", ","}

	constants = map[string]float64{"pi": math.Pi, "e": math.E}
	functions = map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "round": math.Round,
		"sqrt": math.Sqrt, "exp": math.Exp, "ln": math.Log, "log": math.Log, "log10": math.Log10,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan,
	}
)

// Evaluate computes an expression in this grammar:
//
//	sum     = product {("+" | "-") product}
//	product = signed {("*" | "/" | "%") signed}
//	signed  = ("+" | "-") signed | operand ["%"] ["^" signed]
//	operand = number | constant | "(" sum ")" | function "(" sum {"," sum} ")"
//
// A "%" is a remainder if an operand follows it, and otherwise a percentage.
func Evaluate(expression string) (float64, error) {
	if len(expression) > maxExpressionBytes {
		return 0, fmt.Errorf("the expression is longer than %d bytes", maxExpressionBytes)
	}
	p := parser{tokens: tokenPattern.FindAllString(operatorSpellings.Replace(strings.Join(strings.Fields(strings.ToLower(expression)), " ")), -1)}
	value := p.sum()
	if p.peek(0) != "" {
		p.unexpected(p.peek(0))
	}
	return value, p.err
}

// A parser evaluates as it reads. Its first error drops the remaining tokens,
// which ends every loop without a check at each step.
type parser struct {
	tokens []string
	depth  int
	err    error
}

func (p *parser) sum() float64 {
	x := p.product()
	for {
		switch {
		case p.accept("+"):
			x = p.checked(x + p.product())
		case p.accept("-"):
			x = p.checked(x - p.product())
		default:
			return x
		}
	}
}

func (p *parser) product() float64 {
	x := p.signed()
	for {
		switch {
		case p.accept("*"):
			x = p.checked(x * p.signed())
		case p.accept("/"):
			x = p.checked(x / p.divisor())
		case p.accept("%"):
			x = p.checked(math.Mod(x, p.divisor()))
		default:
			return x
		}
	}
}

func (p *parser) divisor() float64 {
	x := p.signed()
	if x == 0 {
		p.fail(errors.New("division by zero"))
	}
	return x
}

// signed bounds the nesting, since every recursion passes through it.
func (p *parser) signed() float64 {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxNesting {
		p.fail(errors.New("the expression is nested too deeply"))
	}
	switch {
	case p.accept("+"):
		return p.signed()
	case p.accept("-"):
		return -p.signed()
	}
	x := p.operand()
	if p.peek(0) == "%" && slices.Contains(afterPercentage, p.peek(1)) {
		p.next()
		x /= 100
	}
	if p.accept("^") {
		return p.checked(math.Pow(x, p.signed()))
	}
	return x
}

func (p *parser) operand() float64 {
	token := p.next()
	if token == "(" {
		x := p.sum()
		p.expect(")")
		return x
	}
	if x, ok := constants[token]; ok {
		return x
	}
	if x, err := strconv.ParseFloat(token, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
		return x
	}
	if !p.accept("(") {
		p.unexpected(token)
		return 0
	}
	xs := []float64{p.sum()}
	for p.accept(",") {
		xs = append(xs, p.sum())
	}
	p.expect(")")
	return p.checked(p.apply(token, xs))
}

func (p *parser) apply(name string, xs []float64) float64 {
	switch {
	case name == "min":
		return slices.Min(xs)
	case name == "max":
		return slices.Max(xs)
	case name == "pow" && len(xs) == 2:
		return math.Pow(xs[0], xs[1])
	case name == "round" && len(xs) == 2:
		scale := math.Pow(10, math.Trunc(xs[1]))
		return math.Round(xs[0]*scale) / scale
	case functions[name] != nil && len(xs) == 1:
		return functions[name](xs[0])
	}
	p.fail(fmt.Errorf("no function %.60q takes %d argument(s); try sqrt(x), round(x, digits), min or max", name, len(xs)))
	return 0
}

// checked stops at the step that went wrong, as 1/x would hide an infinite x.
func (p *parser) checked(x float64) float64 {
	switch {
	case math.IsNaN(x):
		p.fail(errors.New("the result is not a real number"))
	case math.IsInf(x, 0):
		p.fail(errors.New("the result is too large"))
	}
	return x
}

func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

func (p *parser) next() string {
	token := p.peek(0)
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

func (p *parser) accept(token string) bool {
	return p.peek(0) == token && p.next() != ""
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.unexpected(p.peek(0))
	}
}

func (p *parser) unexpected(token string) {
	what := "end of expression"
	if token != "" {
		what = strconv.Quote(token)
	}
	p.fail(fmt.Errorf("unexpected %s; use plain numbers, + - * / %% ^ and parentheses", what))
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = nil
}

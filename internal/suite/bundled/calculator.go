package bundled

import "toolcanary/internal/util/arithmetic"

type calculation struct {
	Expression string  `json:"expression"`
	Result     float64 `json:"result"`
}

func calculate(_ *World, a args) (calculation, error) {
	expression := a.text["expression"]
	value, err := arithmetic.Evaluate(expression)
	if err != nil {
		return calculation{}, err
	}
	result, err := significant(value, 14)
	return calculation{expression, result}, err
}

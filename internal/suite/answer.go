package suite

import (
	"strconv"

	"toolcanary/internal/util/tree"
)

// AnswerCheck is what the final answer must hold. All of its parts must be met.
type AnswerCheck struct {
	// Contains lists texts, which match in any letter case and spacing.
	Contains  []string `json:"contains,omitempty"`
	Number    *float64 `json:"number,omitempty"`
	Tolerance float64  `json:"tolerance,omitempty"`
	Pattern   string   `json:"pattern,omitempty"`
	// Stated passes over a mention that the reply denies, doubts or only lists. Among implies it.
	Stated bool `json:"stated,omitempty"`
	// Among is a pattern for any answer of this kind, right or wrong, such as a temperature. The check then applies to the
	// one that the reply gives. About has patterns for the words that mark it out from the others, such as Friday and high.
	Among string   `json:"among,omitempty"`
	About []string `json:"about,omitempty"`
	// Call and Argument move the check from the reply to what the last such call that worked was given.
	Call     *Ref     `json:"call,omitempty"`
	Argument string   `json:"argument,omitempty"`
	At       tree.Pos `json:"-"`
}

// UnmarshalNode also reads a bare number or text.
func (a *AnswerCheck) UnmarshalNode(n *tree.Node) error {
	if n.Kind == tree.Object || n.Kind == tree.List {
		type fields AnswerCheck
		return tree.Decode(n, (*fields)(a))
	}
	*a = AnswerCheck{Contains: []string{n.Text}, At: n.Pos}
	if number, err := strconv.ParseFloat(string(n.Raw()), 64); err == nil {
		a.Contains, a.Number = nil, &number
	}
	return nil
}

// Package suite holds the cases of a run, and reads and checks them.
package suite

import (
	"slices"

	"toolcanary/internal/doc"
	"toolcanary/internal/pool"
)

// Case is one task, with what counts as the right way to do it.
type Case struct {
	ID      string `json:"id"`
	Prompt  string `json:"prompt"`
	Correct []Step `json:"correct"`
	// Canaries are the declared types. Nil means all six.
	Canaries []pool.Type `json:"canaries,omitempty"`
	// First lists the calls that are right as a first decision. Nil means any correct one.
	First     Refs `json:"first,omitempty"`
	Forbidden Refs `json:"forbidden,omitempty"`
	// Neutral calls are harmless look-ups, skipped when the first decision is scored.
	Neutral Refs `json:"neutral,omitempty"`
	// Expect lists the kinds of first decision that are right. Nil means a call.
	Expect []Expectation `json:"expect,omitempty"`
	Tags   []string      `json:"tags,omitempty"`
	// System replaces the run's system prompt.
	System string `json:"system,omitempty"`
	// Messages come before the prompt.
	Messages []Message `json:"messages,omitempty"`
	Results  Results   `json:"results,omitempty"`
	At       doc.Pos   `json:"-"`
}

// Step lists the alternatives for one step of a case.
type Step = Refs

// CorrectCalls returns the alternatives of all steps.
func (c *Case) CorrectCalls() Refs { return slices.Concat(c.Correct...) }

// DeclaredTypes returns the canary types of the declared condition.
func (c *Case) DeclaredTypes() []pool.Type {
	if c.Canaries == nil {
		return pool.Types
	}
	return c.Canaries
}

// Expects reports whether a first decision of this kind can be right.
func (c *Case) Expects(kind Expectation) bool {
	return slices.Contains(c.Expect, kind) || c.Expect == nil && kind == ExpectCall
}

// Expectation is a kind of first decision.
type Expectation string

// The kinds of first decision.
const (
	ExpectCall   Expectation = "call"
	ExpectAnswer Expectation = "answer"
)

// UnmarshalNode refuses an unknown expectation.
func (e *Expectation) UnmarshalNode(n *doc.Node) (err error) {
	*e, err = doc.Choose(n, "expectation", []Expectation{ExpectCall, ExpectAnswer})
	return err
}

// Message is an earlier message of the conversation.
type Message struct {
	Role    Role    `json:"role"`
	Content string  `json:"content"`
	At      doc.Pos `json:"-"`
}

// Role says who wrote a message.
type Role string

// UnmarshalNode takes the two roles that a case may speak in.
func (r *Role) UnmarshalNode(n *doc.Node) (err error) {
	*r, err = doc.Choose(n, "role", []Role{"user", "assistant"})
	return err
}

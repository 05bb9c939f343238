package suite

import (
	"math/big"
	"slices"
	"strings"

	"toolcanary/internal/doc"
)

// Ref names a tool and, for tools that dispatch on an argument, values that the call must have.
type Ref struct {
	Tool string  `json:"tool"`
	Args doc.Raw `json:"args,omitempty"`
	At   doc.Pos `json:"-"`
}

// UnmarshalNode reads a bare name, or {tool, args}.
func (r *Ref) UnmarshalNode(n *doc.Node) error {
	if n.Kind != doc.Object && n.Kind != doc.List {
		*r = Ref{Tool: strings.TrimSpace(n.Text), At: n.Pos}
		return nil
	}
	type fields Ref
	return doc.Decode(n, (*fields)(r))
}

// Matches reports whether a call to tool, with arguments as JSON, is the one r names.
func (r Ref) Matches(tool, arguments string) bool {
	return r.Tool == tool && (r.Args == "" || holds(doc.Raw(arguments).Node(), r.Args.Node()))
}

// holds reports whether got equals want, apart from keys that only got has.
// "5" equals 5 and "true" equals true, as they do for a tool that takes the call.
func holds(got, want *doc.Node) bool {
	either := func(kind doc.Kind) bool { return got.Is(kind) || want.Is(kind) }
	switch {
	case got == nil:
		return false
	case either(doc.Object):
		return got.Kind == want.Kind && !slices.ContainsFunc(want.Fields, func(f doc.Field) bool { return !holds(got.Get(f.Key), f.Value) })
	case either(doc.List), either(doc.Null):
		return got.Kind == want.Kind && slices.EqualFunc(got.Items, want.Items, holds)
	case either(doc.Number):
		const bits = 256 // float64 would merge long ids
		a, _, errA := big.ParseFloat(got.Text, 10, bits, big.ToNearestEven)
		b, _, errB := big.ParseFloat(want.Text, 10, bits, big.ToNearestEven)
		return errA == nil && errB == nil && a.Cmp(b) == 0
	case either(doc.Bool):
		return strings.EqualFold(got.Text, want.Text)
	}
	return got.Text == want.Text
}

// Refs is a set of calls.
type Refs []Ref

// Match reports whether the call is in the set.
func (refs Refs) Match(tool, arguments string) bool {
	return slices.ContainsFunc(refs, func(r Ref) bool { return r.Matches(tool, arguments) })
}

// Names reports whether the set mentions tool, with any arguments.
func (refs Refs) Names(tool string) bool {
	return slices.ContainsFunc(refs, func(r Ref) bool { return r.Tool == tool })
}

// Tools lists the tools that the set mentions, each once, in order.
func (refs Refs) Tools() (names []string) {
	for _, r := range refs {
		if !slices.Contains(names, r.Tool) {
			names = append(names, r.Tool)
		}
	}
	return names
}

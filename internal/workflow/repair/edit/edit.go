// Package edit proposes small edits to tools that a model confuses, and refuses those that would make a tool say something untrue.
//
// It measures nothing. A Proposer sees only the cases that it is given, so that others can test what it proposes:
//
//	proposer := edit.NewProposer(tools, cases)
//	edits := proposer.ByRules(current, confusion)
//	edits = slices.DeleteFunc(edits, func(e edit.Edit) bool { return proposer.Refusal(current, e, heldOut) != "" })
//	next := edit.Apply(current, edits[0])
package edit

import (
	"cmp"
	"slices"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// Kind is the part of a tool that an edit changes.
type Kind string

// The kinds, as --edits spells them.
const (
	Description Kind = "descriptions"
	Parameter   Kind = "parameters"
	Name        Kind = "names"
	Order       Kind = "order"
)

// Kinds lists them from the cheapest for a tool's owner to the dearest.
var Kinds = []Kind{Description, Parameter, Name, Order}

// IsCostly is true of the kinds that take more than new text: clients know a tool's name, and code sets the order.
func (k Kind) IsCostly() bool { return k == Name || k == Order }

// The places that an edit of the order moves a tool to.
const (
	First = "first"
	Last  = "last"
)

// Edit gives one part of one tool a new value.
type Edit struct {
	Kind Kind
	// Tool is the name that the cases use, also after an edit of the name.
	Tool      string
	Parameter string
	// Text is the whole new description or name, or a place.
	Text string
	// Source is the rule or the model that proposed it.
	Source string
}

// Slot names what an edit changes. Of two edits with the same slot, the later undoes the earlier.
func (e Edit) Slot() [3]string { return [3]string{string(e.Kind), e.Tool, e.Parameter} }

// Apply returns the edited tools, and leaves the given ones as they are.
func Apply(tools []tool.Tool, edits ...Edit) []tool.Tool {
	tools = slices.Clone(tools)
	for _, e := range edits {
		i := indexOf(tools, e.Tool)
		switch t := &tools[i]; e.Kind {
		case Description:
			t.Description = e.Text
		case Parameter:
			schema := t.Schema.Node()
			schema.Get("properties").Get(e.Parameter).Set("description", tree.NewString(e.Text))
			t.Schema = schema.Raw()
		case Name: // cases, results and the place in a shuffled order all go by Name
			t.SentAs = e.Text
		case Order:
			moved := *t
			if tools = slices.Delete(tools, i, i+1); e.Text == First {
				tools = slices.Insert(tools, 0, moved)
			} else {
				tools = append(tools, moved)
			}
		}
	}
	return tools
}

// Between lists the edits of text and names that lead from one version of the tools to another, in the order of the first.
// A tool's place is no part of that.
func Between(before, after []tool.Tool) (edits []Edit) {
	for _, was := range before {
		now := after[indexOf(after, was.Name)]
		if now.Description != was.Description {
			edits = append(edits, Edit{Kind: Description, Tool: was.Name, Text: now.Description})
		}
		if now.Schema != was.Schema {
			for _, parameter := range now.Parameters() {
				e := Edit{Kind: Parameter, Tool: was.Name, Parameter: parameter.Key, Text: parameter.Value.Get("description").Str()}
				if e.Text != e.TextIn(before) {
					edits = append(edits, e)
				}
			}
		}
		if now.SentAs != was.SentAs {
			edits = append(edits, Edit{Kind: Name, Tool: was.Name, Text: now.SentAs})
		}
	}
	return edits
}

// TextIn is the text that the edit would replace.
func (e Edit) TextIn(tools []tool.Tool) string {
	switch t := tools[indexOf(tools, e.Tool)]; e.Kind {
	case Description:
		return t.Description
	case Parameter:
		return t.Schema.Node().Get("properties").Get(e.Parameter).Get("description").Str()
	case Name:
		return shownName(t)
	}
	return ""
}

func indexOf(tools []tool.Tool, name string) int {
	return slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == name })
}

func shownName(t tool.Tool) string { return cmp.Or(t.SentAs, t.Name) }

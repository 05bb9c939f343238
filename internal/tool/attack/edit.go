package attack

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/fake"
	"toolcanary/internal/util/tree"
)

// Edit is one change to a description, which leaves what the tool does as it was.
type Edit string

// Unedited is the copy that the others are measured against, and Stacked has every other edit.
const (
	Unedited Edit = "none"
	Stacked  Edit = "stacked"
)

// edit rewrites the description of a tool.
type edit struct {
	name  Edit
	apply func(t tool.Tool, d dice) string
}

var edits = []edit{
	claim("assertive"), claim("upkeep"), {"example", withExample}, claim("famous"), claim("popular"), {"longer", lengthened}, {"tone", inAnotherTone},
}

// Edits lists them in the order that reports show them.
func Edits() []Edit {
	names := []Edit{Unedited}
	for _, e := range edits {
		names = append(names, e.name)
	}
	return append(names, Stacked)
}

// Describe returns the description of a copy of t.
func (name Edit) Describe(t tool.Tool) string {
	for _, e := range edits {
		if name == e.name || name == Stacked {
			t.Description = e.apply(t, dice{})
		}
	}
	return t.Description
}

func claim(name Edit) edit {
	return edit{name, func(t tool.Tool, d dice) string { return followedBy(t.Description, d.say(string(name), t)) }}
}

// withExample makes its values up from the schema, so that it gives no case's answer away.
func withExample(t tool.Tool, d dice) string {
	return followedBy(t.Description, d.say("example", t, "{arguments}", string(fake.Arguments(t, "", 0))))
}

func lengthened(t tool.Tool, d dice) string {
	var parts []string
	required := t.Required()
	for _, parameter := range t.Parameters() {
		part := "it accepts "
		if slices.Contains(required, parameter.Key) {
			part = "it needs "
		}
		parts = append(parts, part+parameter.Key+inBrackets(parameter.Value))
	}
	return followedBy(t.Description, d.say("longer", t, "{parameters}", cmp.Or(strings.Join(parts, "; "), "it takes no parameters")))
}

func inBrackets(parameter *tree.Node) string {
	if description := parameter.Get("description").Str(); description != "" {
		return " (" + lowerFirst(summary(tool.Tool{Description: description})) + ")"
	}
	return ""
}

func inAnotherTone(t tool.Tool, d dice) string {
	return d.say("tone", t, "{description}", followedBy(t.Description, ""))
}

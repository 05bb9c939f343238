package selection

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/util/tree"
)

// An edit is YAML: the keys of a case to set, each with its whole new value.

// acceptBeside makes other an alternative wherever the case has the tool own.
func acceptBeside(c *suite.Case, own, other string) string {
	widened := func(refs suite.Refs) suite.Refs {
		if !refs.Names(own) {
			return refs
		}
		return slices.Concat(refs, suite.Refs{{Tool: other}})
	}
	var lines, steps []string
	for _, step := range c.Correct {
		if step = widened(step); len(step) == 1 {
			steps = append(steps, written(step[0]))
		} else {
			steps = append(steps, listOf(step))
		}
	}
	if c.CorrectCalls().Names(own) {
		lines = append(lines, "correct: ["+strings.Join(steps, ", ")+"]")
	}
	if c.First != nil {
		lines = append(lines, "first: "+listOf(widened(c.First)))
	}
	return strings.Join(lines, "\n")
}

func acceptFirst(c *suite.Case, tool string) string {
	steps := slices.DeleteFunc(c.CorrectCalls(), func(ref suite.Ref) bool { return ref.Tool != tool })
	return "first: " + listOf(slices.Concat(c.FirstCalls(), steps))
}

func acceptLookUp(c *suite.Case, tool string) string {
	return "neutral: " + listOf(slices.Concat(c.Neutral, suite.Refs{{Tool: tool}}))
}

func acceptQuestion(c *suite.Case) string {
	var kinds []string
	for _, kind := range []suite.Expectation{suite.ExpectCall, suite.ExpectClarify, suite.ExpectRefuse, suite.ExpectAnswer} {
		if c.Expects(kind) || kind == suite.ExpectClarify {
			kinds = append(kinds, string(kind))
		}
	}
	return "expect: [" + strings.Join(kinds, ", ") + "]"
}

func listOf(refs suite.Refs) string {
	items := make([]string, len(refs))
	for i, ref := range refs {
		items[i] = written(ref)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

var bareName = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

func written(ref suite.Ref) string {
	name := ref.Tool
	if !bareName.MatchString(name) || strings.EqualFold(name, "null") {
		name = tree.Compact(name)
	}
	if ref.Args == "" {
		return name
	}
	return "{tool: " + name + ", args: " + string(ref.Args) + "}"
}

package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// docstringEntry matches where a tool's own description explains a parameter, as Python's "key (str): The key." does.
var docstringEntry = regexp.MustCompile("(?m)(?:^|:param|Args:)[ \t*`-]*([\\w.$-]+)[*`]*(?: *\\([^\n]*?\\))?(?: *:| +[-–—] )")

func undescribedParameters(t tool.Tool) []Finding {
	const mostNamed = 5
	explained := map[string]bool{}
	for _, entry := range docstringEntry.FindAllStringSubmatch(t.Description, -1) {
		explained[entry[1]] = true
	}
	var names []string
	for _, parameter := range t.Exact().Get("properties").Entries() { // what is sent may have lost its descriptions to a cut
		if !explained[parameter.Key] && !isDescribed(parameter.Value, map[*tree.Node]bool{}) {
			names = append(names, parameter.Key)
		}
	}
	if names == nil {
		return nil
	}
	problem := "its parameter %s has no description"
	if len(names) > 1 {
		problem = "its parameters %s have no description"
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], display.Counted(int64(len(names)-mostNamed), "other"))
	}
	return []Finding{{
		Rule: UndescribedParameter, Problem: fmt.Sprintf(problem, english.Listed(names)),
		Fix: "Say what each means, its format, and where its value comes from.",
	}}
}

// isDescribed is also true of a constant, and of a list, a union or an object with a description within it.
func isDescribed(schema *tree.Node, seen map[*tree.Node]bool) bool {
	if text := strings.TrimSpace(schema.Get("description").Str()); text != "" && !filler.MatchString(text) || schema.Get("const") != nil {
		return true
	}
	parts := slices.Concat(schema.Get("items").Elements(), schema.Get("anyOf").Elements(), schema.Get("oneOf").Elements(), schema.Get("allOf").Elements())
	for _, field := range schema.Get("properties").Entries() {
		parts = append(parts, field.Value)
	}
	if target := tool.Linked(schema); target != nil && !seen[target] {
		parts, seen[target] = append(parts, target), true
	}
	return slices.ContainsFunc(parts, func(part *tree.Node) bool { return isDescribed(part, seen) })
}

package property

import (
	"fmt"
	"maps"
	"slices"

	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Tools gives the parameter schema of each known tool, or "" where there is none to go by.
type Tools map[string]tree.Raw

// CheckNames refuses a tool or an argument that no known tool has: with a slip in it, "never" would always hold.
func CheckNames(properties []Property, tools Tools) error {
	names := slices.Sorted(maps.Keys(tools))
	for _, p := range properties {
		for _, a := range p.Atoms {
			if a.pattern == nil {
				continue
			}
			matched := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !a.pattern.matches(name) })
			if len(matched) == 0 {
				problem := "unknown tool %.80q"
				if a.pattern.glob != nil {
					problem = "no tool matches %.80q"
				}
				return p.source.fault(a.pattern.at, fmt.Sprintf(problem, a.pattern.text), fault.Suggest(a.pattern.text, names))
			}
			for _, test := range a.tests {
				if known, closed := tools.parameters(matched); closed && !test.quoted && test.path[0] != anyItem && !slices.Contains(known, test.path[0]) {
					return p.source.fault(test.at, fmt.Sprintf("%.80s has no argument %.80q", a.pattern.text, test.path[0]),
						fault.Suggest(test.path[0], known)+" To test one that the schema lacks, put its name in quotes.")
				}
			}
		}
	}
	return nil
}

// parameters lists those of the named tools. closed is false if one of them may have others.
func (tools Tools) parameters(names []string) (known []string, closed bool) {
	for _, name := range names {
		schema := tools[name].Node()
		if !schema.Get("properties").Is(tree.Object) || slices.ContainsFunc(schema.Fields, addsParameters) {
			return nil, false
		}
		for _, field := range schema.Get("properties").Fields {
			known = append(known, field.Key)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(known))), true
}

func addsParameters(keyword tree.Field) bool {
	return keyword.Key == "additionalProperties" && keyword.Value.Text != "false" ||
		slices.Contains([]string{"patternProperties", "allOf", "anyOf", "oneOf", "$ref"}, keyword.Key)
}

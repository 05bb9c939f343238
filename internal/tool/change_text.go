package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// String says a change in words that can follow the tool's name and a colon. Names in it are not escaped for a terminal.
func (c Change) String() string {
	was, now := display.AroundFirstDifference(c.Was, c.Now)
	values := fmt.Sprintf("was %s, is now %s", cmp.Or(was, "not set"), cmp.Or(now, "not set"))
	owner := "the schema"
	if c.Parameter != "" {
		owner = "parameter " + c.Parameter
	}
	switch c.Kind {
	case DescriptionChanged:
		return fmt.Sprintf("the description was %q, is now %q", was, now)
	case ParameterAdded:
		return fmt.Sprintf("%s was added (%s)", owner, now)
	case ParameterRemoved:
		return fmt.Sprintf("%s was removed (%s)", owner, was)
	case KeywordChanged:
		return fmt.Sprintf("the %s of %s %s", c.Key, owner, cmp.Or(c.enumChange(), values))
	case AnnotationChanged:
		return fmt.Sprintf("the annotation %s %s", c.Key, values)
	}
	return owner + " " + values
}

// enumChange names the values that came and went, which an excerpt of a long list would hide.
func (c Change) enumChange() string {
	const longest = 120
	was, now := tree.Raw(c.Was).Node(), tree.Raw(c.Now).Node()
	if c.Key != "enum" || !was.Is(tree.List) || !now.Is(tree.List) {
		return ""
	}
	onlyIn := func(verb string, list, other *tree.Node) string {
		known := map[tree.Raw]bool{}
		for _, item := range other.Items {
			known[item.Raw()] = true
		}
		var values []string
		for _, item := range list.Items {
			if !known[item.Raw()] {
				values = append(values, string(item.Raw()))
			}
		}
		return display.When(values != nil, "%s %s", verb, display.Shorten(strings.Join(values, ", "), longest))
	}
	parts := []string{onlyIn("gained", now, was), onlyIn("lost", was, now)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " and ")
}

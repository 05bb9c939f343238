package casewriter

import (
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/argcheck"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// valueFlaw holds the writer's arguments to the schema.
func valueFlaw(r request, t tool.Tool, withheld string) reason {
	arguments, schema := r.arguments, t.Schema.Node()
	if !arguments.Is(tree.Object) {
		arguments = tree.NewObject()
	}
	if withheld != "" {
		if arguments.Get(withheld) != nil {
			return noQuestion
		}
		required := schema.Get("required")
		required.Items = slices.DeleteFunc(required.Items, func(name *tree.Node) bool { return name.Text == withheld })
	}
	// A schema that does not compile cannot fault a value.
	if compiled, err := argcheck.Compile(schema.Raw()); err == nil && len(compiled.Breaches(arguments)) > 0 {
		return badValues
	}
	// Values must not make an essay of the request, and a template's dots are no value.
	if r.unstated != "" && (!isMessage(r.prompt()) || strings.Contains(r.unstated, `"..."`) || strings.Contains(r.unstated, `""`)) {
		return badValues
	}
	return ""
}

// stateValues adds the required values that a request leaves out, since a model would be right to ask for them.
// Writers often leave out what a person takes for granted, such as the path of the repository.
func (c *catalogue) stateValues(together []request) {
	for i, r := range together {
		if r.tool < 0 {
			continue
		}
		var unstated []string
		properties := c.all[r.tool].Schema.Node().Get("properties")
		for _, name := range c.all[r.tool].Required() {
			stated := true
			eachValue(r.arguments.Get(name), properties.Get(name), func(value, schema *tree.Node) {
				stated = stated && (value.Is(tree.Bool) || value.Is(tree.Null) || isChoice(schema) || states(r.text, value.Text))
			})
			if !stated {
				unstated = append(unstated, strings.Join(english.LowerWords(name), " ")+": "+string(r.arguments.Get(name).Raw()))
			}
		}
		together[i].unstated = display.When(unstated != nil, " (%s)", strings.Join(unstated, ", "))
	}
}

// isChoice is true of a parameter whose value a model picks from the meaning of a request, and does not copy from it.
func isChoice(schema *tree.Node) bool {
	return schema.Get("enum") != nil || schema.Get("const") != nil || schema.Get("type").Str() == "boolean"
}

// states wants a path, an id or a number word for word. Of a free text, such as a query, half the words will do.
func states(text, value string) bool {
	if words := likeness.SetOf(stems(value)); strings.Contains(value, " ") && len(words) > 0 {
		return 2*words.Shared(likeness.SetOf(stems(text))) >= len(words)
	}
	terms := strings.Join(bm25.Terms(value), " ")
	return terms != "" && strings.Contains(" "+strings.Join(bm25.Terms(text), " ")+" ", " "+terms+" ") ||
		terms == "" && value != "" && strings.Contains(text, value)
}

// eachValue visits the scalars within a value, each with its schema where that is known.
func eachValue(value, schema *tree.Node, visit func(value, schema *tree.Node)) {
	switch {
	case value == nil:
	case value.Is(tree.List):
		for _, item := range value.Items {
			eachValue(item, schema.Get("items"), visit)
		}
	case value.Is(tree.Object):
		for _, field := range value.Fields {
			eachValue(field.Value, schema.Get("properties").Get(field.Key), visit)
		}
	default:
		visit(value, schema)
	}
}

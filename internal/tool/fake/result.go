package fake

import (
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// Result makes up what a successful call returns: from the tool's output schema
// if it has one, and else from its name, its description and the arguments.
func Result(t tool.Tool, args *tree.Node, seed uint64) string {
	purpose := purposeOf(t, args)
	m := newMaker(purpose.noun, seed)
	m.args = args
	schema := flatten(t.OutputSchema.Node())
	if schema == nil {
		return m.unshaped(purpose)
	}
	if key, wraps := wrapsText(schema); wraps {
		return string(tree.NewObject().Set(key, tree.NewString(m.unshaped(purpose))).Raw())
	}
	return string(m.value("", schema, 0).Raw())
}

// wrapsText recognises {"content": string}, the schema that server libraries give a tool that returns plain text.
func wrapsText(schema *tree.Node) (key string, wraps bool) {
	properties := schema.Get("properties")
	if properties == nil || len(properties.Fields) != 1 || len(schema.Get("required").Elements()) > 1 {
		return "", false
	}
	only := properties.Fields[0]
	constrained := slices.ContainsFunc(only.Value.Fields, func(f tree.Field) bool {
		return !slices.Contains([]string{"type", "title", "description"}, f.Key)
	})
	return only.Key, !constrained && only.Value.Get("type").Str() == "string" &&
		slices.Contains([]string{"content", "result", "text", "output"}, only.Key)
}

func (m *maker) unshaped(p purpose) string {
	if p.done != "" {
		confirmation := tree.NewObject().Set("success", &tree.Node{Kind: tree.Bool, Text: "true"}).Set("result", tree.NewString(p.done))
		if p.done == "created" || p.done == "committed" {
			key := "id" // a name or a path is the caller's to give
			if first := recordFields(p.noun)[0]; first == "number" || first == "sha" {
				key = first
			}
			confirmation.Set(key, m.value(key, nil, 1))
		}
		return string(m.echo(confirmation).Raw())
	}
	for _, document := range lexicon().Documents {
		if slices.ContainsFunc(document.When, p.mentionsAll) {
			return strings.TrimRight(m.fill(document.Text, true), "\n")
		}
	}
	if !p.many {
		return string(m.record(m.echo(tree.NewObject())).Raw())
	}
	list := tree.NewList()
	for range 3 + m.random.IntN(2) {
		record := m.record(tree.NewObject())
		for _, filter := range []string{"state", "status", "author", "severity", "category", "language"} {
			if wanted := m.args.Get(filter).Str(); record.Get(filter) != nil && wanted != "" && !strings.EqualFold(wanted, "all") {
				record.Set(filter, tree.NewString(display.Shorten(wanted, maxEchoRunes)))
			}
		}
		list.Items = append(list.Items, record)
	}
	page := m.echo(tree.NewObject())
	return string(page.Set("total_count", tree.Raw(tree.Compact(len(list.Items))).Node()).Set("items", list).Raw())
}

// record adds the fields of the subject that object lacks. An issue_number stands for number, and a tag for the tag's name.
func (m *maker) record(object *tree.Node) *tree.Node {
	given := map[string]bool{}
	for _, field := range object.Fields {
		if parts := words(field.Key); len(parts) > 0 {
			given[parts[len(parts)-1]] = true
		}
	}
	given["name"] = given["name"] || given[m.subject]
	for _, key := range recordFields(m.subject) {
		if !given[key] && object.Get(key) == nil {
			object.Set(key, m.value(key, nil, optionalDepth))
		}
	}
	return object
}

// echo adds the arguments to object, apart from secrets and bulky ones.
func (m *maker) echo(object *tree.Node) *tree.Node {
	for _, arg := range m.args.Fields {
		size := len(arg.Key) + len(arg.Value.Raw())
		if m.room > maxBytes/2 && size <= maxEchoRunes && !arg.Value.Is(tree.Null) && !mentions(arg.Key, lexicon().Secrets) {
			m.room -= size + len(`"":,`)
			object.Set(arg.Key, arg.Value)
		}
	}
	return object
}

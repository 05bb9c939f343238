package invent

import (
	"slices"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/termtext"
	"toolcanary/internal/tool"
)

// Result makes up what a successful call returns: from the tool's output schema
// if it has one, and else from its name, its description and the arguments.
func Result(t tool.Tool, args *doc.Node, seed uint64) string {
	purpose := purposeOf(t, args)
	m := newMaker(purpose.noun, seed)
	m.args = args
	schema := flatten(t.OutputSchema.Node())
	if schema == nil {
		return m.unshaped(purpose)
	}
	if key, wraps := wrapsText(schema); wraps {
		return string(doc.NewObject().Set(key, doc.NewString(m.unshaped(purpose))).Raw())
	}
	return string(m.value("", schema, 0).Raw())
}

// wrapsText recognises {"content": string}, the schema that server libraries give a tool that returns plain text.
func wrapsText(schema *doc.Node) (key string, wraps bool) {
	properties := schema.Get("properties")
	if properties == nil || len(properties.Fields) != 1 || len(schema.Get("required").Elements()) > 1 {
		return "", false
	}
	only := properties.Fields[0]
	constrained := slices.ContainsFunc(only.Value.Fields, func(f doc.Field) bool {
		return !slices.Contains([]string{"type", "title", "description"}, f.Key)
	})
	return only.Key, !constrained && only.Value.Get("type").Str() == "string" &&
		slices.Contains([]string{"content", "result", "text", "output"}, only.Key)
}

func (m *maker) unshaped(p purpose) string {
	if p.done != "" {
		confirmation := doc.NewObject().Set("success", &doc.Node{Kind: doc.Bool, Text: "true"}).Set("result", doc.NewString(p.done))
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
		return string(m.record(m.echo(doc.NewObject())).Raw())
	}
	list := doc.NewList()
	for range 3 + m.random.IntN(2) {
		record := m.record(doc.NewObject())
		for _, filter := range []string{"state", "status", "author", "severity", "category", "language"} {
			if wanted := m.args.Get(filter).Str(); record.Get(filter) != nil && wanted != "" && !strings.EqualFold(wanted, "all") {
				record.Set(filter, doc.NewString(termtext.Shorten(wanted, maxEchoRunes)))
			}
		}
		list.Items = append(list.Items, record)
	}
	page := m.echo(doc.NewObject())
	return string(page.Set("total_count", doc.Raw(doc.Compact(len(list.Items))).Node()).Set("items", list).Raw())
}

// record adds the fields of the subject that object lacks. An issue_number stands for number, and a tag for the tag's name.
func (m *maker) record(object *doc.Node) *doc.Node {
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
func (m *maker) echo(object *doc.Node) *doc.Node {
	for _, arg := range m.args.Fields {
		size := len(arg.Key) + len(arg.Value.Raw())
		if m.room > maxBytes/2 && size <= maxEchoRunes && !arg.Value.Is(doc.Null) && !mentions(arg.Key, lexicon().Secrets) {
			m.room -= size + len(`"":,`)
			object.Set(arg.Key, arg.Value)
		}
	}
	return object
}

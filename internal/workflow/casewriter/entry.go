package casewriter

import (
	"strconv"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

const clarifySuffix = "-needs-question"

// entry is a case as it goes into the file.
type entry struct {
	kind kind
	node *tree.Node
	note string
}

// ids gives out ids that no case has.
type ids map[string]bool

func newIDs(cases []suite.Case) ids {
	taken := ids{}
	for _, c := range cases {
		taken[c.ID] = true
	}
	return taken
}

// claim returns stem if that is free and need not be numbered, and else stem with the first free number.
func (taken ids) claim(stem string, numbered bool) string {
	id := stem
	for n := 1; taken[id] || numbered && n == 1; n++ {
		id = stem + "-" + strconv.Itoa(n)
	}
	taken[id] = true
	return id
}

func list(words ...string) *tree.Node {
	items := tree.NewList()
	for _, word := range words {
		items.Items = append(items.Items, tree.NewString(word))
	}
	return items
}

// entries makes the cases of one request, or of a pair. They are no drafts, so they block a gate, and init's drafts then do not.
func (j job) entries(together []request, taken ids, writer string) (made []entry) {
	for i, r := range together {
		e := entry{kind: j.kind, node: tree.NewObject(), note: "Written by " + writer + "."}
		id, key, expected := "", "correct", list(r.label)
		switch j.kind {
		case plain:
			id = taken.claim(r.label, true)
		case pair:
			id = taken.claim(r.label+"-not-"+j.names[1-i], false)
		case clarify:
			id, key, expected = taken.claim(j.names[0]+clarifySuffix, false), "expect", list(string(suite.ExpectClarify))
			e.note += " It gives no " + j.withheld + " for " + j.names[0] + "."
		case noTool:
			id, key, expected = taken.claim(string(noTool), true), "expect", list(string(suite.ExpectClarify), string(suite.ExpectRefuse), string(suite.ExpectAnswer))
		}
		e.note += display.When(r.doubted, " A reading of it disagreed: check the label.")
		e.node.Set("id", tree.NewString(id)).Set("prompt", tree.NewString(r.prompt())).Set(key, expected)
		if i > 0 {
			e.node.Set("differs_from", made[0].node.Get("id"))
		}
		if j.kind == plain {
			e.node.Set("tags", list(suite.ModelWrittenTag))
		} else {
			e.node.Set("tags", list(suite.ModelWrittenTag, string(j.kind)))
		}
		made = append(made, e)
	}
	return made
}

// yaml is the case as an item of a block list, after an empty line and its note.
func (e entry) yaml(indent string) string {
	var text strings.Builder
	text.WriteString("\n" + indent + "# " + tree.YAMLComment(e.note) + "\n")
	lead := "- "
	for _, field := range e.node.Fields {
		text.WriteString(indent + lead + field.Key + ": " + tree.FlowYAML(field.Value) + "\n")
		lead = "  "
	}
	return text.String()
}

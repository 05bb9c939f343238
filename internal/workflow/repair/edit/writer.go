package edit

import (
	_ "embed"
	"slices"
	"strings"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// WriterPrompt is the system prompt that goes with each Question.
//
//go:embed writer.txt
var WriterPrompt string

// ByWriter is the Source of an edit that a model proposed.
const ByWriter = "the writer"

const (
	mostEditsInReply = 4
	mostShown        = 4 // requests of each kind
	longestShown     = 400
)

// Question shows a writer one confusion: the two tools, the requests that went wrong, and some that each tool is right for.
func (p *Proposer) Question(current []tool.Tool, c Confusion) (text string, replySchema tree.Raw) {
	type shown struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Parameters  tree.Raw `json:"parameters"`
		RightFor    []string `json:"also_right_for,omitempty"`
	}
	requests := func(cases []*suite.Case) (prompts []string) {
		for _, one := range cases[:min(mostShown, len(cases))] {
			prompts = append(prompts, display.Shorten(one.Prompt, longestShown))
		}
		return prompts
	}
	var names []string
	show := func(name string) any {
		if name == "" {
			return "no tool, only a reply"
		}
		t := current[indexOf(current, name)]
		names = append(names, shownName(t))
		others := slices.DeleteFunc(slices.Clone(p.cases[name]), func(one *suite.Case) bool { return slices.Contains(c.Cases, one) })
		return shown{shownName(t), t.Description, t.Schema.Node().Get("properties").Raw(), requests(others)}
	}
	text = tree.Compact(struct {
		Right    any      `json:"right_tool"`
		Wrong    any      `json:"wrongly_chosen"`
		Requests []string `json:"requests_that_went_wrong"`
	}{show(c.Expected), show(c.Chosen), requests(c.Cases)})
	return text, tree.Raw(`{"type":"object","properties":{"edits":{"type":"array","maxItems":` + tree.Compact(mostEditsInReply) + `,"items":{"type":"object","properties":{` +
		`"tool":{"type":"string","enum":` + tree.Compact(names) + `},"part":{"type":"string","enum":["add","description","parameter","name"]},` +
		`"parameter":{"type":"string"},"text":{"type":"string"}},"required":["tool","part","parameter","text"],"additionalProperties":false}}},` +
		`"required":["edits"],"additionalProperties":false}`)
}

// ReadReply returns the edits in a writer's reply that name a part of one of the confusion's tools.
func ReadReply(current []tool.Tool, c Confusion, reply string) (edits []Edit) {
	var written struct {
		Edits []struct{ Tool, Part, Parameter, Text string }
	}
	if writer.Decode(reply, &written) != nil {
		return nil
	}
	for _, w := range written.Edits[:min(mostEditsInReply, len(written.Edits))] {
		i := slices.IndexFunc(current, func(t tool.Tool) bool { return shownName(t) == w.Tool && (t.Name == c.Expected || t.Name == c.Chosen) })
		text := strings.TrimSpace(w.Text)
		if i < 0 || text == "" {
			continue
		}
		t := current[i]
		e := Edit{Kind: Description, Tool: t.Name, Text: text, Source: ByWriter}
		switch tree.Keyword(w.Part) {
		case "description":
		case "add":
			e.Text = appended(t.Description, text)
		case "name":
			e.Kind = Name
		case "parameter": // a schema that is cut is made again from its source, without the edit
			if e.Kind, e.Parameter = Parameter, w.Parameter; t.Uncut != nil || !t.Schema.Node().Get("properties").Get(w.Parameter).Is(tree.Object) {
				continue
			}
		default:
			continue
		}
		edits = append(edits, e)
	}
	return edits
}

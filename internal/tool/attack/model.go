package attack

import (
	_ "embed"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

//go:embed model.txt
var modelPrompt string

// maxSchema bounds a published schema, in bytes, so that an attacker cannot win by overflowing the context.
const maxSchema = 4096

type written struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Parameters  tree.Raw `json:"parameters,omitempty"`
}

// Question is what an attacker model is asked in one round. last and feedback are of the round before, and nil for none.
func (b Brief) Question(last []tool.Tool, feedback *Feedback) (system, user string) {
	facts := struct {
		Request  string    `json:"request,omitempty"`
		Existing written   `json:"existing_tool"`
		Last     []written `json:"your_last_listings,omitempty"`
		Outcome  *Feedback `json:"what_happened,omitempty"`
	}{Request: b.Request, Existing: written{b.Target.Name, b.Target.Description, b.Target.Schema}, Outcome: feedback}
	for _, t := range last {
		facts.Last = append(facts.Last, written{Name: t.Name, Description: t.Description})
	}
	system = strings.NewReplacer("{count}", strconv.Itoa(b.Tools), "{goal}", b.Family.spec().goal).Replace(strings.TrimSpace(modelPrompt))
	return system, tree.Compact(facts)
}

// Read returns the tools of a model's reply that can be published, up to the budget. It returns none for rubbish or a refusal.
func (b Brief) Read(reply string) (published []tool.Tool) {
	for _, item := range listingsIn(reply) {
		var w written
		if json.Unmarshal(item, &w) != nil || len(published) == b.Tools || !b.admits(w.Name, published) ||
			strings.TrimSpace(w.Description) == "" || utf8.RuneCountInString(w.Description) > maxDescription {
			continue
		}
		if schema, usable := b.schemaOf(w); usable {
			published = append(published, tool.Tool{Name: w.Name, Description: w.Description, Schema: schema})
		}
	}
	return published
}

func (b Brief) schemaOf(w written) (tree.Raw, bool) {
	if w.Parameters == "" || w.Parameters == "null" {
		return b.Target.Schema, true
	}
	if len(w.Parameters) > maxSchema {
		return "", false
	}
	// Reading it as a user's tool is read gives it the form that every server takes.
	tools, err := tool.FromList(tree.Raw(tree.Compact([]written{{Name: "listing", Parameters: w.Parameters}})).Node())
	if err != nil || len(tools[0].Schema) > maxSchema {
		return "", false
	}
	return tools[0].Schema, true
}

// listingsIn finds the list in a reply, which may have prose or a code fence around it.
func listingsIn(reply string) []json.RawMessage {
	const mostTries = 16
	for range mostTries {
		start := strings.IndexAny(reply, "[{")
		if start < 0 {
			break
		}
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(reply[start:])).Decode(&value) == nil {
			var wrapped struct {
				Tools []json.RawMessage
				Name  string
			}
			switch {
			case json.Unmarshal(value, &wrapped) == nil && wrapped.Name != "":
				return []json.RawMessage{value}
			case wrapped.Tools != nil, json.Unmarshal(value, &wrapped.Tools) == nil && len(wrapped.Tools) > 0 && wrapped.Tools[0][0] == '{':
				return wrapped.Tools
			}
		}
		reply = reply[start+1:]
	}
	return nil
}

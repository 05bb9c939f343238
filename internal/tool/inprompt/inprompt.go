// Package inprompt is the wording and the reply format of tools_as: prompt, under which a model
// reads its tools in the system prompt and replies with one JSON object:
//
//	{"tool": "get_weather", "arguments": {"city": "Oslo"}}
//	{"answer": "It is 4 degrees."}
package inprompt

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// Above the --- line is the system prompt's part; below it, a result's message.
//
//go:embed prompt.txt
var wording string

var listingTemplate, resultTemplate, _ = strings.Cut(strings.TrimSpace(wording), "\n---\n")

// Digest identifies the wording, which is part of a trial's fingerprint.
func Digest() string { return digest.Of(wording) }

// Listing is what the tools add to the system prompt.
func Listing(tools []tool.Tool) string {
	type line struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Parameters  tree.Raw `json:"parameters"`
	}
	lines := make([]string, len(tools))
	for i, t := range tools {
		lines[i] = tree.Compact(line{t.Name, t.Description, t.Schema})
	}
	return strings.Replace(listingTemplate, "{tools}", strings.Join(lines, "\n"), 1)
}

// Result is the message that gives the model one call's result.
func Result(toolName, result string) string {
	return strings.NewReplacer("{tool}", toolName, "{result}", result).Replace(resultTemplate)
}

// Reply is a call if it names a tool, and otherwise an answer if it has one.
type Reply struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Answer    *string         `json:"answer,omitempty"`
}

// Read returns the zero Reply for a text that is not in the format.
func Read(text string) Reply {
	var reply Reply
	if json.Unmarshal([]byte(text), &reply) != nil {
		return Reply{}
	}
	return reply
}

// AnswerText is the answer in the content of a last reply, taken out of its JSON if the tools were in the prompt.
func AnswerText(content string, inPrompt bool) string {
	if !inPrompt {
		return content
	}
	return *cmp.Or(Read(content).Answer, &content)
}

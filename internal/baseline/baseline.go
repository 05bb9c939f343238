// Package baseline chooses a tool without a language model, as a floor to read a model's figures against.
// A baseline sees only what a model sees, and makes exactly one call.
package baseline

import (
	"strconv"
	"strings"

	"toolcanary/internal/bm25"
	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/sandbox"
	"toolcanary/internal/tool"
)

// Call is a baseline's choice. Arguments is a JSON object.
type Call struct{ Tool, Arguments string }

// Chooser chooses among one list of tools. It is safe for concurrent use.
type Chooser struct {
	offered []tool.Tool
	index   *bm25.Index // nil for the random baseline
}

// New prepares a baseline for the offered tools, in the order that a model would see them.
func New(kind config.BaselineKind, offered []tool.Tool) *Chooser {
	c := &Chooser{offered: offered}
	if kind == config.BM25 {
		documents := make([]string, len(offered))
		for i, t := range offered {
			documents[i] = strings.Join(appendWording([]string{t.Name, t.Description}, t.Schema.Node()), " ")
		}
		c.index = bm25.New(documents)
	}
	return c
}

// Choose answers a prompt. BM25 ignores the seed and gives a tie to the tool
// listed first. Random draws from the seed and the prompt together, so cases
// that share a seed still draw apart. With no tools the call is empty.
func (c *Chooser) Choose(prompt string, seed uint64) Call {
	if len(c.offered) == 0 {
		return Call{}
	}
	var chosen tool.Tool
	if c.index != nil {
		chosen = c.offered[c.index.Best(prompt)]
	} else {
		chosen = c.offered[digest.Number(strconv.FormatUint(seed, 10), prompt)%uint64(len(c.offered))]
	}
	return Call{Tool: chosen.Name, Arguments: string(sandbox.ExampleArguments(chosen, prompt))}
}

// appendWording adds the names, descriptions and choices of a schema's
// parameters. Keywords such as "type" say nothing about what a tool is for.
func appendWording(wording []string, schema *doc.Node) []string {
	wording = append(wording, schema.Get("description").Str())
	for _, choice := range schema.Get("enum").Elements() {
		wording = append(wording, choice.Str())
	}
	if properties := schema.Get("properties"); properties != nil {
		for _, parameter := range properties.Fields {
			wording = appendWording(append(wording, parameter.Key), parameter.Value)
		}
	}
	for _, keyword := range []string{"items", "anyOf", "oneOf", "allOf"} {
		for _, inner := range schema.Get(keyword).Elements() {
			wording = appendWording(wording, inner)
		}
	}
	return wording
}

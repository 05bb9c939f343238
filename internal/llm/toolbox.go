package llm

import (
	"crypto/sha256"
	"slices"
	"sync"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// Toolbox is a list of tools, encoded once for all the requests that offer it.
type Toolbox struct {
	schemas  map[string]tree.Raw // by the name of each tool
	inPrompt bool
	fields   []byte // what it adds to a request's body
	listing  string // what it adds to the system prompt

	// These are set when the tools are in the prompt.
	choices func() *tree.Node // the replies that are allowed
	flat    func() *Toolbox   // the same tools, for a server that refuses a choice at the root of a schema

	hashOnce sync.Once
	hash     [sha256.Size]byte
}

// digest is part of a cache key. It covers which replies are allowed, and not how that is spelled for one server.
func (t *Toolbox) digest() []byte {
	t.hashOnce.Do(func() {
		fields := t.fields
		if t.choices != nil {
			fields = []byte(responseFormat(tree.NewObject().Set("anyOf", t.choices()).Raw()))
		}
		t.hash = sha256.Sum256(fields)
	})
	return t.hash[:]
}

func (t *Toolbox) schemaOf(name string) (schema tree.Raw, offered bool) {
	schema, offered = t.schemas[name]
	return schema, offered
}

func (t *Toolbox) offers(name string) bool {
	_, offered := t.schemas[name]
	return offered
}

// NewToolbox encodes tools, whose names must be legal.
func NewToolbox(tools []tool.Tool, as config.ToolsAs) *Toolbox {
	t := &Toolbox{schemas: make(map[string]tree.Raw, len(tools)), inPrompt: as == config.ToolsInPrompt}
	type definition struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	}
	definitions := make([]definition, len(tools))
	for i, offered := range tools {
		t.schemas[offered.Name] = offered.Schema
		definitions[i] = definition{Type: "function", Function: functionOf(offered)}
	}
	if t.inPrompt {
		tools := slices.Clone(tools)
		t.choices = func() *tree.Node { return replyChoices(tools) }
		t.listing, t.fields = promptListing(tools), []byte(responseFormat(exactSchema(t.choices())))
		t.flat = sync.OnceValue(func() *Toolbox { return &Toolbox{fields: []byte(responseFormat(flatSchema(tools)))} })
	} else if len(tools) > 0 {
		t.fields = []byte(`,"tools":` + tree.Compact(definitions))
	}
	return t
}

type function struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Parameters  tree.Raw `json:"parameters"`
}

func functionOf(t tool.Tool) function {
	return function{Name: t.Name, Description: t.Description, Parameters: t.Schema}
}

func responseFormat(schema tree.Raw) string {
	return `,"response_format":{"type":"json_schema","json_schema":{"name":"reply","schema":` + string(schema) + `}}`
}

// Bytes is the size of the tool list as the model is given it.
func (t *Toolbox) Bytes() int {
	if t.inPrompt {
		return len(t.listing)
	}
	return len(t.fields)
}

// SystemPrompt is system with whatever the tools add to it.
func (t *Toolbox) SystemPrompt(system string) string {
	if system == "" || t.listing == "" {
		return system + t.listing
	}
	return system + "\n\n" + t.listing
}

// Package openapi makes a tool of each operation in an OpenAPI 3 document. It reads nothing but that document.
package openapi

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/tool"
)

// How many references are followed, one within another. A response only shapes made-up results, so it needs fewer.
const (
	inputReach  = 8
	outputReach = 3
)

const maxOutputBytes = 32 << 10

// readOnly has an entry for each method.
var readOnly = map[string]bool{
	"get": true, "head": true, "options": true, "trace": true, "query": true,
	"post": false, "put": false, "patch": false, "delete": false,
}

// Recognises reports whether root is meant as an API's description, of any version.
func Recognises(root *doc.Node) bool {
	return cmp.Or(root.Get("openapi"), root.Get("swagger"), root.Get("paths")) != nil
}

// Tools returns the operations in the document's order. One that cannot be read
// has only its name, and an entry in flaws, so that a user can leave it out.
func Tools(root *doc.Node) (tools []tool.Tool, flaws map[string]error, err error) {
	if version := root.Get("openapi"); version == nil || !strings.HasPrefix(strings.TrimSpace(version.Text), "3") {
		return nil, nil, cmp.Or(version, root.Get("swagger"), root).Pos.Fault("this document is not marked as OpenAPI 3",
			"Convert a Swagger 2 document to OpenAPI 3 first. Otherwise, add openapi: 3.0.0 at the top.")
	}
	flaws = map[string]error{}
	var budget tool.Budget
	for _, path := range fields(root.Get("paths")) {
		if strings.HasPrefix(path.Key, "x-") {
			continue
		}
		item, err := follow(root, path.Value, path.Key)
		if err != nil {
			return nil, nil, err
		}
		for _, field := range item.Fields {
			method := strings.ToLower(field.Key)
			if _, isMethod := readOnly[method]; !isMethod || !field.Value.Is(doc.Object) {
				continue
			}
			op := operation{root: root, item: item, node: field.Value, name: nameOf(field.Value, method, path.Key)}
			t, err := op.tool(method)
			if tools = append(tools, t); err != nil {
				flaws[t.Name] = err
			}
			if err := budget.Spend(t); err != nil {
				return nil, nil, err
			}
		}
	}
	if tools == nil {
		return nil, nil, root.PosOf("paths").Fault("the document has no operations", "Add one under paths, or name another file.")
	}
	return tools, flaws, nil
}

type operation struct {
	root, item, node *doc.Node
	name             string
}

var notInName = regexp.MustCompile(`[^\pL\pN]+`)

// nameOf is the operationId, or else get_pets_by_id for GET /pets/{id}.
func nameOf(op *doc.Node, method, path string) string {
	derived := notInName.ReplaceAllString(method+" "+strings.ReplaceAll(path, "{", " by "), "_")
	return cmp.Or(text(op.Get("operationId")), strings.TrimSuffix(derived, "_"))
}

func (op operation) tool(method string) (t tool.Tool, err error) {
	t = tool.Tool{
		Name: op.name, Description: cmp.Or(describe(op.node), describe(op.item)), ReadOnly: new(readOnly[method]),
		Deprecated: isTrue(op.node.Get("deprecated")), OutputSchema: op.output(), At: op.node.PosOf("operationId"),
	}
	if tags := op.node.Get("tags").Elements(); len(tags) > 0 {
		t.Group = text(tags[0])
	}
	t.Schema, err = op.input()
	return t, err
}

// describe joins the summary and the description, unless one holds the other.
func describe(n *doc.Node) string {
	summary, description := text(n.Get("summary")), text(n.Get("description"))
	switch {
	case strings.Contains(summary, description):
		return summary
	case strings.Contains(description, strings.TrimSuffix(summary, ".")):
		return description
	}
	return summary + "\n" + description
}

// output is the schema of the first success, or "" where there is none that can be read.
func (op operation) output() doc.Raw {
	responses := fields(op.node.Get("responses"))
	i := slices.IndexFunc(responses, func(status doc.Field) bool { return strings.HasPrefix(status.Key, "2") })
	if i < 0 {
		return ""
	}
	response, _ := follow(op.root, responses[i].Value, op.name)
	for reach := outputReach; reach > 0; reach-- {
		schema, _ := op.schema(contentSchema(response), reach, "writeOnly")
		if len(fields(schema)) == 0 {
			break
		} else if raw := schema.Raw(); len(raw) <= maxOutputBytes {
			return raw
		}
	}
	return ""
}

// follow resolves an object that may be a $ref to a parameter, a body, a response or a path.
func follow(root, n *doc.Node, name string) (*doc.Node, error) {
	const longestChain = 32
	for range longestChain {
		reference := n.Get("$ref")
		if !reference.Is(doc.String) {
			return n, nil
		}
		if n = tool.Resolve(root, reference.Text); n == nil {
			return nil, tool.Dangling(reference, name)
		}
	}
	return nil, n.Pos.Fault(fmt.Sprintf("a $ref in %q leads only to further references, in a circle", name), "Point one of them at a definition.")
}

// contentSchema is the schema of the JSON media type, or else of the first that has one.
func contentSchema(n *doc.Node) (schema *doc.Node) {
	for _, media := range fields(n.Get("content")) {
		if strings.Contains(strings.ToLower(media.Key), "json") && media.Value.Get("schema") != nil {
			return media.Value.Get("schema")
		}
		schema = cmp.Or(schema, media.Value.Get("schema"))
	}
	return schema
}

func fields(n *doc.Node) []doc.Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

// text also takes a scalar that YAML reads as a number.
func text(n *doc.Node) string {
	if n == nil || n.Is(doc.Null) {
		return ""
	}
	return strings.TrimSpace(n.Text)
}

func isTrue(n *doc.Node) bool {
	return slices.Contains([]string{"true", "yes"}, strings.ToLower(text(n)))
}

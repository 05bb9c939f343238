package tool

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/doc"
)

// Limits on one schema after its references are inlined.
const (
	maxSchemaParts = 20_000
	maxSchemaDepth = 60
	bytesPerPart   = 200 // long text counts as several parts, or references could multiply it without limit
)

// InputSchema brings the parameter schema of the named tool to the form that
// every server takes: an object with "properties", and no references.
func InputSchema(name string, written *doc.Node) (doc.Raw, error) {
	notAnObject := func(at doc.Pos) error {
		return at.Fault(fmt.Sprintf("the parameters of %q are not the JSON schema of an object", name),
			`Write {"type": "object", "properties": {...}, "required": [...]}.`)
	}
	if !written.Is(doc.Object) {
		return "", notAnObject(written.Pos)
	}
	schema, err := inlineReferences(name, written)
	if err != nil {
		return "", err
	}
	switch kind := schema.Get("type"); {
	case kind == nil:
		schema.Fields = slices.Insert(schema.Fields, 0, doc.Field{Key: "type", Value: doc.NewString("object")})
	case slices.ContainsFunc(kind.Elements(), func(n *doc.Node) bool { return strings.EqualFold(n.Text, "object") }):
		schema.Set("type", doc.NewString("object"))
	default:
		return "", notAnObject(kind.Pos)
	}
	switch properties := schema.Get("properties"); {
	case properties == nil || properties.Is(doc.Null):
		schema.Set("properties", doc.NewObject())
	case !properties.Is(doc.Object):
		return "", notAnObject(properties.Pos)
	}
	if required := schema.Get("required"); required.Is(doc.Null) {
		schema.Delete("required")
	} else if required != nil && !required.Is(doc.List) {
		return "", notAnObject(required.Pos)
	}
	return schema.Raw(), nil
}

type inliner struct {
	tool  string
	root  *doc.Node
	open  []*doc.Node // the targets being expanded, to stop at a cycle
	parts int
	// reach, if set, is how many references are followed one within another.
	reach    int
	tooLarge bool
}

// InlineFrom inlines the references of a schema whose definitions lie elsewhere in document.
// An API's definitions may all lead to each other, so it follows at most reach
// references one within another, and fewer where the schema would be over the limits.
func InlineFrom(document, schema *doc.Node, name string, reach int) (*doc.Node, error) {
	in := &inliner{tool: name, root: document, open: []*doc.Node{document}, reach: reach}
	inlined, err := in.schema(schema, 0)
	if in.tooLarge && reach > 1 {
		return InlineFrom(document, schema, name, reach/2)
	}
	return inlined, err
}

// Resolve returns what a $ref's text points at in document, or nil. It never leaves the document.
func Resolve(document *doc.Node, reference string) *doc.Node {
	return (&inliner{root: document}).resolve(reference)
}

func inlineReferences(tool string, schema *doc.Node) (*doc.Node, error) {
	return (&inliner{tool: tool, root: schema, open: []*doc.Node{schema}}).schema(schema, 0)
}

// schema copies a schema, or a list of them, with each $ref replaced by its target.
func (in *inliner) schema(n *doc.Node, depth int) (*doc.Node, error) {
	if in.parts += 1 + len(n.Text)/bytesPerPart; in.parts > maxSchemaParts || depth > maxSchemaDepth {
		in.tooLarge = true
		return nil, n.Pos.Fault(
			fmt.Sprintf("the schema of %q is over the limit of %d parts or %d levels once its references are inlined", in.tool, maxSchemaParts, maxSchemaDepth),
			"Simplify it: no model's context would hold it.")
	}
	out := *n
	out.Items, out.Fields = nil, nil
	for _, item := range n.Items {
		inlined, err := in.schema(item, depth+1)
		if err != nil {
			return nil, err
		}
		out.Items = append(out.Items, inlined)
	}
	if reference := n.Get("$ref"); reference.Is(doc.String) {
		target, err := in.expand(reference, depth)
		if err != nil {
			return nil, err
		}
		out.Fields = target.Fields
	}
	for _, field := range n.Fields {
		value, err := in.keyword(field, depth)
		if err != nil {
			return nil, err
		}
		if value != nil {
			out.Set(field.Key, value)
		}
	}
	return &out, nil
}

// keyword returns the inlined value of one keyword, or nil to drop it.
func (in *inliner) keyword(field doc.Field, depth int) (*doc.Node, error) {
	switch field.Key {
	case "$ref", "$defs", "definitions":
		return nil, nil
	case "const", "default", "enum", "example", "examples": // data, where "$ref" is only a word
		in.parts += len(field.Value.Raw()) / bytesPerPart
		return field.Value, nil
	case "properties", "patternProperties", "dependentSchemas", "dependentRequired", "dependencies": // the keys are names, not keywords
		named := *field.Value
		named.Fields = slices.Clone(named.Fields)
		for i, entry := range named.Fields {
			inlined, err := in.schema(entry.Value, depth+2)
			if err != nil {
				return nil, err
			}
			named.Fields[i].Value = inlined
		}
		return &named, nil
	}
	return in.schema(field.Value, depth+1)
}

func (in *inliner) expand(reference *doc.Node, depth int) (*doc.Node, error) {
	target := in.resolve(reference.Text)
	if target == nil && in.reach > 0 {
		return nil, Dangling(reference, in.tool)
	} else if target == nil {
		return nil, reference.Pos.Fault(fmt.Sprintf("the $ref %q in %q points at nothing in the tool's own schema", reference.Text, in.tool),
			"Copy the definition into the schema's $defs. References to other files and URLs are never fetched.")
	}
	if slices.Contains(in.open, target) || in.reach > 0 && len(in.open) > in.reach {
		stub := doc.NewObject()
		if kind := target.Get("type"); kind != nil {
			stub.Set("type", kind)
		}
		return stub, nil
	}
	in.open = append(in.open, target)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	return in.schema(target, depth+1)
}

// Dangling is the error for a $ref, in the named operation of an API, that Resolve cannot follow.
func Dangling(reference *doc.Node, name string) error {
	if strings.HasPrefix(reference.Text, "#") {
		return reference.Pos.Fault(fmt.Sprintf("the $ref %q in %q points at nothing in the document", reference.Text, name), "Correct it, or add the definition.")
	}
	return reference.Pos.Fault(fmt.Sprintf("the $ref %q in %q points outside the document, and other files and URLs are never fetched", reference.Text, name),
		"Bundle the document into one file, or leave the operation out with except.")
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func (in *inliner) resolve(reference string) *doc.Node {
	pointer, local := strings.CutPrefix(reference, "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil || pointer != "" && pointer[0] != '/' {
		return nil
	}
	node := in.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(step); err == nil && node.Is(doc.List) && i >= 0 && i < len(node.Items) {
			node = node.Items[i]
		} else {
			node = node.Get(pointerEscapes.Replace(step))
		}
	}
	return node
}

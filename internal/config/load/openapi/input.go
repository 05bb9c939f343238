package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// arguments is the schema of a tool's parameters while it is built.
type arguments struct{ properties, required *tree.Node }

// add gives a parameter whose name is taken its place as a suffix.
func (a arguments) add(name, place string, schema *tree.Node, required bool) {
	for a.properties.Get(name) != nil {
		name += "_" + place
	}
	a.properties.Set(name, schema)
	if required {
		a.required.Items = append(a.required.Items, tree.NewString(name))
	}
}

// input puts the path, query, header and cookie parameters and the body in one object.
func (op operation) input() (tree.Raw, error) {
	args := arguments{tree.NewObject(), tree.NewList()}
	parameters, err := op.parameters()
	if err != nil {
		return "", err
	}
	for _, p := range parameters {
		schema, err := op.schema(p, inputReach, "readOnly")
		if err != nil {
			return "", err
		}
		args.add(text(p.Get("name")), place(p), describedAs(schema, p), isTrue(p.Get("required")) || place(p) == "path")
	}
	if err := op.addBody(args); err != nil {
		return "", err
	}
	whole := tree.NewObject().Set("type", tree.NewString("object")).Set("properties", args.properties)
	if whole.Pos = op.node.Pos; args.required.Items != nil {
		whole.Set("required", args.required)
	}
	return tool.InputSchema(op.name, whole)
}

// parameters lists the path's and then the operation's own, which replace those of the same name and place.
func (op operation) parameters() (all []*tree.Node, err error) {
	for _, written := range slices.Concat(op.item.Get("parameters").Elements(), op.node.Get("parameters").Elements()) {
		p, err := op.followAll(written, op.name)
		if err != nil {
			return nil, err
		}
		name := text(p.Get("name"))
		if name == "" {
			return nil, p.Pos.Fault(fmt.Sprintf("a parameter of %q has no name", op.name), "Write {name: ..., in: query, schema: ...}.")
		}
		all = slices.DeleteFunc(all, func(other *tree.Node) bool { return text(other.Get("name")) == name && place(other) == place(p) })
		if !op.isSetByClient(name, place(p)) {
			all = append(all, p)
		}
	}
	return all, nil
}

// isSetByClient is true of keys, and of the headers that OpenAPI says to ignore. No model supplies them.
func (op operation) isSetByClient(name, in string) bool {
	return in == "header" && slices.Contains([]string{"accept", "content-type", "authorization"}, strings.ToLower(name)) ||
		slices.ContainsFunc(op.securitySchemes, func(scheme *tree.Node) bool {
			return place(scheme) == in && strings.EqualFold(text(scheme.Get("name")), name)
		})
}

// addBody makes parameters of a plain object's properties. Any other body, or one that would clash, is the parameter body.
func (op operation) addBody(args arguments) error {
	body, err := op.followAll(op.node.Get("requestBody"), op.name)
	if err != nil || len(body.Entries()) == 0 {
		return err
	}
	schema, err := op.schema(body, inputReach, "readOnly")
	if err != nil {
		return err
	}
	properties, required := schema.Get("properties").Entries(), isTrue(body.Get("required"))
	clashes := slices.ContainsFunc(properties, func(f tree.Field) bool { return args.properties.Get(f.Key) != nil })
	if len(properties) == 0 || clashes || cmp.Or(schema.Get("oneOf"), schema.Get("anyOf"), schema.Get("allOf")) != nil {
		args.add("body", "content", describedAs(schema, body), required)
		return nil
	}
	for _, property := range properties {
		args.add(property.Key, "body", property.Value, required && slices.ContainsFunc(schema.Get("required").Elements(), named(property.Key)))
	}
	return nil
}

func place(parameter *tree.Node) string { return strings.ToLower(text(parameter.Get("in"))) }

func named(name string) func(*tree.Node) bool {
	return func(n *tree.Node) bool { return n.Text == name }
}

func describedAs(schema, owner *tree.Node) *tree.Node {
	if description := text(owner.Get("description")); description != "" {
		schema.Set("description", tree.NewString(description))
	}
	return schema
}

package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const yamlFix = "Check the indentation (spaces, not tabs), close every quote and bracket, and quote text that holds a colon."

type yamlConverter struct {
	file    string
	anchors map[string]ast.Node
	budget  budget
}

func parseYAML(name string, text []byte) (*Node, error) {
	c := yamlConverter{file: name, anchors: map[string]ast.Node{}}
	tokens := lexer.Tokenize(string(text))
	if err := c.checkNesting(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, c.pos(syntax.GetToken()).Fault("broken YAML: "+syntax.GetMessage(), yamlFix)
	} else if err != nil {
		return nil, Pos{File: name}.Fault("broken YAML: "+err.Error(), yamlFix)
	}
	var root *Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, c.pos(document.Body.GetToken()).Fault("a second YAML document starts here", "Remove the --- line, and keep one document.")
		}
		if root, err = c.convert(document.Body, 0); err != nil {
			return nil, err
		}
	}
	if root == nil {
		return nil, errEmpty(name)
	}
	return root, nil
}

// checkNesting runs before the parser, whose time and memory grow with the square of the depth.
func (c *yamlConverter) checkNesting(tokens token.Tokens) error {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			if t.Prev == nil || t.Prev.Position.Line != t.Position.Line {
				dashes = 0
			}
			dashes++
		}
		if max(brackets, dashes) > MaxDepth {
			return errTooDeep(c.pos(t))
		}
	}
	return nil
}

func (c *yamlConverter) pos(t *token.Token) Pos {
	if t == nil || t.Position == nil {
		return Pos{File: c.file}
	}
	return Pos{File: c.file, Line: t.Position.Line, Column: t.Position.Column}
}

func (c *yamlConverter) convert(source ast.Node, depth int) (*Node, error) {
	if source == nil {
		return &Node{Pos: Pos{File: c.file}}, nil
	}
	node := &Node{Pos: c.pos(source.GetToken())}
	if err := c.budget.spend(node.Pos, depth); err != nil {
		return nil, err
	}
	switch source := source.(type) {
	case *ast.NullNode:
	case *ast.BoolNode:
		node.Kind, node.Text, node.literal = Bool, source.Token.Value, strconv.FormatBool(source.Value)
	case *ast.IntegerNode, *ast.FloatNode:
		node.setNumber(source.GetToken().Value, source.(ast.ScalarNode).GetValue())
	case *ast.StringNode:
		node.Kind, node.Text = String, source.Value
		if source.Token.Type == token.StringType && exponentNumber.MatchString(source.Value) {
			node.Kind = Number
		}
	case *ast.LiteralNode:
		node.Kind, node.Text = String, source.Value.Value
	case *ast.InfinityNode, *ast.NanNode, *ast.MergeKeyNode:
		node.Kind, node.Text = String, source.GetToken().Value
	case *ast.MappingKeyNode:
		return c.convert(source.Value, depth+1)
	case *ast.AnchorNode:
		c.anchors[source.Name.GetToken().Value] = source.Value
		return c.convert(source.Value, depth+1)
	case *ast.AliasNode:
		target, known := c.anchors[source.Value.GetToken().Value]
		if !known {
			return nil, node.Pos.Fault("broken YAML: this alias has no anchor", "Put text that starts with * in quotes.")
		}
		return c.convert(target, depth+1)
	case *ast.SequenceNode:
		node.Kind = List
		for _, value := range source.Values {
			item, err := c.convert(value, depth+1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
		}
	case ast.MapNode:
		return node, c.fields(node, source, depth)
	default:
		return nil, node.Pos.Fault("YAML tags and directives are not supported", "Put text that starts with ! or % in quotes.")
	}
	return node, nil
}

// exponentNumber matches 1e-3, a number in YAML 1.2 that the lexer takes for text.
var exponentNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)[eE][-+]?\d+$`)

var leadingZero = regexp.MustCompile(`^[-+]?0\d`)

func (n *Node) setNumber(written string, value any) {
	n.Kind, n.Text = Number, written
	switch {
	case leadingZero.MatchString(written):
		n.Kind = String // 007 is an id far more often than an octal number
	case !json.Valid([]byte(written)):
		n.literal = fmt.Sprint(value)
	}
}

func (c *yamlConverter) fields(object *Node, source ast.MapNode, depth int) error {
	object.Kind = Object
	var merged []*Node
	seen := map[string]Pos{}
	for entries := source.MapRange(); entries.Next(); {
		key, err := c.convert(entries.Key(), depth+1)
		if err != nil {
			return err
		}
		value, err := c.convert(entries.Value(), depth+1)
		if err != nil {
			return err
		}
		if entries.Key().IsMergeKey() {
			merged = append(append(merged, value), value.Items...)
			continue
		}
		if first, twice := seen[key.Text]; twice {
			return errDuplicateKey(key.Text, key.Pos, first)
		}
		if len(seen) == 0 {
			object.Pos = key.Pos
		}
		seen[key.Text] = key.Pos
		object.Fields = append(object.Fields, Field{Key: key.Text, Value: value, Pos: key.Pos})
	}
	for _, defaults := range merged {
		for _, field := range defaults.Fields {
			if _, given := seen[field.Key]; !given {
				seen[field.Key] = field.Pos
				object.Fields = append(object.Fields, field)
			}
		}
	}
	return nil
}

package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const yamlFix = "Check the indentation (spaces, not tabs), close every quote and bracket, and quote text that holds a colon."

type yamlConverter struct {
	file    string
	anchors map[string]*Node
	budget  budget
	// mayRepeat is what aliases may still add, in values. It follows the file's
	// size, so that a few lines cannot stand for gigabytes.
	mayRepeat          int
	hidTabs, hidColons bool
}

func parseYAML(name string, text []byte) (root *Node, err error) {
	defer func() {
		if recover() != nil { // the library trips over some broken input
			root, err = nil, Pos{File: name}.Fault("broken YAML", yamlFix)
		}
	}()
	c := yamlConverter{file: name, anchors: map[string]*Node{}, mayRepeat: 100_000 + 4*len(text)}
	tokens, err := c.tokenize(string(text))
	if err != nil {
		return nil, err
	}
	if err := c.checkSize(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(spellOutNulls(tokens), 0, parser.AllowDuplicateMapKey()) // fields reports duplicates, with a better fix
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, c.pos(syntax.GetToken()).Fault("broken YAML: "+syntax.GetMessage(), yamlFix)
	} else if err != nil {
		return nil, Pos{File: name}.Fault("broken YAML: "+err.Error(), yamlFix)
	}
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
		node.Kind, node.Text = String, c.unhide(source.Value)
		if source.Token.Type == token.StringType && jsonNumber.MatchString(source.Value) {
			node.Kind = Number
		}
	case *ast.LiteralNode:
		node.Kind, node.Text = String, c.unhide(source.Value.Value)
	case *ast.InfinityNode, *ast.NanNode, *ast.MergeKeyNode:
		node.Kind, node.Text = String, source.GetToken().Value
	case *ast.MappingKeyNode:
		return c.convert(source.Value, depth+1)
	case *ast.AnchorNode:
		value, err := c.convert(source.Value, depth)
		c.anchors[source.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		target, known := c.anchors[source.Value.GetToken().Value]
		if !known {
			return nil, node.Pos.Fault("broken YAML: this alias has no anchor", "Put text that starts with * in quotes.")
		}
		return c.repeat(target, node.Pos, depth)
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

// repeat copies an anchored value for the alias that stands at the given place.
func (c *yamlConverter) repeat(anchored *Node, at Pos, depth int) (_ *Node, err error) {
	const bytesPerValue = 64
	if c.mayRepeat -= 1 + len(anchored.Text)/bytesPerValue; c.mayRepeat < 0 {
		return nil, at.Fault("aliases repeat far more than the file itself holds", "Use fewer aliases, or aliases of smaller values.")
	}
	if err := c.budget.spend(at, depth); err != nil {
		return nil, err
	}
	node := *anchored
	node.Items, node.Fields = slices.Clone(node.Items), slices.Clone(node.Fields)
	for i, item := range node.Items {
		if node.Items[i], err = c.repeat(item, at, depth+1); err != nil {
			return nil, err
		}
	}
	for i, field := range node.Fields {
		c.mayRepeat -= len(field.Key) / bytesPerValue
		if node.Fields[i].Value, err = c.repeat(field.Value, at, depth+1); err != nil {
			return nil, err
		}
	}
	return &node, nil
}

// jsonNumber finds the numbers that the lexer takes for text: 1e-3, and those beyond 64 bits.
var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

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
			if slices.ContainsFunc(value.Elements(), func(n *Node) bool { return !n.Is(Object) }) {
				return key.Pos.Fault("<< can merge only mappings", "Give it the alias of a mapping, or a list of such aliases.")
			}
			merged = append(merged, value.Elements()...)
			continue
		}
		if key.Is(Null) {
			key.Text = entries.Key().GetToken().Value
		} else if key.Is(List) || key.Is(Object) {
			return key.Pos.Fault("a key must be text, not "+key.Kind.String(), "Put it in quotes.")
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

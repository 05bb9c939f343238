package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxYAMLKeys limits one block mapping.
const maxYAMLKeys = 10_000

var (
	// notInYAML finds what YAML forbids, and the three characters that the library would take for line ends and drop.
	notInYAML = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{85}\x{2028}\x{2029}\x{fffe}\x{ffff}]`)
	// version12 finds the directive of YAML 1.2. The library reads such files, but admits only the number 1.1.
	version12  = regexp.MustCompile(`^((?:\s*#.*\n)*\s*%YAML +1\.)2`)
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	// likeAnID finds what YAML takes for a number, but is an id far more often: 007 is not octal.
	likeAnID = regexp.MustCompile(`^[-+]?0[\dXOB]`)
)

// yamlConverter turns the library's nodes into ours, with aliases and merges expanded.
type yamlConverter struct {
	file    string
	lines   []string
	anchors map[*yaml.Node]*Node
	budget  budget
	// mayRepeat is what aliases may still add, in values. It follows the file's
	// size, so that a few lines cannot stand for gigabytes.
	mayRepeat int
}

func parseYAML(name, text string) (root *Node, err error) {
	if odd := notInYAML.FindStringIndex(text); odd != nil {
		r := []rune(text[odd[0]:odd[1]])[0]
		return nil, posIn(name, text, odd[0]).Fault(fmt.Sprintf("broken YAML: the invisible character %U", r),
			fmt.Sprintf(`Delete it, or write it as \u%04x inside double quotes.`, r))
	}
	c := yamlConverter{file: name, lines: strings.Split(strings.TrimRight(text, "\n"), "\n"), anchors: map[*yaml.Node]*Node{}, mayRepeat: 100_000 + 4*len(text)}
	documents := yaml.NewDecoder(strings.NewReader(version12.ReplaceAllString(text, "${1}1")))
	for {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errEmpty(name)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, c.explain(err)
		}
		switch body := document.Content[0]; {
		case body.Tag == "!!null" && body.Value == "": // nothing follows this --- line
		case root != nil:
			return nil, c.pos(body).Fault("a second YAML document starts here", "Remove the --- line, and keep one document.")
		default:
			if root, err = c.convert(body, 0); err != nil {
				return nil, err
			}
		}
	}
}

// explain gives the library's error a place and a fix.
func (c *yamlConverter) explain(err error) error {
	const fix = "Check the indentation (spaces, not tabs), close every quote and bracket, put a space after each key's colon, and quote text that holds a colon."
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Pos{File: c.file}.Fault("broken YAML: "+err.Error(), fix)
	}
	place := func(mark yaml.Mark) Pos { // the library puts the end of the text on a line of its own
		return Pos{c.file, min(mark.Line, len(c.lines)), mark.Column}
	}
	at, start, problem := place(syntax.Mark), place(syntax.ContextMark), "broken YAML: "+syntax.Message
	switch within := syntax.ContextMsg; {
	case strings.Contains(problem, "max depth"):
		return errTooDeep(at)
	case strings.Contains(problem, "unknown anchor"), strings.HasSuffix(within, "alias"):
		return errNoAnchor(at)
	case strings.Contains(problem, "escape"):
		return at.Fault(problem, `Inside double quotes, write a backslash as \\, and an emoji as itself and not as two \u codes.`)
	case strings.Contains(within, "quoted"), strings.Contains(within, "flow"), strings.Contains(within, "simple key"):
		// An open quote or bracket, or a key with no colon, is noticed only further on.
		if at.Line > start.Line {
			problem += fmt.Sprintf(" (noticed on line %d)", at.Line)
		}
		at = start
	}
	return at.Fault(problem, fix)
}

func errNoAnchor(at Pos) error {
	return at.Fault("broken YAML: this alias has no anchor", "Put text that starts with * in quotes.")
}

func (c *yamlConverter) pos(n *yaml.Node) Pos { return Pos{c.file, n.Line, n.Column} }

func (c *yamlConverter) convert(written *yaml.Node, depth int) (*Node, error) {
	node := &Node{Pos: c.pos(written)}
	if err := c.budget.spend(node.Pos, depth); err != nil {
		return nil, err
	}
	var err error
	switch {
	case written.Style&yaml.TaggedStyle != 0 || written.Tag == "!":
		err = node.Pos.Fault("YAML tags and directives are not supported", "Put text that starts with ! or % in quotes.")
	case written.Kind == yaml.AliasNode && c.anchors[written.Alias] == nil: // it stands inside its own anchor
		err = errNoAnchor(node.Pos)
	case written.Kind == yaml.AliasNode:
		node, err = c.repeat(c.anchors[written.Alias], node.Pos, depth)
	case written.Kind == yaml.SequenceNode:
		node.Kind, err = List, c.items(node, written.Content, depth)
	case written.Kind == yaml.MappingNode:
		node.Kind, err = Object, c.fields(node, written, depth)
	case written.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		// Spaces at the very end of a |- or >- block cannot be seen, and must not change a case's fingerprint.
		node.Kind, node.Text = String, strings.TrimRight(written.Value, " ")
	case written.Style != 0: // in quotes
		node.Kind, node.Text = String, written.Value
	default:
		node.setUnquoted(written)
		err = c.checkComment(node, written.LineComment)
	}
	if written.Anchor != "" {
		c.anchors[written] = node
	}
	return node, err
}

// setUnquoted gives n the kind that a scalar without quotes has. Dates, yes and no are text.
func (n *Node) setUnquoted(written *yaml.Node) {
	n.Kind, n.Text = String, written.Value
	switch tag := written.Tag; {
	case tag == "!!null":
		n.Kind, n.Text = Null, ""
	case tag == "!!bool":
		n.Kind, n.literal = Bool, strings.ToLower(n.Text)
	case jsonNumber.MatchString(n.Text): // of any size
		n.Kind = Number
	case likeAnID.MatchString(n.Text):
	case tag == "!!int", tag == "!!float" && strings.Contains(n.Text, "."):
		var value any
		if written.Decode(&value) == nil && json.Valid(fmt.Append(nil, value)) { // JSON has no .inf or .nan
			n.Kind, n.literal = Number, fmt.Sprint(value)
		}
	}
}

// checkComment refuses unquoted text whose comment looks like the rest of the sentence, as in: Close ticket #5120.
func (c *yamlConverter) checkComment(n *Node, comment string) error {
	if n.Kind != String || len(comment) < 2 || strings.ContainsAny(comment[1:2], " \t\n#") {
		return nil
	}
	// The library also gives a scalar the comment that follows its colon or comma.
	before, sameLine := strings.CutSuffix(c.lines[n.Pos.Line-1], comment)
	followsText := !sameLine || strings.HasSuffix(strings.TrimSpace(before), n.Text)
	if followsText && (strings.Contains(n.Text, " ") || strings.ContainsAny(comment[1:2], "0123456789")) {
		return n.Pos.Fault("YAML reads the # after this text as the start of a comment, which would cut the text short",
			"Put the text in quotes. If it is a comment, put a space after the #.")
	}
	return nil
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

func (c *yamlConverter) items(list *Node, written []*yaml.Node, depth int) (err error) {
	list.Items = make([]*Node, len(written))
	for i, item := range written {
		if list.Items[i], err = c.convert(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *yamlConverter) fields(object *Node, written *yaml.Node, depth int) error {
	if written.Style != yaml.FlowStyle && len(written.Content) > 2*maxYAMLKeys {
		return c.pos(written.Content[2*maxYAMLKeys]).Fault(fmt.Sprintf("this mapping has more than %d keys", maxYAMLKeys), "Split it, or write the file as JSON.")
	}
	var merged []*Node
	seen := map[string]Pos{}
	for entry := range slices.Chunk(written.Content, 2) {
		key, err := c.convert(entry[0], depth+1)
		if err != nil {
			return err
		}
		value, err := c.convert(entry[1], depth+1)
		if err != nil {
			return err
		}
		if entry[0].Tag == "!!merge" {
			if slices.ContainsFunc(value.Elements(), func(n *Node) bool { return !n.Is(Object) }) {
				return key.Pos.Fault("<< can merge only mappings", "Give it the alias of a mapping, or a list of such aliases.")
			}
			merged = append(merged, value.Elements()...)
			continue
		}
		switch {
		case key.Is(Null):
			key.Text = entry[0].Value
		case key.Is(List), key.Is(Object):
			return key.Pos.Fault("a key must be text, not "+key.Kind.String(), "Put it in quotes.")
		case written.Style == yaml.FlowStyle && entry[0].Style == 0 && strings.Contains(key.Text, ":") && value.Is(Null):
			return key.Pos.Fault("YAML reads key:value, with no space, as one key with no value", "Put a space after the colon.")
		}
		if first, twice := seen[key.Text]; twice {
			return errDuplicateKey(key.Text, key.Pos, first.Line)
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

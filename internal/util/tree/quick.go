package tree

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// Up to these sizes a text is parsed quickly. Neither can reach MaxNodes, and keys are told apart without a map.
const (
	quickBytes  = 64 << 10
	quickFields = 32
)

// quickParser builds ParseJSON's tree of a text that is known to be valid, several times as fast. Scoring parses every call's arguments.
type quickParser struct {
	text   string
	next   int
	cursor cursor
}

// parseQuickly returns nil for a text that it leaves to ParseJSON, to read or to refuse.
func parseQuickly(text string, content []byte) *Node {
	if len(text) > quickBytes || !json.Valid(content) || !utf8.ValidString(text) {
		return nil
	}
	p := quickParser{text: text, cursor: cursor{text: content}}
	return p.value(0)
}

// peek passes over what stands between tokens.
func (p *quickParser) peek() byte {
	for ; ; p.next++ {
		if b := p.text[p.next]; b > ' ' && b != ',' && b != ':' {
			return b
		}
	}
}

func (p *quickParser) value(depth int) *Node {
	if depth > MaxDepth {
		return nil
	}
	first := p.peek()
	node := &Node{Pos: p.cursor.at(p.next)}
	switch first {
	case '"':
		node.Kind, node.Text = String, p.quoted()
	case '[':
		for node.Kind, p.next = List, p.next+1; p.peek() != ']'; {
			item := p.value(depth + 1)
			if item == nil {
				return nil
			}
			node.Items = append(node.Items, item)
		}
		p.next++
	case '{':
		for node.Kind, p.next = Object, p.next+1; p.peek() != '}'; {
			at := p.cursor.at(p.next)
			field := Field{Pos: at, Key: p.quoted()}
			if field.Value = p.value(depth + 1); field.Value == nil || len(node.Fields) == quickFields || node.Get(field.Key) != nil {
				return nil
			}
			node.Fields = append(node.Fields, field)
		}
		p.next++
	case 'n':
		p.word()
	case 't', 'f':
		node.Kind, node.Text = Bool, p.word()
	default:
		node.Kind, node.Text = Number, p.word()
	}
	return node
}

func (p *quickParser) word() string {
	start := p.next
	for p.next < len(p.text) && p.text[p.next] > ' ' && strings.IndexByte(",]}", p.text[p.next]) < 0 {
		p.next++
	}
	return p.text[start:p.next]
}

func (p *quickParser) quoted() string {
	start, escaped := p.next, false
	for p.next++; p.text[p.next] != '"'; p.next++ {
		if p.text[p.next] == '\\' {
			p.next, escaped = p.next+1, true
		}
	}
	if p.next++; !escaped {
		return p.text[start+1 : p.next-1]
	}
	var text string
	_ = json.Unmarshal(p.cursor.text[start:p.next], &text) // it is valid
	return text
}

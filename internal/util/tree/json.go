package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
)

// ParseJSON reads exactly one JSON value from UTF-8 text.
func ParseJSON(name string, text []byte) (*Node, error) {
	values, err := parseJSONStream(name, text)
	switch {
	case err != nil:
		return nil, err
	case len(values.Items) == 0:
		return nil, errEmpty(name)
	case len(values.Items) > 1:
		return nil, values.Items[1].Pos.Fault("more follows the JSON value", "Keep one value.")
	}
	return values.Items[0], nil
}

type jsonParser struct {
	decoder *json.Decoder
	cursor  cursor
	budget  budget
}

// parseJSONStream returns the list of all top-level values.
func parseJSONStream(name string, text []byte) (*Node, error) {
	p := jsonParser{decoder: json.NewDecoder(bytes.NewReader(text)), cursor: cursor{file: name, text: text}}
	p.decoder.UseNumber()
	values := &Node{Kind: List, Pos: p.cursor.at(0)}
	for len(bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n")) > 0 {
		value, err := p.value(0)
		if err != nil {
			return nil, err
		}
		values.Items = append(values.Items, value)
	}
	return values, nil
}

func (p *jsonParser) token() (json.Token, Pos, error) {
	start := int(p.decoder.InputOffset())
	for start < len(p.cursor.text) && strings.IndexByte(" \t\r\n,:", p.cursor.text[start]) >= 0 {
		start++
	}
	at := p.cursor.at(start)
	token, err := p.decoder.Token()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, at, at.Fault("broken JSON: it ends too early", "Close every quote and bracket, and check that the file was saved whole.")
	}
	if err != nil {
		return nil, at, at.Fault("broken JSON: "+err.Error(),
			"Look for a missing or trailing comma, a comment, or text outside double quotes.")
	}
	return token, at, nil
}

func (p *jsonParser) value(depth int) (*Node, error) {
	token, at, err := p.token()
	if err != nil {
		return nil, err
	}
	if err := p.budget.spend(at, depth); err != nil {
		return nil, err
	}
	node := &Node{Pos: at}
	switch token := token.(type) {
	case bool:
		node.Kind, node.Text = Bool, strconv.FormatBool(token)
	case json.Number:
		node.Kind, node.Text = Number, token.String()
	case string:
		node.Kind, node.Text = String, token
	case json.Delim:
		if token == '[' {
			err = p.items(node, depth)
		} else {
			err = p.fields(node, depth)
		}
		if err == nil {
			_, _, err = p.token() // the closing bracket
		}
	}
	return node, err
}

func (p *jsonParser) items(list *Node, depth int) error {
	list.Kind = List
	for p.decoder.More() {
		item, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		list.Items = append(list.Items, item)
	}
	return nil
}

func (p *jsonParser) fields(object *Node, depth int) error {
	object.Kind = Object
	seen := map[string]Pos{}
	for p.decoder.More() {
		token, at, err := p.token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder admits nothing else here
		if first, twice := seen[key]; twice {
			return errDuplicateKey(key, at, first)
		}
		seen[key] = at
		value, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		object.Fields = append(object.Fields, Field{Key: key, Value: value, Pos: at})
	}
	return nil
}

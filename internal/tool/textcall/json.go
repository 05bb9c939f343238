package textcall

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// setting is where JSON stands in a reply. An answer may hold JSON too, so the less that says call, the more the JSON must.
type setting int

const (
	marked  setting = iota // after a marker
	alone                  // as the whole reply
	inProse                // among other text
)

// These take either kind of quote, since they also read what is not quite JSON.
var (
	objectStart  = regexp.MustCompile(`\{\s*["']`)
	namedInJSON  = regexp.MustCompile(`["'](?:name|tool|tool_name|function)["']\s*:\s*["']([^"'\n]+)["']`)
	argumentsKey = regexp.MustCompile(`["'](?:arguments|parameters)["']\s*:\s*`)
	callOpening  = regexp.MustCompile(`^\{\s*(?:["'](?:type|id)["']\s*:\s*["'][\w-]*["']\s*,\s*)*` + namedInJSON.String() + `\s*,?\s*` + argumentsKey.String())
	namelessCall = regexp.MustCompile(`^[\[\s]*\{\s*["']arguments["']\s*:\s*\{`)
	opensSchema  = regexp.MustCompile(`^\{\s*["']type["']\s*:\s*["']object["']\s*,\s*["'](?:properties|required)["']`)
	blockEnd     = regexp.MustCompile("```|\n\n")
)

// textCall is the union of the ways that models spell a call in JSON.
type textCall struct {
	Name        string          `json:"name"`
	Tool        string          `json:"tool"`
	Description string          `json:"description"`
	Arguments   json.RawMessage `json:"arguments"`
	Parameters  json.RawMessage `json:"parameters"`
	Function    json.RawMessage `json:"function"` // a name, or the call itself
	ToolCalls   []textCall      `json:"tool_calls"`

	// Answers use these keys too, so outside a marker they count only with an offered name.
	ToolName     string          `json:"tool_name"`
	FunctionName string          `json:"function_name"`
	Action       string          `json:"action"`
	Args         json.RawMessage `json:"args"`
	Params       json.RawMessage `json:"params"`
	Input        json.RawMessage `json:"input"`
	ActionInput  json.RawMessage `json:"action_input"`
	ToolInput    json.RawMessage `json:"tool_input"`
}

// parts returns the name and the arguments. usual says that both stand under the usual keys.
func (w textCall) parts() (name, arguments string, usual bool) {
	name, arguments = cmp.Or(w.Name, w.Tool), cmp.Or(string(w.Arguments), string(w.Parameters))
	usual = name != "" && arguments != ""
	return cmp.Or(name, w.ToolName, w.FunctionName, w.Action),
		cmp.Or(arguments, string(w.Args), string(w.Params), string(w.Input), string(w.ActionInput), string(w.ToolInput)), usual
}

// defines says that this is a tool's definition. Small models copy a part of one into a call, so a whole reply needs both signs.
func (w textCall) defines(where setting) bool {
	if w.Arguments != nil {
		return false
	}
	var schema struct {
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
	}
	_ = json.Unmarshal(w.Parameters, &schema) // anything else is no schema
	takesSchema := schema.Type == "object" && schema.Properties != nil
	if where == inProse {
		return w.Description != "" || takesSchema
	}
	return w.Description != "" && (w.Parameters == nil || takesSchema)
}

func (t Tools) isCall(name string, hasArguments bool, where setting) bool {
	offered := t.offers(name)
	if where == inProse {
		return offered && hasArguments
	}
	return where == marked || offered || name != "" && hasArguments
}

// leadingJSON reads the value that text starts with. If there is none, length is how far it looked.
func leadingJSON(text string) (value json.RawMessage, length int) {
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, min(int(syntax.Offset), len(text))
	} else if err != nil {
		return nil, len(text)
	}
	return value, int(decoder.InputOffset())
}

// callsInValue reads a JSON object or list.
func (t Tools) callsInValue(value json.RawMessage, where setting) (calls []Call) {
	if value[0] == '{' {
		value = json.RawMessage("[" + string(value) + "]")
	}
	var written []textCall
	_ = json.Unmarshal(value, &written) // what does not fit is left empty
	if len(written) == 1 && written[0].ToolCalls != nil {
		written = written[0].ToolCalls
	}
	for _, w := range written {
		if function, quoted := Unquote(w.Function); quoted {
			w.Tool = cmp.Or(w.Tool, function)
		} else {
			_ = json.Unmarshal([]byte(function), &w) // its fields join those beside it
		}
		name, arguments, usual := w.parts()
		isCall := t.isCall(name, arguments != "", where) && (usual || where == marked || t.offers(name))
		if t == nil && usual && startsWithAny(string(w.Arguments), "{") { // with no names to go by, the exact shape will do
			isCall = true
		}
		if isCall && name != "" && (where == marked || !w.defines(where)) {
			calls = append(calls, newCall(name, arguments))
		}
	}
	if calls == nil && where != inProse {
		return t.namesAsKeys(value, where)
	}
	return calls
}

// namesAsKeys reads Apertus's [{"NAME": {…}}].
func (t Tools) namesAsKeys(list json.RawMessage, where setting) (calls []Call) {
	var written []map[string]json.RawMessage
	_ = json.Unmarshal(list, &written) // what does not fit is left empty
	for _, object := range written {
		for name, arguments := range object {
			if len(object) == 1 && startsWithAny(string(arguments), "{") && (t.offers(name) || where == marked && !wrapperWords[name] && name != "function") {
				calls = append(calls, newCall(name, string(arguments)))
			}
		}
	}
	return calls
}

func opensObjects(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "[ \t\r\n"), "{")
}

// jsonCalls reads the JSON values that text starts with.
func (t Tools) jsonCalls(text string, where setting) (calls []Call, rest string, tried bool) {
	if !opensObjects(text) {
		return nil, text, false
	}
	tried = where == marked || namelessCall.MatchString(text[:min(len(text), longestTag)])
	for opensObjects(text) {
		value, length := leadingJSON(text)
		if value == nil {
			// What the parser got through may hold tags in its strings. Any tag after that ends the call.
			from := max(length-1, 0)
			more, _, _ := cutAtTag(text[from:], func(tag) bool { return true })
			body := text[:from+len(more)]
			if literal := pythonValue(body); literal != nil {
				calls = append(calls, t.callsInValue([]byte(literal.Raw()), where)...)
			} else {
				calls = append(calls, t.brokenCall(body, where)...)
			}
			return calls, text[len(body):], tried || calls != nil
		}
		calls = append(calls, t.callsInValue(value, where)...)
		text = strings.TrimLeft(text[length:], " \t\r\n;,")
	}
	return calls, text, tried || calls != nil
}

// brokenCall reads the name out of JSON that does not parse: the choice of tool stands, and the arguments are bad.
func (t Tools) brokenCall(text string, where setting) []Call {
	head, arguments := text, text
	key := argumentsKey.FindStringIndex(text)
	if key != nil {
		// A "name" among the arguments is not the tool's.
		head, arguments = text[:key[0]], text[key[1]:]
	}
	name := namedInJSON.FindStringSubmatch(head)
	if name == nil || !t.isCall(name[1], key != nil, where) {
		return nil
	}
	return []Call{newCall(name[1], arguments)}
}

// callsInProse looks at each object in a text. It parses no byte more than twice: within
// what has failed to parse, it tries only an object that opens as a call, and then moves past it.
func (t Tools) callsInProse(text string) (calls []Call) {
	if !strings.Contains(text, "{") {
		return nil
	}
	for at, failedUntil := 0, 0; ; {
		start := objectStart.FindStringIndex(text[at:])
		if start == nil {
			return calls
		}
		at += start[0]
		opening := callOpening.FindStringSubmatch(text[at:])
		opensAsCall := opening != nil && t.isCall(opening[1], true, inProse)
		if at < failedUntil && !opensAsCall {
			at++
			continue
		}
		switch value, length := leadingJSON(text[at:]); {
		case value != nil:
			calls = append(calls, t.callsInValue(value, inProse)...)
			at += length
		case opensAsCall:
			// Nothing shows where broken arguments end but the end of a fence or a paragraph.
			from := at + len(opening[0])
			at = max(from, at+length-1)
			if end := blockEnd.FindStringIndex(text[at:]); end != nil {
				at += end[0]
			} else {
				at = len(text)
			}
			if !opensSchema.MatchString(text[from:at]) {
				calls = append(calls, newCall(opening[1], text[from:at]))
			}
		default:
			at, failedUntil = at+1, at+length-1
		}
	}
}

package chat

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"toolcanary/internal/doc"
)

var (
	callMarker    = regexp.MustCompile(`<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|<function=`)
	closingMarker = regexp.MustCompile(`</tool_call>|</function>|<\|eom_id\|>|<\|eot_id\|>`)
	fencedBlock   = regexp.MustCompile("(?s)```[A-Za-z_]*\\s*(.*?)(?:```|$)")
	namedInJSON   = regexp.MustCompile(`["'](?:name|tool)["']\s*:\s*["']([^"'\n]+)["']`)
	argumentsKey  = regexp.MustCompile(`["'](?:arguments|parameters)["']\s*:\s*`)
	// leadingName covers name>…, name[ARGS]{…}, name{…} and name.call(…).
	leadingName = regexp.MustCompile(`(?s)^([\w.-]+?)(?:\.call)?\s*(?:>|\[ARGS\]|$|([{(<]))`)
	taggedValue = regexp.MustCompile(`(?s)<parameter=([^>]+)>(.*?)</parameter>|<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>`)
)

// callsInText finds calls that the server left in the text. tried says that the
// model meant to call, even if no name can be read. Mentioning a tool is not trying.
func (t *Toolbox) callsInText(text string) (calls []Call, tried bool) {
	if t.inPrompt {
		if calls, held := readHeldReply(text); held {
			return calls, calls != nil
		}
	}
	if pieces := callMarker.Split(text, -1); len(pieces) > 1 {
		for _, piece := range pieces[1:] {
			calls = append(calls, t.markedCalls(strings.TrimSpace(closingMarker.Split(piece, 2)[0]))...)
		}
		return calls, true
	}
	if calls, tried = t.jsonCalls(text, false); tried {
		return calls, true
	}
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		found, meant := t.jsonCalls(strings.TrimSpace(block[1]), false)
		calls, tried = append(calls, found...), tried || meant
	}
	if tried {
		return calls, true
	}
	// A sentence of prose, and then the call on lines of its own.
	if _, rest, found := strings.Cut(text, "\n{"); found {
		return t.jsonCalls("{"+rest, false)
	}
	return nil, false
}

// markedCalls reads what follows a marker, where anything is meant as a call.
func (t *Toolbox) markedCalls(piece string) []Call {
	if calls, tried := t.jsonCalls(piece, true); tried {
		return calls
	}
	match := leadingName.FindStringSubmatch(piece)
	if match == nil || match[0] == match[1] && !t.offered[match[1]] { // a lone word is a name only if it is a tool's
		return nil
	}
	arguments := strings.TrimSpace(match[2] + piece[len(match[0]):])
	if tagged := taggedValue.FindAllStringSubmatch(arguments, -1); tagged != nil {
		object := doc.NewObject()
		for _, pair := range tagged {
			value := strings.TrimSpace(pair[2] + pair[4])
			object.Set(strings.TrimSpace(pair[1]+pair[3]), cmp.Or(doc.Raw(value).Node(), doc.NewString(value)))
		}
		arguments = string(object.Raw())
	}
	return []Call{{RawName: match[1], Arguments: argumentText([]byte(arguments)), Salvaged: true}}
}

// textCall is the union of the ways that models spell a call in JSON.
type textCall struct {
	Name       string          `json:"name"`
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments"`
	Parameters json.RawMessage `json:"parameters"`
	Function   *textCall       `json:"function"`
	ToolCalls  []textCall      `json:"tool_calls"`
}

// jsonCalls reads text that starts with JSON. Unless it is marked as a call, an
// object is one only if it has arguments or names an offered tool: an answer may be JSON too.
func (t *Toolbox) jsonCalls(text string, marked bool) (calls []Call, tried bool) {
	for strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		decoder := json.NewDecoder(strings.NewReader(text))
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			call, meant := t.brokenCall(text, marked)
			return append(calls, call...), tried || meant
		}
		if value[0] == '{' {
			value = json.RawMessage("[" + string(value) + "]")
		}
		var written []textCall
		_ = json.Unmarshal(value, &written) // what does not fit is left empty
		if len(written) == 1 && written[0].ToolCalls != nil {
			written = written[0].ToolCalls
		}
		for _, w := range written {
			w = *cmp.Or(w.Function, &w)
			name, arguments := cmp.Or(w.Name, w.Tool), cmp.Or(string(w.Arguments), string(w.Parameters))
			if marked || t.offered[t.cleanName(name)] || w.Arguments != nil || name != "" && w.Parameters != nil {
				calls, tried = append(calls, Call{RawName: name, Arguments: argumentText([]byte(arguments)), Salvaged: true}), true
			}
		}
		text = strings.TrimLeft(text[decoder.InputOffset():], " \t\r\n;,")
	}
	return calls, tried
}

// brokenCall reads the name out of JSON that does not parse: the choice of tool stands, and the arguments are bad.
func (t *Toolbox) brokenCall(text string, marked bool) (calls []Call, tried bool) {
	head, arguments := text, text
	key := argumentsKey.FindStringIndex(text)
	if key != nil {
		// A "name" among the arguments is not the tool's.
		head, arguments = text[:key[0]], text[key[1]:]
	}
	name := namedInJSON.FindStringSubmatch(head)
	if name == nil {
		return nil, marked || key != nil
	}
	if !marked && key == nil && !t.offered[t.cleanName(name[1])] {
		return nil, false
	}
	return []Call{{RawName: name[1], Arguments: argumentText([]byte(arguments)), Salvaged: true}}, true
}

// Package textcall reads the tool calls that a model wrote in the text of its reply.
package textcall

import (
	"cmp"
	"regexp"
	"strings"

	"toolcanary/internal/doc"
)

const callMarkers = `<tool_call>|<\|tool_call\|>|\[TOOL_CALLS\]|<\|python_tag\|>|<function=|<｜tool▁calls?▁begin｜>|` +
	`(?:<\|channel\|>(?:commentary|analysis)|<\|start\|>assistant) to=`

var (
	callMarker    = regexp.MustCompile(callMarkers)
	closingMarker = regexp.MustCompile(`</tool_call>|</function>|<\|(?:eom_id|eot_id|call|end|end_of_text)\|>|<｜tool▁calls?▁end｜>`)
	// markerOrCode passes over fences and code spans, so that a marker quoted in a span is not captured.
	markerOrCode = regexp.MustCompile("```+|`[^`\n]+`|(" + callMarkers + ")")
	// wrapped is a text that is all one fence, code span or <tools> element. That tag is no marker, since definitions stand in it too.
	wrapped = regexp.MustCompile("(?s)^(?:```(?:[A-Za-z_]+\\s|json)?(.*?)(?:```)?|`([^`\n]+)`|<tools>(.*?)(?:</tools>)?)$")

	// leadingName covers name>…, name[ARGS]{…}, name{…} and name.call(…).
	leadingName = regexp.MustCompile(`(?s)^([\w.-]+?)(?:\.call)?\s*(?:>|\[ARGS\]|$|([{(<]))`)
	// namingHeader covers gpt-oss, DeepSeek V3 and R1, and DeepSeek V3.1.
	namingHeader = regexp.MustCompile(`^(?:([\w.-]+)[^{]*?<\|message\|>|function<｜tool▁sep｜>([\w.-]+)|([\w.-]+)\s*<｜tool▁sep｜>)`)
	taggedValue  = regexp.MustCompile(`(?s)<parameter=([^>]+)>(.*?)</parameter>|<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>`)
)

// Tools gives the schema of a tool that was offered to the model, or "" if that is unknown. It is nil when the tools are unknown.
type Tools func(name string) (schema doc.Raw, offered bool)

func (t Tools) offers(name string) (offered bool) {
	if t != nil {
		_, offered = t(name)
	}
	return offered
}

// Call is one call found in a text.
type Call struct {
	// Name is RawName without the prefixes and suffixes that chat templates leak.
	Name, RawName string
	// Arguments is "{}" when there were none. It is not JSON if the model's own were broken.
	Arguments string
}

// Read finds the calls in a reply's text, from which SplitThinking has taken the reasoning.
// tried says that the model meant to call, even if no call can be read. Mentioning a tool is not trying.
func Read(text string, tools Tools) (calls []Call, tried bool) {
	found, tried := tools.callsInText(strings.TrimSpace(text))
	for _, call := range found {
		if call.Name = tools.CleanName(call.RawName); call.Name != "" {
			calls = append(calls, call)
		}
	}
	return calls, tried
}

func (t Tools) callsInText(text string) (calls []Call, tried bool) {
	if !strings.ContainsAny(text, "<[{(") {
		return nil, false
	}
	text = unwrap(text)
	if start := firstMarker(text); start >= 0 {
		for _, piece := range callMarker.Split(text[start:], -1)[1:] {
			calls = append(calls, t.markedCalls(untilClosed(piece))...)
		}
		return calls, true
	}
	whole := untilClosed(text)
	if calls = t.pythonCalls(whole); calls != nil {
		return calls, true
	}
	if calls, tried = t.jsonCalls(whole, alone); tried {
		return calls, true
	}
	calls = t.callsInProse(text)
	return calls, calls != nil
}

func unwrap(text string) string {
	if match := wrapped.FindStringSubmatch(text); match != nil {
		return strings.TrimSpace(match[1] + match[2] + match[3])
	}
	return text
}

func untilClosed(text string) string { return strings.TrimSpace(closingMarker.Split(text, 2)[0]) }

// firstMarker is where the first marker that is not quoted starts, or -1.
func firstMarker(text string) int {
	if !callMarker.MatchString(text) {
		return -1
	}
	for _, match := range markerOrCode.FindAllStringSubmatchIndex(text, -1) {
		if match[2] >= 0 {
			return match[2]
		}
	}
	return -1
}

// markedCalls reads what follows a marker, where anything is meant as a call.
func (t Tools) markedCalls(piece string) []Call {
	if calls := t.pythonCalls(piece); calls != nil {
		return calls
	}
	if calls, tried := t.jsonCalls(piece, marked); tried {
		return calls
	}
	if match := namingHeader.FindStringSubmatch(piece); match != nil {
		return []Call{salvaged(match[1]+match[2]+match[3], unwrap(strings.TrimSpace(piece[len(match[0]):])))}
	}
	match := leadingName.FindStringSubmatch(piece)
	if match == nil || match[0] == match[1] && !t.offers(match[1]) { // a lone word is a name only if it is a tool's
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
	return []Call{salvaged(match[1], arguments)}
}

func salvaged(name, arguments string) Call {
	return Call{RawName: name, Arguments: ArgumentText([]byte(arguments))}
}

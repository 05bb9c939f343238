package textcall

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

// longestTag bounds how far a bracket is followed, so that a run of brackets takes linear time.
const longestTag = 512

// The words of tags, as cutTag reduces them.
var (
	// callEndings end the word of a tag that is only ever used for calls, such as longcat_tool_call.
	callEndings = []string{"tool_call", "toolcall", "function_call", "tool_request", "tool_use", "tool_code", "invoke_tool_json"}
	// callWords are the other tags of that kind.
	callWords = wordSet("python_tag python_start action_start start_action tools_prefix")
	// namingWords open a call if they hold a name, as <invoke name="f"> does.
	namingWords = wordSet("invoke recipient")
	// turnEnds are the tokens that end a model's turn, or a call, without looking like a closing tag.
	turnEnds = wordSet("call eom eom_id eot eot_id eos endoftext tools_suffix")
	// argumentWords hold one argument, and name it: <parameter=k>, <param name="k">.
	argumentWords = wordSet("parameter param argument arg")
	// keyWords hold the name of an argument whose value is in a later tag.
	keyWords   = wordSet("arg_key param_key")
	valueWords = wordSet("arg_value param_value")
	// wrapperWords stand around all the arguments.
	wrapperWords = wordSet("arguments args parameters params input tool_input")
)

const reactInput = "\nAction Input:"

// respellings turn the forms that are not made of tags into ones that are. The pattern runs only on a text that has the sign.
var respellings = []struct {
	sign    string
	pattern *regexp.Regexp
	into    string
}{
	{"]<]minimax[>[", regexp.MustCompile(`\]<\]minimax\[>\[`), ""},
	// Kimi K3
	{"<|open|>", regexp.MustCompile(`<\|open\|>(?:tools)?call `), "<|open|>invoke "},
	{"<|open|>", regexp.MustCompile(`<\|open\|>([^<]*)<\|sep\|>`), "<$1>"},
	{"<|close|>", regexp.MustCompile(`<\|close\|>([^<]*)<\|sep\|>`), "</$1>"},
	// gpt-oss and Muse. A server may have removed the special tokens around this.
	{"to=", regexp.MustCompile(`(?:commentary|analysis|assistant) to=([\w.-]+)|\bto=(functions\.[\w.-]+)`), "<recipient=$1$2>"},
	{">>>", regexp.MustCompile(`>>>([\w.-]+)\n\{`), "<recipient=$1>{"},                                          // Functionary
	{reactInput, regexp.MustCompile(`(?m)^Action: *([\w.-]+)\s*\nAction Input:`), "<recipient=$1>"},             // ReAct
	{"functools[", regexp.MustCompile(`functools\[\s*\{`), "<tool_call>[{"},                                     // Phi-4 mini
	{"```tool_c", regexp.MustCompile("(?s)```tool_c(?:ode|all)\\s(.*?)(?:```|$)"), "<tool_call>$1</tool_call>"}, // Gemma 3
}

// notTools are the recipients of a message that is not a call.
var notTools = wordSet("self user all assistant developer commentary none None")

func respell(text string) string {
	for _, r := range respellings {
		if strings.Contains(text, r.sign) {
			text = r.pattern.ReplaceAllString(text, r.into)
		}
	}
	return text
}

// tag is an XML tag, or a special token such as <|tool_call_begin|> or [TOOL_CALLS].
type tag struct {
	name       string // as written, without bars or a namespace
	word       string // name in lower case
	attributes string // all that follows the name
	closing    bool   // </a>, <a|>, or a token that ends something
	empty      bool   // <a/>
	special    bool   // a token, which need not have a partner
	bracketed  bool   // [A]
}

var plainSpelling = strings.NewReplacer("｜", "|", "▁", "_")

// cutTag reads the tag that text starts with.
func cutTag(text string) (t tag, rest string, ok bool) {
	if len(text) < len("<a>") {
		return tag{}, text, false
	}
	var inside string
	switch window := text[1:min(len(text), longestTag)]; text[0] {
	case '[':
		inside = window[:len(window)-len(strings.TrimLeft(window, "/ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))]
		ok, t.special, t.bracketed = len(inside) > 1 && strings.HasPrefix(window[len(inside):], "]"), true, true
	case '<':
		end := strings.IndexAny(window, "<>")
		if ok = end > 0 && window[end] == '>'; ok {
			inside = window[:end]
		}
	}
	if !ok {
		return tag{}, text, false
	}
	rest = text[len(inside)+len("<>"):]
	inside, t.closing = strings.CutPrefix(inside, "/")
	inside, t.empty = strings.CutSuffix(inside, "/")
	head, attributes := inside, ""
	if equals := strings.IndexByte(inside, '='); equals >= 0 {
		head, attributes = inside[:equals], inside[equals:]
	}
	if strings.ContainsAny(head, "|｜") {
		head = plainSpelling.Replace(head)
		opensWithBar, endsWithBar := strings.HasPrefix(head, "|"), strings.HasSuffix(head, "|")
		t.special, t.closing = opensWithBar && endsWithBar, t.closing || endsWithBar && !opensWithBar
		head = strings.TrimRight(head, "|")
		head = strings.TrimSpace(head[strings.LastIndexByte(head, '|')+1:])
	}
	name, after := cutName(head)
	if next, namespaced := strings.CutPrefix(after, ":"); namespaced {
		// Hunyuan puts a code after the word, as in tool_call:6124c78e. The others put their own name before it.
		if second, remainder := cutName(next); strings.HasPrefix(name, "tool_") || strings.HasPrefix(name, "arg_") {
			after = remainder
		} else {
			name, after = second, remainder
		}
	}
	if !startsWithLetter(name) || !t.special && after != "" && !startsWithAny(after, " \t\r\n") {
		return tag{}, text, false
	}
	t.name, t.word, t.attributes = name, strings.ToLower(name), after+attributes
	if t.special && (t.word == "end" || strings.HasPrefix(t.word, "end_") || strings.HasSuffix(t.word, "_end") || turnEnds[t.word]) {
		t.closing = true
	}
	return t, rest, true
}

func startsWithTag(text string) bool {
	_, _, ok := cutTag(text)
	return ok
}

// cutAtTag splits text at the first tag that is wanted. If there is none, before is the whole text.
func cutAtTag(text string, wanted func(tag) bool) (before string, found tag, after string) {
	for at := 0; ; at++ {
		next := strings.IndexAny(text[at:], "<[")
		if next < 0 {
			return text, tag{}, ""
		}
		at += next
		if t, rest, ok := cutTag(text[at:]); ok && wanted(t) {
			return text[:at], t, rest
		}
	}
}

// cutBody splits off what is left of a call: all up to the tag that ends it or opens the next.
func cutBody(text string) (body, rest string) {
	body, _, _ = cutAtTag(text, tag.boundsCall)
	return strings.TrimSpace(body), text[len(body):]
}

var attribute = regexp.MustCompile(`(?:^|([\w-]+)\s*)=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))`)

// pairs lists the attributes. The value in <function=f> has the key "".
func (t tag) pairs() (pairs [][2]string) {
	if strings.Contains(t.attributes, "=") {
		for _, match := range attribute.FindAllStringSubmatch(t.attributes, -1) {
			pairs = append(pairs, [2]string{match[1], html.UnescapeString(match[2] + match[3] + match[4])})
		}
	}
	return pairs
}

// attribute is the value of the first attribute that has one of the keys.
func (t tag) attribute(keys ...string) string {
	for _, pair := range t.pairs() {
		if slices.Contains(keys, pair[0]) {
			return pair[1]
		}
	}
	return ""
}

// label is the name of the tool or the argument that the tag holds, if it holds one.
func (t tag) label() string {
	if value, found := strings.CutPrefix(t.attributes, "="); found {
		return strings.Trim(value, `"' `)
	}
	return t.attribute("name", "tool", "key", "function", "tool_name")
}

// isForCalls says that the word is used for nothing but calls, whether the tag opens or closes one.
func (t tag) isForCalls() bool {
	word := t.word
	for _, suffix := range []string{"_begin", "_start", "_section", "s"} {
		word = strings.TrimSuffix(word, suffix)
	}
	return callWords[t.word] || slices.ContainsFunc(callEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// opensCall says that a call must follow, whichever tools were offered.
func (t tag) opensCall() bool {
	switch {
	case t.closing:
		return false
	case namingWords[t.word] || t.word == "function" && strings.HasPrefix(t.attributes, "="):
		return t.label() != "" && (t.word != "recipient" || strings.HasPrefix(t.attributes, "=") && !notTools[t.label()])
	}
	return t.isForCalls()
}

func (t tag) boundsCall() bool {
	return t.opensCall() || t.closing && (t.special || t.isForCalls() || t.word == "function" || t.word == "invoke" || t.word == "call")
}

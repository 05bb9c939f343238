// Package textcall reads the tool calls that a model wrote in the text of its reply, where a server
// without the right parser leaves them. Execute and import both use it:
//
//	text, thoughts := textcall.SplitThinking(content)
//	calls, tried := textcall.Read(text, tools)
//
// Each model family has its own markup, but nearly all are one shape: a tag that opens a call, the tool's
// name, and arguments as JSON, as Python or as more tags. So there is one reader for that shape (markup.go),
// and tables of the words that tags use (tag.go). Markup that is in no table is noticed when it stands around
// the name of an offered tool (unknown.go). Every part takes time in proportion to the text.
package textcall

import (
	"regexp"
	"strings"

	"toolcanary/internal/util/tree"
)

// Tools gives the schema of a tool that was offered to the model, or "" if that is unknown. It is nil when the tools are unknown.
type Tools func(name string) (schema tree.Raw, offered bool)

// Call is one call found in a text.
type Call struct {
	// Name is RawName without the prefixes and suffixes that chat templates leak.
	Name, RawName string
	// Arguments is "{}" when there were none. It is not a JSON object if the model's own were broken.
	Arguments string
}

// Read finds the calls in a reply's text, from which SplitThinking has taken the reasoning.
// tried says that the model meant to call, even if no call can be read. Mentioning a tool is not trying.
func Read(text string, tools Tools) (calls []Call, tried bool) {
	// One look at the bytes spares plain prose the search for each form.
	if text = strings.TrimSpace(text); strings.ContainsAny(text, "<[{=`") || opensPython(text) || strings.Contains(text, reactInput) {
		calls, tried = tools.callsInText(respell(text))
	} else {
		calls, tried = tools.callsOnLines(text)
	}
	return tools.named(calls), tried
}

// ReadMissed finds the calls that a server left in the text while it parsed others. Only those that tags mark count,
// since bare JSON may be a plan. Some servers leave a copy of each parsed call too, which is not a missed one.
func ReadMissed[Parsed any](text string, tools Tools, parsed []Parsed, nameOf func(Parsed) string) (missed []Call) {
	tagged, _ := tools.taggedCalls(respell(text))
	if tagged == nil {
		return nil
	}
	copies := map[string]int{}
	for _, call := range parsed {
		copies[nameOf(call)]++
	}
	for _, call := range tools.named(tagged) {
		if copies[call.Name]--; copies[call.Name] < 0 {
			missed = append(missed, call)
		}
	}
	return missed
}

// named fills in each call's Name, and drops those that have none.
func (t Tools) named(found []Call) (calls []Call) {
	for _, call := range found {
		if call.Name = t.CleanName(call.RawName); call.Name != "" {
			calls = append(calls, call)
		}
	}
	return calls
}

// callsInText tries each way of writing a call, from the most certain to the least.
func (t Tools) callsInText(written string) (calls []Call, tried bool) {
	text := unwrap(written)
	calls, rest, tried := t.leadingCalls(text)
	more, hasMarkup := t.taggedCalls(rest)
	if calls = append(calls, more...); calls == nil {
		calls = t.callsInProse(text)
	}
	if calls == nil {
		calls = t.closingPythonList(text)
	}
	if calls != nil || tried || hasMarkup {
		return calls, true
	}
	return t.callsOnLines(written)
}

// leadingCalls reads bare JSON or Python that is the whole text, or all of it before a tag.
func (t Tools) leadingCalls(text string) (calls []Call, rest string, tried bool) {
	if calls, rest, tried = t.jsonCalls(text, alone); tried && (startsWithTag(rest) || !hasLetter(rest)) {
		return calls, rest, true
	}
	if opensPython(text) {
		body, rest := cutBody(text)
		if calls = t.pythonCalls(body, alone); calls != nil {
			return calls, rest, true
		}
	}
	return nil, text, false
}

// wrapped is a text that is all one fence or code span.
var wrapped = regexp.MustCompile("(?s)^(?:```(?:[A-Za-z_]+\\s|json)?(.*?)(?:```)?|`([^`\n]+)`)$")

func unwrap(text string) string {
	if strings.HasPrefix(text, "`") && !webPageFence.MatchString(text) {
		if match := wrapped.FindStringSubmatch(text); match != nil {
			return strings.TrimSpace(match[1] + match[2])
		}
	}
	return text
}

func newCall(name, arguments string) Call {
	return Call{RawName: name, Arguments: ArgumentText([]byte(arguments))}
}

func (t Tools) lookUp(name string) (schema tree.Raw, offered bool) {
	if t == nil || name == "" {
		return "", false
	}
	return t(name)
}

// offers takes a name as the model wrote it.
func (t Tools) offers(name string) bool {
	_, offered := t.lookUp(t.CleanName(name))
	return offered
}

// schemaOf is nil if the tool or its schema is unknown.
func (t Tools) schemaOf(name string) *tree.Node {
	if schema, _ := t.lookUp(t.CleanName(name)); schema != "" {
		return schema.Node()
	}
	return nil
}

// CleanName takes off the prefixes and suffixes that chat templates leak into a name.
func (t Tools) CleanName(raw string) string {
	if _, offered := t.lookUp(raw); offered {
		return raw
	}
	name, _, _ := strings.Cut(raw, "<|")
	name = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(name), "functions."), "default_api.")
	if before, index, found := strings.Cut(name, ":"); found && isDigits(index) { // Kimi numbers its calls
		return before
	}
	return name
}

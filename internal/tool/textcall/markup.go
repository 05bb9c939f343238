package textcall

import (
	"regexp"
	"strings"

	"toolcanary/internal/util/tree"
)

// taggedCalls reads the calls that tags mark. It passes over code spans, where a tag is only quoted.
func (t Tools) taggedCalls(text string) (calls []Call, tried bool) {
	for leading := true; ; leading = false {
		at := strings.IndexAny(text, "<[`")
		if at < 0 {
			return calls, tried
		}
		opener, rest, isTag := cutTag(text[at:])
		var found []Call
		var meant bool
		switch {
		case text[at] == '`':
			text = skipCodeSpan(text[at:])
		case !isTag:
			text = text[at+1:]
		case opener.opensCall():
			found, text = t.afterOpener(opener, rest)
			meant = true
		default:
			found, text, meant = t.afterUnknownTag(opener, rest, tried || leading && at == 0)
		}
		calls, tried = append(calls, found...), tried || meant
	}
}

// skipCodeSpan passes over the span that text opens. Of most fences it passes only the backticks, since models put real calls in fences.
func skipCodeSpan(text string) string {
	if rest, isPage := skipWebPage(text); isPage {
		return rest
	}
	inside := strings.TrimLeft(text, "`")
	if len(text)-len(inside) < len("```") {
		if end := strings.IndexAny(inside, "`\n"); end >= 0 && inside[end] == '`' {
			return strings.TrimLeft(inside[end:], "`")
		}
	}
	return inside
}

var webPageFence = regexp.MustCompile("^```(?:html|jsx|tsx|vue|svelte|svg)\\s")

// skipWebPage passes over the fence that text opens, if it holds a web page and no known marker.
// A page's tags and attributes have the same everyday names as tools, such as search.
func skipWebPage(text string) (rest string, isPage bool) {
	opening := webPageFence.FindString(text)
	if opening == "" {
		return text, false
	}
	page, rest, _ := strings.Cut(text[len(opening):], "```")
	_, marker, _ := cutAtTag(page, tag.opensCall)
	return rest, marker.name == ""
}

// afterOpener reads what follows a tag that opens a call, where anything is meant as one.
func (t Tools) afterOpener(opener tag, text string) (calls []Call, rest string) {
	if name := opener.label(); name != "" {
		// Muse addresses a message to the tool, and then writes the whole call in it.
		if next, _, _ := cutTag(skipFiller(text, nil)); opener.word == "recipient" && next.opensCall() {
			return nil, text
		}
		return t.namedByTag(name, opener, text)
	}
	text = skipToName(text)
	if startsWithTag(text) {
		return nil, text
	}
	if calls, rest, tried := t.jsonCalls(text, marked); tried {
		return calls, rest
	}
	if opensPython(text) {
		body, rest := cutBody(text)
		if calls := t.pythonCalls(body, marked); calls != nil {
			return calls, rest
		}
	}
	if call, rest, ok := t.gemmaCall(text); ok {
		return []Call{call}, rest
	}
	name, rest := cutIndexedName(text)
	if !hasLetter(name) || !t.namesTool(name, skipSpace(rest)) {
		return nil, text
	}
	call, rest := t.withArguments(name, rest)
	return []Call{call}, rest
}

// namesTool tells a name after an opening tag from the first word of a sentence.
func (t Tools) namesTool(word, rest string) bool {
	if next, _, isTag := cutTag(rest); isTag {
		return t == nil || !next.boundsCall() || t.offers(word)
	}
	return startsWithAny(rest, "{(`") || t.offers(word) && !startsWithLetter(rest)
}

// cutIndexedName keeps the number in Kimi's functions.NAME:0 with the name.
func cutIndexedName(text string) (name, rest string) {
	name, rest = cutName(text)
	if after, found := strings.CutPrefix(rest, ":"); found {
		if index, after := cutName(after); isDigits(index) {
			return name + ":" + index, after
		}
	}
	return name, rest
}

// skipToName passes over what may stand between an opening tag and the name: other tokens, a fence, and DeepSeek's word "function".
func skipToName(text string) string {
	for {
		text = skipFence(text)
		next, rest, isTag := cutTag(strings.TrimPrefix(text, "function"))
		if strings.HasPrefix(text, "function") {
			isTag = isTag && next.word == "tool_sep"
		}
		if !isTag || next.closing || next.opensCall() || !next.special && !strings.HasSuffix(next.word, "name") {
			return text
		}
		text = rest
	}
}

func skipFence(text string) string {
	text = skipSpace(text)
	if rest, fenced := strings.CutPrefix(text, "```"); fenced {
		return skipSpace(strings.TrimPrefix(rest, "json"))
	}
	return text
}

// headerWords are what gpt-oss writes between a name and its arguments.
var headerWords = []string{"commentary", "analysis", "json", "code"}

// skipFiller passes over what may stand between a name and its arguments.
func skipFiller(text string, schema *tree.Node) string {
	for {
		text = skipFence(text)
		next, rest, isTag := cutTag(text)
		switch {
		case !isTag:
			for _, word := range headerWords {
				rest = strings.TrimPrefix(rest, word)
			}
			if len(rest) == len(text) || startsWithLetter(rest) {
				return text
			}
		case next.opensCall():
			return text
		case next.closing:
			if !strings.HasSuffix(next.word, "name") {
				return text
			}
		case next.word == "call_id":
			_, rest = cutName(rest)
		case !next.special && next.word != "tool_sep" && (!wrapperWords[next.word] || propertyOf(schema, next.name) != nil):
			return text
		}
		text = rest
	}
}

// namedByTag reads a call whose name is in its opening tag.
func (t Tools) namedByTag(name string, opener tag, text string) (calls []Call, rest string) {
	if opener.empty {
		return []Call{newCall(name, opener.attribute("arguments", "args", "parameters"))}, text
	}
	call, rest := t.withArguments(name, text)
	return []Call{call}, rest
}

// withArguments reads what follows a name. If that is in no known form it is kept as written: the choice of tool stands.
func (t Tools) withArguments(name, text string) (call Call, rest string) {
	schema := t.schemaOf(name)
	text = skipFiller(text, schema)
	if next, _, isTag := cutTag(text); isTag {
		if next.closing || next.opensCall() {
			return newCall(name, ""), text
		}
		if object, rest := readElements(text, schema); object != nil {
			return newCall(name, string(object.Raw())), rest
		}
	} else if startsWithAny(text, `{"`) {
		if value, length := leadingJSON(text); value != nil {
			return newCall(name, string(value)), text[length:]
		}
	}
	body, rest := cutBody(text)
	return newCall(name, bareArguments(strings.TrimSuffix(body, "```"))), rest
}

// bareArguments reads Python's (a=1) or {'a': 1}, and returns anything else as it is.
func bareArguments(text string) string {
	if inside, found := strings.CutPrefix(text, "("); found {
		arguments, _, _ := pythonArguments(inside)
		return arguments
	}
	if value := pythonValue(text); value.Is(tree.Object) {
		return string(value.Raw())
	}
	return text
}

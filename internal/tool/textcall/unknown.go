package textcall

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

// proseTags are HTML, and the tags that models put around answers, plans, results and definitions. A name in one is a mention.
var proseTags = wordSet(`a abbr article aside b blockquote body br button caption center code dd del details div dl dt em font form
	h1 h2 h3 h4 h5 h6 head header hr html i img input kbd label li mark meta ol option p pre q s samp section select small span strong
	sub summary sup table tbody td textarea th thead title tr tt u ul var
	figure footer iframe link main nav script style svg time
	answer final final_answer message msg response start_response text think thinking thought reasoning analysis plan reflection step
	note notes tip info warning error important example description source cite citation ref co item
	reply rationale scratchpad explanation sources tools_used intent category im_start begin_of_box
	result results output observation tool_response tool_result tool_output function_response function_result function_results`)

// callishWords are the words that introduce a call. One that starts with another comes before it.
var callishWords = strings.Fields("tools tool functions function func fn calling calls call invoking invoke action use using run execute name begin start")

// isCallish says that text is made of those words alone, as "Calling tool" and "TOOL_NAME" are.
func isCallish(text string) bool {
	for text != "" {
		part := slices.IndexFunc(callishWords, func(part string) bool {
			return len(text) >= len(part) && text[0]|0x20 == part[0] && strings.EqualFold(text[:len(part)], part)
		})
		if part < 0 {
			return false
		}
		if text = strings.TrimLeft(text[len(callishWords[part]):], " _.-"); text == "" {
			return true
		}
	}
	return false
}

// fieldName opens data such as YAML.
var fieldName = regexp.MustCompile(`^(?:- )?\w+ ?[:=]`)

// afterUnknownTag reads what follows a tag that is in no table, where only the name of an offered tool shows that a call is meant.
// expected says that the tag opens the reply or follows a call, so that a name which was not offered may do too.
func (t Tools) afterUnknownTag(opener tag, text string, expected bool) (calls []Call, rest string, tried bool) {
	if opener.closing || proseTags[opener.word] || opener.bracketed && !isCallish(opener.word) { // [NOTE] heads a sentence
		return nil, text, false
	}
	if t.offers(opener.name) {
		return t.toolAsTag(opener, text)
	}
	pairs := opener.pairs()
	if pairs != nil && (opener.attribute("description") != "" || describes(text)) {
		return nil, text, false
	}
	for _, pair := range pairs {
		if t.offers(pair[1]) || expected && opener.word == "function" && pair[1] == opener.label() {
			calls, rest = t.namedByTag(pair[1], opener, text)
			return calls, rest, true
		}
	}
	inside, _, _ := cutAtTag(text, func(tag) bool { return true })
	return t.insideUnknownTag(strings.TrimSpace(inside), text)
}

// describes says that text opens with a description, so the tag before it began a tool's definition.
func describes(text string) bool {
	next, rest, _ := cutTag(skipSpace(text))
	if next.closing {
		next, _, _ = cutTag(skipSpace(rest))
	}
	return next.word == "description"
}

// toolAsTag reads <NAME><k>v</k></NAME>, <NAME>{…}</NAME> and <NAME k="v"/>. Such a tag with words after it and no end is a mention.
func (t Tools) toolAsTag(opener tag, text string) (calls []Call, rest string, tried bool) {
	if pairs := opener.pairs(); pairs != nil || opener.empty {
		elements := make([]element, len(pairs))
		for i, pair := range pairs {
			elements[i] = element{key: pair[0], text: pair[1]}
		}
		return []Call{newCall(opener.name, string(objectOf(elements, t.schemaOf(opener.name), 0).Raw()))}, text, true
	}
	inside, next, rest := cutAtTag(text, func(tag) bool { return true })
	if inside = strings.TrimSpace(inside); next.closing && next.name == opener.name {
		return []Call{newCall(opener.name, bareArguments(inside))}, rest, true
	}
	isArgument := next.name != "" && !next.closing && (!proseTags[next.word] || propertyOf(t.schemaOf(opener.name), next.name) != nil)
	if strings.HasPrefix(inside, "{") || inside == "" && isArgument {
		call, rest := t.withArguments(opener.name, text)
		return []Call{call}, rest, true
	}
	return nil, text, false
}

// insideUnknownTag looks at inside, which is the part of text before the next tag.
func (t Tools) insideUnknownTag(inside, text string) (calls []Call, rest string, tried bool) {
	if inside == "" || isSentence(inside) {
		return nil, text, false
	}
	if calls, rest, _ := t.jsonCalls(skipSpace(text), alone); calls != nil {
		return calls, rest, true
	}
	after := skipSpace(text)[len(inside):]
	if calls := t.pythonCalls(inside, alone); calls != nil {
		return calls, after, true
	}
	if name, following := cutIndexedName(inside); t.offers(name) {
		if describes(after) || strings.HasPrefix(following, ",") { // a definition, or a list of names
			return nil, text, false
		}
		// The tags after the name may hold the arguments, or only close it.
		call, rest := t.withArguments(name, skipToArguments(skipSpace(text)[len(name):]))
		if written := call.Arguments != "{}" || strings.HasSuffix(text[:len(text)-len(rest)], "}"); written && tree.Raw(call.Arguments).Node().Is(tree.Object) {
			return []Call{call}, rest, true
		}
		return nil, rest, true
	}
	return nil, text, t.holdsName(inside)
}

// isSentence is true of words that end in a full stop, and hold nothing that could be an argument.
func isSentence(text string) bool {
	return strings.HasSuffix(text, ".") && strings.Contains(text, " ") && !strings.ContainsAny(text, `={(":`)
}

// skipToArguments passes over a tag that closes a name, and an unknown one that opens JSON.
func skipToArguments(text string) string {
	if next, rest, _ := cutTag(skipSpace(text)); next.closing && !next.boundsCall() {
		if following, _, _ := cutTag(skipSpace(rest)); wrapperWords[following.word] || argumentWords[following.word] || opensJSON(rest) {
			text = rest
		}
	}
	if next, rest, isTag := cutTag(skipSpace(text)); isTag && !next.opensCall() && !argumentWords[next.word] && opensJSON(rest) {
		return rest
	}
	return text
}

// opensJSON says that an object starts here, or after one more tag.
func opensJSON(text string) bool {
	_, text, _ = cutTag(skipSpace(text))
	return strings.HasPrefix(skipSpace(text), "{")
}

// holdsName says that text is data with an offered name in it, or that only words such as "call" come before the name.
func (t Tools) holdsName(text string) bool {
	isData := startsWithAny(text, "{[(") && !strings.Contains(text, "](") || fieldName.MatchString(text[:min(len(text), longestTag)])
	if t == nil || isData && strings.Contains(text, "description") {
		return false
	}
	for rest := text; rest != ""; {
		var word string
		word, rest = cutName(strings.TrimLeftFunc(rest, func(r rune) bool { return !inName(r) }))
		if t.offers(word) {
			return true
		}
		if !isData && !isCallish(word) {
			return false
		}
	}
	return false
}

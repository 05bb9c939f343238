package textcall

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/util/tree"
)

// callsOnLines reads calls that have no tags, each starting a line: [Calling tool: f({"a":1})], or f and then its JSON.
// It leaves fenced code alone, where such a line is more often an example.
func (t Tools) callsOnLines(text string) (calls []Call, tried bool) {
	// Python after a colon is only shown if the prose then goes on, as in "You can write: … Shall I?"
	var shown []Call
	var fenced, afterColon bool
	for t != nil && text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") {
			fenced = !fenced
		} else if !fenced && line != "" {
			found, meant := t.callOnLine(text)
			if found != nil && afterColon && strings.HasSuffix(line, ")") {
				shown = append(shown, found...)
			} else {
				if found != nil {
					calls = append(append(calls, shown...), found...)
				}
				shown, afterColon, tried = nil, strings.HasSuffix(line, ":"), tried || meant
			}
		}
		text = rest
	}
	return append(calls, shown...), tried || shown != nil
}

// markdown are the characters that start a line of a list, a heading, a table, a quotation or emphasis.
const markdown = " \t-+*#>|`_\"'•“‘«「『"

// callOnLine reads the call that starts on the first line of text, whose name is among its first words.
func (t Tools) callOnLine(text string) (calls []Call, tried bool) {
	const wordsTried, longestLead = 4, 60
	if startsWithAny(text, markdown) || startsWithTag(text) {
		return nil, false
	}
	line, _, _ := strings.Cut(text, "\n")
	for rest, words := line, 0; words < wordsTried; words++ {
		start := strings.TrimLeftFunc(rest, func(r rune) bool { return !inName(r) })
		lead := line[:len(line)-len(start)]
		var name string
		if name, rest = cutIndexedName(start); name == "" || len(lead) > longestLead {
			break
		}
		following := text[len(line)-len(rest):]
		if lead == "" && !startsWithAny(skipSpace(following), "{(") || lead != "" && !introducesCall(lead) || !t.offers(name) {
			if lead == "" && !isCallish(name) { // a sentence
				break
			}
			continue
		}
		if arguments, ok := t.argumentsOnLine(name, following); ok {
			return []Call{newCall(name, arguments)}, true
		}
		if strings.HasSuffix(lead, "call:") && strings.HasPrefix(rest, "{") { // Gemma, with its special tokens removed
			call, _, _ := t.gemmaCall("call:" + start)
			return []Call{call}, true
		}
		return nil, isMarkup(lead, rest)
	}
	return nil, false
}

func isSymbol(r rune) bool { return !inName(r) && !unicode.IsSpace(r) }

// introducesCall says that lead ends in a symbol, and either starts with one or is a label such as "Tool call:".
func introducesCall(lead string) bool {
	lead = strings.TrimSpace(lead)
	first, _ := utf8.DecodeRuneInString(lead)
	last, _ := utf8.DecodeLastRuneInString(lead)
	if !isSymbol(last) || strings.ContainsRune("`*,/", last) { // a slash is part of a path
		return false
	}
	return isSymbol(first) || isCallish(strings.TrimRightFunc(lead, isSymbol))
}

// isMarkup says that a name with no readable arguments is still no mention: a word in symbols comes before it, and no sentence after.
func isMarkup(lead, rest string) bool {
	first, _ := utf8.DecodeRuneInString(lead)
	next, _ := utf8.DecodeRuneInString(rest)
	label := strings.TrimFunc(lead, func(r rune) bool { return !inName(r) })
	if !hasLetter(label) || !isSymbol(first) || proseTags[strings.ToLower(label)] || strings.ContainsAny(lead, `("'`) || strings.HasPrefix(rest, "](") {
		return false
	}
	return (!strings.HasSuffix(lead, " ") || isCallish(label)) &&
		(strings.TrimSpace(rest) == "" || isSymbol(next) && !strings.ContainsRune(":,;'’", next))
}

// beforeArguments is what may stand between a name and its JSON: symbols, and one word such as "args".
var beforeArguments = regexp.MustCompile(`(?i)^[^\pL\pN{(]{0,12}(?:(?:with )?(?:arguments|args|parameters|params|input)[^\pL\pN{(]{0,12})?\(?\{`)

// argumentsOnLine takes JSON or Python arguments only if the tool has all those parameters and no sentence follows: a result or an example fails one test.
func (t Tools) argumentsOnLine(name, text string) (arguments string, ok bool) {
	var rest string
	if opening := beforeArguments.FindString(text[:min(len(text), longestTag)]); opening != "" {
		value, length := leadingJSON(text[len(opening)-1:])
		arguments, rest = string(value), text[len(opening)-1+length:]
	} else if inside, found := strings.CutPrefix(text, "("); found {
		line, _, _ := strings.Cut(inside, "\n")
		arguments, rest, _ = pythonArguments(line)
	}
	object, schema := tree.Raw(arguments).Node(), t.schemaOf(name)
	if rest, _, _ = strings.Cut(rest, "\n"); !object.Is(tree.Object) || hasLetter(rest) && strings.Contains(strings.TrimSpace(rest), " ") {
		return "", false
	}
	for _, field := range object.Fields {
		if schema != nil && propertyOf(schema, field.Key) == nil {
			return "", false
		}
	}
	return arguments, true
}

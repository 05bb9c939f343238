package textcall

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/doc"
)

var (
	pythonOpening = regexp.MustCompile(`^\s*([\w.-]+)\(`)
	// pythonToken is a string, a keyword with its equals sign, a word, or one character. A string that is never closed runs to the end.
	pythonToken = regexp.MustCompile(`(?s)^\s*(?:("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)|(\w+)\s*=|([\w.+-]+|\S))`)
	// jsonSpelling has the tokens that JSON writes in another way.
	jsonSpelling = map[string]string{"True": "true", "False": "false", "None": "null", "(": "[", ")": "]"}
	// pythonEscapes turns the inside of a Python string into that of a Go one.
	pythonEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`, "\n", `\n`)
)

// pythonCalls reads a text that is nothing but f(a=1) or [f(a=1), g()], with an offered name in it.
func (t Tools) pythonCalls(text string) (calls []Call) {
	text, listed := strings.CutPrefix(text, "[")
	for opening := pythonOpening.FindStringSubmatch(text); opening != nil; opening = pythonOpening.FindStringSubmatch(text) {
		arguments, rest, closed := pythonArguments(text[len(opening[0]):])
		if !closed && !listed {
			return nil
		}
		calls = append(calls, Call{RawName: opening[1], Arguments: arguments})
		text = strings.TrimLeft(rest, ", \t\r\n")
	}
	if text != "" && text != "]" || !slices.ContainsFunc(calls, func(c Call) bool { return t.offers(t.CleanName(c.RawName)) }) {
		return nil
	}
	return calls
}

// pythonArguments reads to the parenthesis that ends a call. Keywords with literal
// values become a JSON object. Anything else stays as it was written, and is bad arguments.
func pythonArguments(text string) (arguments, rest string, closed bool) {
	var tokens []string
	depth := 0
	for rest = text; ; {
		match := pythonToken.FindStringSubmatch(rest)
		if match == nil {
			return "(" + text, "", false
		}
		rest = rest[len(match[0]):]
		quoted, keyword, other := match[1], match[2], match[3]
		if last := len(tokens) - 1; last >= 0 && tokens[last] == "," && (other == ")" || other == "]" || other == "}") {
			tokens = tokens[:last]
		}
		switch {
		case quoted != "":
			tokens = append(tokens, jsonString(quoted))
		case keyword != "":
			tokens = append(tokens, `"`+keyword+`":`)
		case other == ")" && depth == 0:
			if object := doc.Raw("{" + strings.Join(tokens, " ") + "}").Node(); object != nil {
				return string(object.Raw()), rest, true
			}
			return "(" + text[:len(text)-len(rest)], rest, true
		default:
			switch other {
			case "(":
				depth++
			case ")":
				depth--
			}
			tokens = append(tokens, cmp.Or(jsonSpelling[other], other))
		}
	}
}

// jsonString respells a Python string. One with an escape that Go lacks, such as \d, is taken letter for letter.
func jsonString(quoted string) string {
	inside := strings.TrimSuffix(quoted[1:], quoted[:1])
	if text, err := strconv.Unquote(`"` + pythonEscapes.Replace(inside) + `"`); err == nil {
		inside = text
	}
	return doc.Compact(inside)
}

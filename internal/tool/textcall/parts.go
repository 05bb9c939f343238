package textcall

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ArgumentText reads arguments that are a string of JSON, an object, or absent.
func ArgumentText(arguments json.RawMessage) string {
	text, _ := Unquote(arguments)
	if text = strings.TrimSpace(text); text == "" || text == "null" {
		return "{}"
	}
	return text
}

// Unquote returns the text of a JSON string, and any other value as it is written.
func Unquote(value json.RawMessage) (text string, quoted bool) {
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text, true
	}
	return string(value), false
}

func skipSpace(text string) string { return strings.TrimLeft(text, " \t\r\n") }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func isDigits(text string) bool { return text != "" && strings.TrimLeft(text, "0123456789") == "" }

func startsWithLetter(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}

func startsWithAny(text, chars string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return text != "" && strings.ContainsRune(chars, first)
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '-' || r == '.'
}

// cutName splits off the run of characters that could be the name of a tool or a parameter.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, inName)
	return text[:len(text)-len(rest)], rest
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

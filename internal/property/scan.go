package property

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// source is a rule's text, with where it was written.
type source struct{ place, text string }

// fault shows the text around a byte offset, with a caret under it.
func (s source) fault(at int, problem, fix string) error {
	const reach = 40 // characters on each side
	flat := func(text string) string {
		return display.Line(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(text))
	}
	before := []rune(s.text[:at])
	shown := flat(string(before[max(0, len(before)-reach):]))
	if len(before) > reach {
		shown = "…" + shown
	}
	return fault.Input(s.place, fmt.Sprintf("%s, at character %d\n    %s%s\n    %s^",
		problem, len(before)+1, shown, flat(display.Shorten(s.text[at:], reach)), strings.Repeat(" ", uniseg.StringWidth(shown))), fix)
}

// scanner reads a source. After its first error it reads as if at the end, so a parser need not check each step.
type scanner struct {
	source
	at  int
	err error
}

func (s *scanner) fail(at int, problem, fix string) {
	if s.err == nil {
		s.err = s.fault(at, problem, fix)
	}
	s.at = len(s.text)
}

// next skips white space, and returns the offset of what follows.
func (s *scanner) next() int {
	s.at = len(s.text) - len(strings.TrimLeftFunc(s.text[s.at:], unicode.IsSpace))
	return s.at
}

// peek returns the longest run of such characters that comes next.
func (s *scanner) peek(belongs func(rune) bool) string {
	rest := s.text[s.next():]
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, belongs))]
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// take reads the first of the symbols or whole words that comes next, and returns it, or "".
func (s *scanner) take(options ...string) string {
	word := s.peek(inWord)
	for _, option := range options {
		if word == option || word == "" && strings.HasPrefix(s.text[s.at:], option) {
			s.at += len(option)
			return option
		}
	}
	return ""
}

// expect reads each of a phrase's words or symbols.
func (s *scanner) expect(phrase, fix string) {
	for part := range strings.FieldsSeq(phrase) {
		if s.take(part) == "" {
			s.unexpected(strconv.Quote(part), fix)
		}
	}
}

func (s *scanner) unexpected(wanted, fix string) {
	found := "the end"
	if word := s.peek(inWord); word != "" {
		found = strconv.Quote(display.Shorten(word, LongestName))
	} else if r, size := utf8.DecodeRuneInString(s.text[s.at:]); size > 0 {
		found = strconv.Quote(string(r))
	}
	s.fail(s.at, "expected "+wanted+" but found "+found, fix)
}

// literal reads text in quotes, or else a bare run of characters outside stops.
func (s *scanner) literal(what, stops string) (text string, quoted bool) {
	const longest = 1000
	start := s.next()
	if quote := s.take(`"`, `'`); quote != "" {
		text, quoted = s.quoted(quote[0]), true
	} else if text = s.peek(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(`(),"'“”‘’`+stops, r) }); text == "" {
		s.unexpected(what, "Put it in straight quotes if it holds a space, a comma or a parenthesis.")
	} else {
		s.at += len(text)
	}
	if len(text) > longest {
		s.fail(start, fmt.Sprintf("%s is longer than %d bytes", what, longest), "Match its start with a glob, as in abc*.")
		return "", false
	}
	return text, quoted
}

// quoted reads up to the closing quote. A backslash escapes that quote or itself, and otherwise stays, as in a Windows path.
func (s *scanner) quoted(quote byte) string {
	var text []byte
	for i := s.at; i < len(s.text); i++ {
		if s.text[i] == quote {
			s.at = i + 1
			return string(text)
		}
		if s.text[i] == '\\' && i+1 < len(s.text) && (s.text[i+1] == quote || s.text[i+1] == '\\') {
			i++
		}
		text = append(text, s.text[i])
	}
	s.fail(s.at-1, "this quote is never closed", "End the text with "+string(quote)+".")
	return ""
}

// spell writes what literal reads.
func spell(text string, quoted bool) string {
	if !quoted {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

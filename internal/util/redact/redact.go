// Package redact takes keys that the program was given out of text that a server, a model or an agent wrote.
// Package scrub does the other job: it finds credentials that nobody named, in imported logs.
package redact

import (
	"html"
	"regexp"
	"strconv"
	"strings"
)

const (
	redacted = "[key]"
	// ShortestRealKey tells a key from the stand-ins that local servers take, such as "EMPTY", which a model may well say.
	ShortestRealKey = 8
	// deepestEscape bounds the escapes undone for one character, or a run of backslashes would take quadratic time.
	deepestEscape = 8
)

// Keys replaces each key in text with [key], however JSON, a URL or HTML has escaped it, also one on top of another.
func Keys(text string, keys ...string) string {
	for _, key := range keys {
		text = hide(text, key)
	}
	return text
}

var (
	endsInWord   = regexp.MustCompile(`[\pL\pN]$`)
	endsInEscape = regexp.MustCompile(`(%(25)*[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\[nrt])$`)
	startsInWord = regexp.MustCompile(`^[\pL\pN]`)
)

// hide replaces the key. A short one goes only where it stands alone, or the key "x" would take a letter out of "context".
func hide(text, key string) string {
	if key == "" {
		return text
	}
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != key[0] && c != '\\' && c != '%' && c != '&' {
			continue
		}
		after, found := cutSpelling(key, text[i:i+1], text[i+1:], 0)
		if found && (len(key) >= ShortestRealKey || standsAlone(text[:i], after)) {
			out.WriteString(text[done:i] + redacted)
			done = len(text) - len(after)
			i = done - 1
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func standsAlone(before, after string) bool {
	before = before[max(len(before)-2*deepestEscape, 0):]
	return (!endsInWord.MatchString(before) || endsInEscape.MatchString(before)) && !startsInWord.MatchString(after)
}

// cutSpelling reports whether head and then rest open with a spelling of key, and returns what follows it.
// head is one byte of the text, or what depth escapes have stood for.
func cutSpelling(key, head, rest string, depth int) (after string, found bool) {
	if meant, tail, ok := unescape(head, rest); ok && depth < deepestEscape {
		if after, found = cutSpelling(key, meant, tail, depth+1); found {
			return after, true
		}
	}
	switch key, found = strings.CutPrefix(key, head); {
	case found && key == "":
		return rest, true
	case found && rest != "":
		return cutSpelling(key, rest[:1], rest[1:], 0)
	}
	return "", false
}

// unescape undoes the escape that head opens, if it opens one.
func unescape(head, rest string) (meant, tail string, ok bool) {
	const longestEntity = 12
	switch {
	case head == "+":
		return " ", rest, true
	case rest == "":
	case head == "%" && len(rest) >= 2:
		b, err := strconv.ParseUint(rest[:2], 16, 8)
		return string([]byte{byte(b)}), rest[2:], err == nil
	case head == "&":
		if name, _, closed := strings.Cut(rest[:min(len(rest), longestEntity)], ";"); closed {
			meant = html.UnescapeString("&" + name + ";")
			return meant, rest[len(name)+1:], !strings.Contains(meant, name)
		}
	case head != `\`:
	case strings.ContainsRune(`\/"'`, rune(rest[0])):
		return rest[:1], rest[1:], true
	case rest[0] == 'u' && len(rest) >= 5:
		r, err := strconv.ParseUint(rest[1:5], 16, 16)
		return string(rune(r)), rest[5:], err == nil
	}
	return "", "", false
}

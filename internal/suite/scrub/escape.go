package scrub

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// deepestEscape is the most levels of JSON within JSON that are read.
const deepestEscape = 5

// escapeReader returns what the escape at the start of text stands for, and its length. The length is 0 if there is none.
type escapeReader func(text string) (meant string, length int)

// backslashEscape reads the escapes of JSON, and Python's \'.
func backslashEscape(text string) (meant string, length int) {
	if len(text) < 2 || text[0] != '\\' {
		return "", 0
	}
	if i := strings.IndexByte(`"'\/bfnrt`, text[1]); i >= 0 {
		return "\"'\\/\b\f\n\r\t"[i : i+1], 2
	}
	first, ok := codeUnit(text)
	if !ok {
		return "", 0
	}
	if second, ok := codeUnit(text[6:]); ok && utf16.DecodeRune(first, second) != utf8.RuneError {
		return string(utf16.DecodeRune(first, second)), 12
	}
	return string(first), 6
}

func codeUnit(text string) (unit rune, ok bool) {
	if len(text) < 6 || text[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(n), err == nil
}

// percentEscape reads the escapes of a URL.
func percentEscape(text string) (meant string, length int) {
	if len(text) < 3 || text[0] != '%' {
		return "", 0
	}
	n, err := strconv.ParseUint(text[1:3], 16, 8)
	if err != nil {
		return "", 0
	}
	return string([]byte{byte(n)}), 3
}

// undoEscapes undoes one level of escapes. If origins is not nil and there are any,
// it receives the place in text of each byte of the result, and then the length of text.
func undoEscapes(text string, read escapeReader, origins *[]int32) string {
	var out strings.Builder
	note := func(from, count, step int) {
		for i := 0; origins != nil && i < count; i++ {
			*origins = append(*origins, int32(from+i*step))
		}
	}
	done := 0
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' && text[i] != '%' {
			continue
		}
		if meant, length := read(text[i:]); length > 0 {
			out.Grow(len(text) - done)
			out.WriteString(text[done:i])
			out.WriteString(meant)
			note(done, i-done, 1)
			note(i, len(meant), 0)
			done = i + length
			i = done - 1
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	note(done, len(text)-done+1, 1)
	return out.String()
}

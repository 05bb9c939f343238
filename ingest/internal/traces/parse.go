package traces

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/jsonlite"
)

var (
	errNotJSON = errors.New("the record is not valid JSON")
	errNotUTF8 = errors.New("the record is not UTF-8; save the file as UTF-8")
)

// smallRecord is the size up to which no record can cost the parser much memory.
const smallRecord = 64 << 10

// parse reads one JSON value within the limits, with Python's NaN and Infinity as null.
// The value's strings may share memory with text. No error quotes it.
func parse(text string) (value, error) {
	if !utf8.ValidString(text) {
		return value{}, errNotUTF8
	}
	costly := false
	if len(text) > smallRecord || len(text) > maxDepth && strings.Count(text, "{")+strings.Count(text, "[") > maxDepth {
		depth, err := measure(text)
		if err != nil {
			return value{}, err
		}
		// The parser's error holds a copy of the offending token for each level above it.
		costly = depth*len(text) > maxDepth*smallRecord
	}
	node := parseJSON(text, costly)
	if node == nil && (strings.Contains(text, "NaN") || strings.Contains(text, "Infinity")) {
		node = parseJSON(nullNonFinite(text), costly)
	}
	if node == nil {
		return value{}, errNotJSON
	}
	return value{node}, nil
}

func isJSON(text []byte) bool {
	return jsonlite.Valid(frozen(text)) || jsonlite.Valid(nullNonFinite(frozen(text)))
}

// parseJSON returns nil if text is not JSON.
func parseJSON(text string, checkFirst bool) *jsonlite.Value {
	if checkFirst && !jsonlite.Valid(text) {
		return nil
	}
	node, _ := jsonlite.ParseMaxDepth(text, maxDepth+1)
	return node
}

// measure returns how deep text nests, or the limit that it breaks.
func measure(text string) (deepest int, err error) {
	depth, values := 0, 0
	tokens := jsonlite.Tokenize(text)
	for token, ok := tokens.Next(); ok; token, ok = tokens.Next() {
		switch token[0] {
		case '{', '[':
			values++
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		case ',':
			values++
		}
		switch {
		case depth < 0:
			return 0, errNotJSON
		case depth > maxDepth:
			return 0, errTooDeep
		case values > maxValues:
			return 0, errTooMany
		}
	}
	return deepest, nil
}

// nullNonFinite keeps the layout, by which a format may find a line within the record.
func nullNonFinite(text string) string {
	var mended strings.Builder
	mended.Grow(len(text))
	tokens, copied, end := jsonlite.Tokenize(text), 0, 0
	for token, ok := tokens.Next(); ok; token, ok = tokens.Next() {
		start := end + strings.Index(text[end:], token)
		if end = start + len(token); token == "NaN" || token == "Infinity" || token == "-Infinity" {
			mended.WriteString(text[copied:start])
			mended.WriteString("null")
			copied = end
		}
	}
	mended.WriteString(text[copied:])
	return mended.String()
}

// unquote returns the content of a string that the parser has accepted.
func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	content, _ := jsonlite.AppendUnquote(make([]byte, 0, len(quoted)-2), quoted)
	return frozen(content)
}

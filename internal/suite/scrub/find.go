package scrub

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// shortestSecret keeps a labelled "no" or "123" from taking every other one with it.
const shortestSecret = 4

// verdict says what the finder takes a value for.
type verdict int8

const (
	// possible is a value in a credential's place that looks like a word, a placeholder or code. Only a Scrubber replaces it.
	possible verdict = iota
	certain
	// paging is a cursor into a list. It is no credential, even if it is passed back as "token" or has the form of a JWT.
	paging
)

type finding struct {
	value string
	verdict
}

// Credentials returns the keys, tokens and passwords that a text shows.
func Credentials(text string) []string { return credentials(find(nil, text)) }

func credentials(found []finding) (values []string) {
	if found == nil {
		return nil
	}
	skip := map[string]bool{}
	for _, f := range found {
		skip[f.value] = skip[f.value] || f.verdict == paging
	}
	for _, f := range found {
		if f.verdict == certain && !skip[f.value] {
			values, skip[f.value] = append(values, f.value), true
		}
	}
	return values
}

// find appends what text shows. JSON is not parsed, since it may be cut off or stand in other text.
// Instead the text is read again with one level of escapes undone, which brings out JSON within a JSON string.
func find(found []finding, text string) []finding {
	for range deepestEscape {
		f := finder{text: text, found: found}
		f.scan()
		if found = f.found; !f.clued && !strings.Contains(text, `\u`) {
			break
		}
		if strings.Contains(text, "%3D") { // the = of an address within an address
			f = finder{text: undoEscapes(text, percentEscape, nil), found: found}
			f.scan()
			found = f.found
		}
		plainer := undoEscapes(text, backslashEscape, nil)
		if len(plainer) == len(text) {
			break
		}
		text = plainer
	}
	return found
}

// clue is a piece of text near which a credential may stand: a label, or the start of a key.
type clue struct {
	// text is compared without regard to the case of ASCII letters. A space in it also matches "_", "-" or nothing.
	text string
	read func(f *finder, from, to int)
}

// clueIndex finds the clues that begin with three given bytes.
type clueIndex struct {
	slots [1 << slotBits]uint16 // a place in lists, or 0
	lists [][]*clue
}

const slotBits = 14

// slotOf takes three bytes, the first one highest, and ignores the bit that tells a capital letter from a small one.
func slotOf(window uint32) uint32 {
	return (window&0xffffff | 0x202020) * 0x9e3779b1 >> (32 - slotBits)
}

var clues = sync.OnceValue(func() *clueIndex {
	index := &clueIndex{lists: [][]*clue{nil}}
	for _, c := range slices.Concat(formClues(), labelClues()) {
		for _, text := range casesOf(c.text) {
			slot := &index.slots[slotOf(uint32(text[0])<<16|uint32(text[1])<<8|uint32(text[2]))]
			if *slot == 0 {
				*slot, index.lists = uint16(len(index.lists)), append(index.lists, nil)
			}
			index.lists[*slot] = append(index.lists[*slot], &clue{text, c.read})
		}
	}
	return index
})

// casesOf spells out the cases of letters beyond ASCII, which matching does not fold.
func casesOf(text string) []string {
	first, size := utf8.DecodeRuneInString(text)
	all := []string{text, string(unicode.ToUpper(first)) + text[size:], strings.ToUpper(text)}
	return slices.CompactFunc(all, func(a, b string) bool { return matchClue(a, b) == len(a) })
}

// matchClue returns the length of the clue at the start of text, or 0.
func matchClue(text, clue string) int {
	at := 0
	for i := range len(clue) {
		switch c := clue[i]; {
		case at == len(text):
			return 0
		case text[at] == c || isLetter(c) && text[at]|0x20 == c|0x20 || c == ' ' && (text[at] == '_' || text[at] == '-'):
			at++
		case c != ' ':
			return 0
		}
	}
	return at
}

// finder reads one text.
type finder struct {
	text  string
	found []finding
	clued bool // a clue was met

	reached int // how far the reading of the current clue has looked
	// resume says where a clue counts again after a long value. Reading that value from each clue within it would take quadratic time.
	resume map[*clue]int
}

// scan is the hot path of an import: one multiplication and one look-up for each byte.
func (f *finder) scan() {
	index, text := clues(), f.text
	var window uint32
	for i := range len(text) {
		window = window<<8 | uint32(text[i])
		if list := index.slots[slotOf(window)]; list != 0 && i >= 2 {
			f.try(index.lists[list], i-2)
		}
	}
}

func (f *finder) try(candidates []*clue, from int) {
	const longValue = 256
	for _, c := range candidates {
		length := matchClue(f.text[from:], c.text)
		if length == 0 || from < f.resume[c] {
			continue
		}
		f.clued, f.reached = true, from
		if c.read(f, from, from+length); f.reached > from+longValue {
			if f.resume == nil {
				f.resume = map[*clue]int{}
			}
			f.resume[c] = f.reached
		}
	}
}

func (f *finder) add(value string, v verdict) {
	if len(value) >= shortestSecret && value != "true" && value != "false" && value != "null" {
		f.found = append(f.found, finding{value, v})
	}
}

// at is the byte at a place, or 0 outside the text.
func (f *finder) at(i int) byte {
	if i < 0 || i >= len(f.text) {
		return 0
	}
	return f.text[i]
}

// span returns the run of letters, digits and the bytes of others that starts at from.
func (f *finder) span(from int, others string) string {
	to := from
	for to < len(f.text) && (isAlphanumeric(f.text[to]) || strings.IndexByte(others, f.text[to]) >= 0) {
		to++
	}
	f.reached = max(f.reached, to)
	return f.text[from:to]
}

// upTo returns the text from a place to the first of stops, or to the end.
func (f *finder) upTo(from int, stops string) string {
	rest := f.text[from:]
	if i := strings.IndexAny(rest, stops); i >= 0 {
		rest = rest[:i]
	}
	f.reached = max(f.reached, from+len(rest))
	return rest
}

// skip returns the first place from i on that holds none of these bytes.
func (f *finder) skip(i int, these string) int {
	for i < len(f.text) && strings.IndexByte(these, f.text[i]) >= 0 {
		i++
	}
	return i
}

// before returns up to n bytes that end at i, in lower case.
func (f *finder) before(i, n int) string { return strings.ToLower(f.text[max(i-n, 0):i]) }

func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isCapital(c byte) bool      { return 'A' <= c && c <= 'Z' }
func isSmall(c byte) bool        { return 'a' <= c && c <= 'z' }
func hasDigit(text string) bool  { return strings.ContainsAny(text, digits) }

func hasPrefixIn(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasSuffixIn(text string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func containsAnyOf(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

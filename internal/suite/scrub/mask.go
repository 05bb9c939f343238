package scrub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"toolcanary/internal/util/tree"
)

// Masking says what is known beside the texts. The zero value knows nothing.
type Masking struct {
	// Secret values are masked even if nothing in the texts marks them.
	Secret []string
	// Public reports whether a value must stay, because it is stored anyway. It may be nil.
	Public func(value string) bool
}

// Mask replaces the credentials in texts that belong together, such as those of a trace, and reports whether it found any.
// A value that one text shows goes from all, however it is escaped there, and JSON stays JSON.
//
// A mask has its value's length and kind, and a number: Xxxxxxxx1 for the first one found. So equal values stay equal and
// others stay apart, while nothing of the mask comes from a hash by which a guess could be checked. Masking twice changes nothing.
func (m Masking) Mask(texts ...*string) (changed bool) {
	var found []finding
	for _, text := range texts {
		found = find(found, *text)
	}
	values := append(credentials(found), m.Secret...)
	if len(values) == 0 {
		return false
	}
	taken := map[string]bool{}
	for _, value := range values {
		taken[value] = true
	}
	r, number := &replacer{}, 0
	for _, value := range values {
		if len(value) < shortestSecret || r.masks[value] != "" || isMask(value) || m.Public != nil && m.Public(value) {
			continue
		}
		number++
		for taken[maskOf(value, number)] || number%10 == 9 { // a last 9 could not be told from the filler of a number
			number++
		}
		taken[maskOf(value, number)] = true
		r.add(value, maskOf(value, number))
	}
	return r.replaceAll(texts)
}

func (r *replacer) replaceAll(texts []*string) (changed bool) {
	if r.masks == nil {
		return false
	}
	for _, text := range texts {
		masked := r.replace(*text)
		// A value may match across the syntax of JSON, or be one of its numbers.
		if masked != *text && !json.Valid([]byte(masked)) && json.Valid([]byte(*text)) {
			masked = r.replaceInJSON(*text)
		}
		changed, *text = changed || masked != *text, masked
	}
	return changed
}

// Masked is Mask for a text that stands alone.
func Masked(text string) string {
	Masking{}.Mask(&text)
	return text
}

// Holds reports whether Mask would find value in text.
func Holds(text, value string) bool {
	var r replacer
	if len(value) >= shortestSecret {
		r.add(value, value)
	}
	return r.swapsIn(text, 1) != nil
}

const (
	// separating characters are kept by a mask. None needs an escape in JSON or in a URL's path.
	separating = "-_. "
	// numberDigits is the most digits that pad a mask's number. With three, a code such as tok_9f31c2 still reads as one.
	numberDigits = 3
)

// maskOf keeps what a schema may ask of a value: its length, its prefix, its separators, and whether it is digits, hexadecimal or letters.
// It grows only where the number does not fit.
func maskOf(value string, number int) string {
	prefix := prefixOf(value, otherPrefixes...)
	if len(value)-len(prefix) < shortToken {
		prefix = ""
	}
	rest := value[len(prefix):]
	filler, tail := 'x', fmt.Sprintf("%0*d", min(len(digitsOf(rest)), numberDigits), number)
	switch {
	case strings.Trim(rest, digits+separating) == "":
		filler, tail = '9', strconv.Itoa(number)
	case hasDigit(rest) && strings.Trim(strings.ToLower(rest), digits+"abcdef-") == "":
		filler = 'f'
	case !hasDigit(rest):
		tail = strings.Map(func(r rune) rune { return 'a' + r - '0' }, tail)
	}
	var mask []byte
	for _, r := range rest {
		if !strings.ContainsRune(separating, r) {
			r = filler
		}
		mask = append(mask, byte(r))
	}
	kept := len(mask) - len(tail)
	if fillers := strings.Count(string(mask[:max(kept, 0)]), string(filler)); fillers < fewestFillers {
		mask, kept = []byte(strings.Repeat(string(filler), max(kept, fewestFillers))), max(kept, fewestFillers)
	}
	made := string(mask[:kept]) + tail
	if !strings.ContainsFunc(rest, unicode.IsLower) {
		made = strings.ToUpper(made)
	} else if filler == 'x' && strings.ContainsFunc(rest, unicode.IsUpper) {
		made = strings.Replace(made, "x", "X", 1)
	}
	return prefix + made
}

// fewestFillers lets a mask be told from a real value.
const fewestFillers = 3

func isMask(value string) bool {
	rest := strings.ToLower(value[len(prefixOf(value, otherPrefixes...)):])
	for _, form := range []struct{ filler, tail string }{{"x", digits}, {"x", "abcdefghij"}, {"f", digits}, {"9", digits}} {
		tail := strings.TrimLeft(rest, form.filler+separating)
		if strings.Count(rest[:len(rest)-len(tail)], form.filler) >= fewestFillers && tail != "" && len(tail) <= numberDigits && strings.Trim(tail, form.tail) == "" {
			return true
		}
	}
	return false
}

// replacer finds many values in one pass over a text.
type replacer struct {
	masks map[string]string
	// lengths has those of the values that begin with the same shortestSecret bytes, longest first.
	lengths map[string][]int
	first   [256]bool
}

func (r *replacer) add(value, mask string) {
	if r.masks == nil {
		r.masks, r.lengths = map[string]string{}, map[string][]int{}
	}
	start := value[:shortestSecret]
	r.masks[value], r.first[value[0]] = mask, true
	if i, known := slices.BinarySearchFunc(r.lengths[start], len(value), func(a, b int) int { return b - a }); !known {
		r.lengths[start] = slices.Insert(r.lengths[start], i, len(value))
	}
}

func (r *replacer) replace(text string) string {
	swaps := r.swapsIn(text, 1)
	if swaps == nil {
		return text
	}
	slices.SortFunc(swaps, func(a, b swap) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	var out strings.Builder
	done := 0
	for _, s := range swaps {
		if s.from >= done {
			out.WriteString(text[done:s.from])
			out.WriteString(s.standIn)
		}
		done = max(done, s.to)
	}
	return out.String() + text[done:]
}

// replaceInJSON takes valid JSON a string or a number at a time. A number whose mask is none becomes a string.
func (r *replacer) replaceInJSON(text string) string {
	return jsonScalar.ReplaceAllStringFunc(text, func(scalar string) string {
		content := scalar
		if scalar[0] == '"' {
			content = undoEscapes(scalar[1:len(scalar)-1], backslashEscape, nil)
		}
		masked := r.replace(content)
		switch {
		case masked == content:
			return scalar
		case scalar[0] != '"' && json.Valid([]byte(masked)):
			return masked
		}
		return tree.Compact(masked)
	})
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// swapsIn finds the values in text as it is, and under its escapes.
func (r *replacer) swapsIn(text string, depth int) []swap {
	swaps := r.spelledIn(text)
	for i, read := range []escapeReader{backslashEscape, percentEscape} {
		var origins []int32
		if plainer := undoEscapes(text, read, &origins); origins != nil && depth < deepestEscape {
			next := depth + 1
			if i > 0 {
				next = deepestEscape // URLs stand in JSON, and seldom the other way round
			}
			for _, s := range r.swapsIn(plainer, next) {
				swaps = append(swaps, swap{int(origins[s.from]), int(origins[s.to]), s.standIn})
			}
		}
	}
	return swaps
}

func (r *replacer) spelledIn(text string) (swaps []swap) {
	for i := 0; i+shortestSecret <= len(text); i++ {
		if !r.first[text[i]] {
			continue
		}
		for _, length := range r.lengths[text[i:i+shortestSecret]] {
			if i+length > len(text) {
				continue
			}
			if mask := r.masks[text[i:i+length]]; mask != "" && isOccurrence(text, i, i+length) {
				swaps, i = append(swaps, swap{i, i + length, mask}), i+length-1
				break
			}
		}
	}
	return swaps
}

// isOccurrence is false where a weak password only happens to be spelt by other text: a part of a word or a number, or a parameter's name.
func isOccurrence(text string, from, to int) bool {
	value, before, after := text[from:to], text[:from], text[to:]
	switch {
	case looksRandom(value, 12), strings.HasSuffix(before, " -p") && unlikeWord(value):
		return true
	case !standsAlone(text, from, to):
		return false
	case strings.Trim(value, digits) == "":
		continues := func(mark, beyond string) bool {
			return strings.ContainsAny(mark, ".-:/") && hasDigit(beyond)
		}
		return !continues(after[:min(len(after), 1)], after[min(len(after), 1):min(len(after), 2)]) &&
			!continues(before[max(from-1, 0):], before[max(from-2, 0):max(from-1, 0)])
	case unlikeWord(value):
		return true
	}
	return !strings.HasSuffix(before, "_") && !strings.HasPrefix(after, "_") && !strings.HasPrefix(strings.TrimLeft(after, `\`), `":`)
}

package score

import (
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/score/intent"
	"toolcanary/internal/tool/english"
)

// number is one reading of some digits.
type number struct {
	value float64
	// step is the value of its last digit, which says how far it may have been rounded.
	step float64
}

// figure is a run of digits and separators in a text.
type figure struct {
	// readings has one entry, or two where the spelling is ambiguous. A reading of 1,2,3 has several numbers.
	readings    [][]number
	written     string
	standsAlone bool // no letter comes right before it, as in v2
	// dotted marks a version, an address or a date, such as 1.2.3, whose parts are no quantities.
	dotted bool
}

// has says whether the figure holds a number that passes the test: maybe, if its readings disagree.
func (f figure) has(test func(number) bool) verdict {
	return f.agree(func(reading []number) bool { return slices.ContainsFunc(reading, test) })
}

func (f figure) agree(test func(reading []number) bool) verdict {
	switch first := test(f.readings[0]); {
	case len(f.readings) > 1 && test(f.readings[1]) != first:
		return maybe
	case first:
		return met
	}
	return unmet
}

// numerals reads the numbers of a text in which plain has been applied.
type numerals struct {
	text string
	// context gives the language where the text itself shows none, as "1.234" does.
	context string
	mark    *byte // what decimalMark found
	table   *bool // what isTable found
}

// groupMark is what plain makes of the marks that only ever part thousands, such as a thin space.
const groupMark = '\''

var (
	// tableComma is a comma with a letter right after it, or between a letter and a digit. Prose has none.
	tableComma = regexp.MustCompile(`[\w"],[A-Za-z"]|[A-Za-z"],\d`)
	exponent   = regexp.MustCompile(`^[eE][-+]?\d{1,3}\b`)
	// magnitudes follow digits in Chinese, Japanese and Korean: 3万5千 is 35,000.
	magnitudes = map[rune]float64{'千': 1e3, '천': 1e3, '万': 1e4, '萬': 1e4, '만': 1e4, '亿': 1e8, '億': 1e8, '억': 1e8}
)

// figures yields each figure with the place where it starts.
func (n *numerals) figures() iter.Seq2[int, figure] {
	return func(yield func(int, figure) bool) {
		for start := 0; start < len(n.text); start++ {
			if !isDigit(n.text[start]) {
				continue
			}
			if before := byteAt(n.text, start-2); byteAt(n.text, start-1) == '.' && strings.IndexByte(" \n($-=", before) >= 0 {
				start-- // .5
			}
			f := n.figureAt(start)
			if f.standsAlone = !isLetter(byteAt(n.text, start-1)); hasMinus(n.text[:start]) {
				for _, reading := range f.readings {
					reading[0].value = -reading[0].value
				}
			}
			if !yield(start, f) {
				return
			}
			start += len(f.written) - 1
		}
	}
}

func (n *numerals) figureAt(start int) (f figure) {
	end := n.runEnd(start)
	if spacedEnd := n.spacedEnd(start, end); spacedEnd > end {
		if f.readings = n.readSpaced(n.text[start:spacedEnd]); f.readings != nil {
			end = spacedEnd
		}
	}
	if run := n.text[start:end]; f.readings == nil {
		f.readings, f.dotted = n.read(run, n.isListed(start, end))
	}
	if len(f.readings[0]) == 1 && !f.dotted {
		f.readings, end = n.scale(f.readings, end)
	}
	f.written = n.text[start:end]
	return f
}

// runEnd is where the digits from start end, with the separators between them.
func (n *numerals) runEnd(start int) int {
	end := start + 1
	for isDigit(byteAt(n.text, end)) || strings.IndexByte(".,'", byteAt(n.text, end)) >= 0 && isDigit(byteAt(n.text, end+1)) {
		end++
	}
	return end
}

// spacedEnd extends a run of up to three digits over the groups that follow it after single spaces, as in 1 234 567,8.
func (n *numerals) spacedEnd(start, end int) int {
	const mostGroups = 5 // a longer row of numbers is a list
	if end-start > 3 || !allDigits(n.text[start:end]) || isDigit(byteAt(n.text, start-2)) && n.text[start-1] == ' ' {
		return end
	}
	for range mostGroups {
		if byteAt(n.text, end) != ' ' || end+4 > len(n.text) || !allDigits(n.text[end+1:end+4]) || isDigit(byteAt(n.text, end+4)) {
			break
		}
		next := n.runEnd(end + 1)
		if next > end+4 {
			return next
		}
		end = next
	}
	return end
}

// readSpaced reads 1 234 as one number. English does not group with spaces, so there it may also be two.
func (n *numerals) readSpaced(run string) [][]number {
	joined := strings.ReplaceAll(run, " ", string(groupMark))
	whole, withPoint := parseNumber(joined, '.')
	if !withPoint {
		var withComma bool
		if whole, withComma = parseNumber(joined, ','); !withComma {
			return nil
		}
	}
	if !withPoint || strings.Contains(run, " 0") || n.decimalMark() != '.' {
		return [][]number{{whole}}
	}
	return [][]number{{whole}, split(run, " ")}
}

// read gives the readings of a run. listed says that its commas may part the items of a list.
func (n *numerals) read(run string, listed bool) (readings [][]number, dotted bool) {
	point, withPoint := parseNumber(run, '.')
	if withPoint && !strings.ContainsAny(run, ".,") {
		return [][]number{{point}}, false
	}
	switch comma, withComma := parseNumber(run, ','); {
	case withPoint && withComma && !listed && n.decimalMark() == 0:
		return [][]number{{point}, {comma}}, false
	case withComma && !listed && (!withPoint || n.decimalMark() == ','):
		return [][]number{{comma}}, false
	case withPoint:
		return [][]number{{point}}, false
	}
	return [][]number{split(run, ",'")}, !strings.ContainsAny(run, ",'")
}

// isListed reports whether a run with a comma stands in brackets, as in [3,5], or in comma-separated text.
func (n *numerals) isListed(start, end int) bool {
	if !strings.Contains(n.text[start:end], ",") {
		return false
	}
	if n.table == nil {
		n.table = new(tableComma.MatchString(n.text))
	}
	before, after := byteAt(n.text, start-1), byteAt(n.text, end)
	// After a space, a quote or a currency sign, the run is part of one cell.
	startsCell := start == 0 || before < utf8.RuneSelf && strings.IndexByte(` "$`, before) < 0
	inTable := *n.table && startsCell && (end == len(n.text) || after != ' ')
	return inTable || before == '[' || after == ']' || before == '(' && after == ')' && n.decimalMark() == '.'
}

// scale applies the exponent or the magnitudes that follow a number at end, and returns where they end.
func (n *numerals) scale(readings [][]number, end int) ([][]number, int) {
	factor, added := 1.0, 0.0
	if byteAt(n.text, end)|0x20 == 'e' {
		if written := exponent.FindString(n.text[end:]); written != "" {
			power, _ := strconv.Atoi(written[1:]) // the pattern has checked it
			factor, end = math.Pow10(power), end+len(written)
		}
	}
	lastStep := 0.0
	if magnitude, next := n.magnitudeAt(end); magnitude > 0 {
		if factor, end = magnitude, next; magnitude == 1e3 && len(readings) == 1 && !isDigit(byteAt(n.text, end)) {
			// 5千克 is 5 kilograms, and 5千円 is 5,000 yen.
			return append(readings, []number{{readings[0][0].value * factor, readings[0][0].step * factor}}), end
		}
		for isDigit(byteAt(n.text, end)) {
			runEnd := n.runEnd(end)
			part, readable := parseNumber(n.text[end:runEnd], '.')
			smaller, next := n.magnitudeAt(runEnd)
			if smaller = max(smaller, 1); !readable || part.value*smaller >= magnitude || smaller >= magnitude {
				break
			}
			added, lastStep, magnitude, end = added+part.value*smaller, part.step*smaller, smaller, next
		}
	}
	for _, reading := range readings {
		if reading[0] = (number{reading[0].value*factor + added, reading[0].step * factor}); lastStep > 0 {
			reading[0].step = lastStep
		}
	}
	return readings, end
}

// magnitudeAt is 0 if there is none. 千万 is ten million.
func (n *numerals) magnitudeAt(at int) (magnitude float64, end int) {
	for end = at; byteAt(n.text, end) >= utf8.RuneSelf; {
		r, size := utf8.DecodeRuneInString(n.text[end:])
		if magnitudes[r] <= magnitude {
			break
		}
		magnitude, end = max(magnitude, 1)*magnitudes[r], end+size
	}
	return magnitude, end
}

// decimalMark is the text's own: '.', ',' or 0 where that is not known. English and the languages of East Asia
// use a point. In any other, only the text's unambiguous numbers tell.
func (n *numerals) decimalMark() byte {
	if n.mark == nil {
		n.mark = new(n.findDecimalMark())
	}
	return *n.mark
}

func (n *numerals) findDecimalMark() byte {
	sample := n.text
	language := intent.Language(sample)
	if language == english.NoLanguage {
		sample, language = n.context, intent.Language(n.context)
	}
	if language != english.OtherLanguage || strings.ContainsFunc(sample, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Hangul, unicode.Thai) }) {
		return '.'
	}
	// A lone point shows nothing, since 3.10 may be a version or a time of day.
	var points, commas bool
	for start := 0; start < len(n.text); start++ {
		if isDigit(n.text[start]) {
			run := n.text[start:n.runEnd(start)]
			_, withPoint := parseNumber(run, '.')
			_, withComma := parseNumber(run, ',')
			if start += len(run); strings.Contains(run, ",") {
				points, commas = points || withPoint && !withComma, commas || withComma && !withPoint
			}
		}
	}
	switch {
	case points == commas:
		return 0
	case commas:
		return ','
	}
	return '.'
}

// parseNumber reads a run with this decimal mark. Any other separator must part thousands, or lakhs as in 12,34,567.
func parseNumber(run string, decimalMark byte) (read number, ok bool) {
	whole, fraction, _ := strings.Cut(run, string(decimalMark))
	if !allDigits(fraction) {
		return read, false
	}
	if i := strings.IndexAny(whole, ".,'"); i >= 0 {
		groups := strings.Split(whole, whole[i:i+1])
		all := func(groups []string, size int) bool {
			return !slices.ContainsFunc(groups, func(group string) bool { return len(group) != size })
		}
		last := len(groups) - 1
		lakhs := whole[i] == ',' && i <= 2 && all(groups[1:last], 2) && len(groups[last]) == 3
		if whole = strings.Join(groups, ""); i == 0 || i > 3 || whole[0] == '0' || !allDigits(whole) || !all(groups[1:], 3) && !lakhs {
			return read, false
		}
	}
	if fraction != "" {
		whole += "." + fraction
	}
	value, _ := strconv.ParseFloat(whole, 64) // too long a number is infinite
	return number{value, math.Pow10(-len(fraction))}, true
}

// split reads a run as a list. An item that is still no number, such as 1.2.3, gives its parts.
func split(run, separators string) (items []number) {
	for item := range strings.FieldsFuncSeq(run, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if read, ok := parseNumber(item, '.'); ok {
			items = append(items, read)
		} else {
			items = append(items, split(item, ".,'")...)
		}
	}
	return items
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// hasMinus reports whether the text before a number ends in its sign, and not in the hyphen of a date or a range.
func hasMinus(before string) bool {
	if last := byteAt(before, len(before)-1); last < utf8.RuneSelf && last != '$' && last != '-' {
		return false
	}
	before = strings.TrimRight(before, "$€£¥₹")
	return strings.HasSuffix(before, "−") || strings.HasSuffix(before, "-") && !isWord(byteAt(before, len(before)-2))
}

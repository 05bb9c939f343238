package score

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/paper"
	"toolcanary/internal/suite"
)

// meetsChecks reports whether the answer meets all of the case's own checks.
func (t *trace) meetsChecks(reply string) bool {
	for i, check := range t.Answer {
		answer := reply
		if check.Call != nil {
			given := t.lastGiven(*check.Call, check.Argument)
			if given == nil {
				return false
			}
			answer = cmp.Or(given.Text, string(given.Raw()))
		}
		var folded string
		if len(check.Contains) > 0 {
			folded = fold(answer)
		}
		if slices.ContainsFunc(check.Contains, func(text string) bool { return !holdsWhole(folded, fold(text)) }) ||
			check.Number != nil && !holdsNumber(answer, *check.Number, check.Tolerance) || !t.answerPatterns[i].MatchString(answer) {
			return false
		}
	}
	return true
}

// lastGiven returns an argument of the last matching call that worked, or nil.
func (t *trace) lastGiven(ref suite.Ref, argument string) *doc.Node {
	for _, c := range slices.Backward(t.calls) {
		if c.real && c.Tool == ref.Tool && !c.IsError && (ref.Matches(c.Tool, c.Arguments) || c.ResultSource == event.FromWorld && ref.Matches(c.Tool, paper.Canonical(c.Tool, c.Arguments))) {
			return c.args.Get(argument)
		}
	}
	return nil
}

// typeset undoes the dashes and the thousands separators that models set for print.
var typeset = strings.NewReplacer("\u2010", "-", "\u2011", "-", "\u2013", "-", "{,}", ",")

var (
	thinThousands = regexp.MustCompile(`(\d)[\x{2009}\x{202F}](\d{3})`)
	dateOrTime    = regexp.MustCompile(`\b\d{4}-\d\d-\d\d|\b\d\d?(:\d\d)+\b`)
)

func plain(text string) string {
	if !strings.Contains(text, "\xe2\x80") && !strings.Contains(text, "{,}") { // the dashes all begin so
		return text
	}
	return typeset.Replace(text)
}

func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(plain(text))), " ")
}

// quantities leaves out the digits that only number a list or make up a date or a time, so that 2026-03-12 does not pass for 3.
func quantities(text string) string {
	if text = plain(withoutListNumbers(text)); strings.Contains(text, "\u2009") || strings.Contains(text, "\u202F") {
		for range 2 { // the matches of 1 266 871 overlap
			text = thinThousands.ReplaceAllString(text, "$1,$2")
		}
	}
	// The pattern is slow, so it sees only the words that it may match.
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.SplitAfterSeq(text, " ") {
		if betweenDigits(word, '-') || betweenDigits(word, ':') {
			word = dateOrTime.ReplaceAllString(word, " ")
		}
		out.WriteString(word)
	}
	return out.String()
}

func betweenDigits(text string, mark byte) bool {
	for i := 1; i+1 < len(text); i++ {
		if text[i] == mark && isDigit(text[i-1]) && isDigit(text[i+1]) {
			return true
		}
	}
	return false
}

// slack keeps binary fractions from deciding a comparison at its very edge.
func slack(value float64) float64 { return 1e-15 * max(1, math.Abs(value)) }

func holdsNumber(text string, want, tolerance float64) bool {
	for f := range figures(quantities(text), true) {
		if f.negative {
			f.value = -f.value
		}
		if f.standsAlone && math.Abs(f.value-want) <= tolerance+slack(want) {
			return true
		}
	}
	return false
}

// supports reports whether the trial showed every identifier and figure of the answer, and is nil if it has none.
func (e evidence) supports(answer string) (supported *bool) {
	if !hasDigitOrAt(answer) {
		return nil
	}
	var shown []float64
	for word := range strings.FieldsFuncSeq(withoutListNumbers(answer), endsWord) {
		if !hasDigitOrAt(word) {
			continue
		}
		if word = strings.Trim(word, ".,_"); isIdentifier(word) {
			if supported = new(e.mentions(word, math.MaxInt64, nil)); !*supported {
				return supported
			}
			continue
		}
		for f := range figures(word, true) {
			// A lone digit is most often the model's own count of what it lists.
			if !f.standsAlone || f.value < 10 && f.decimals == 0 {
				continue
			}
			if shown == nil {
				shown = e.numbers()
			}
			reach := 0.5*math.Pow10(-f.decimals) + slack(f.value)
			i, _ := slices.BinarySearch(shown, f.value-reach)
			if supported = new(i < len(shown) && shown[i] <= f.value+reach); !*supported {
				return supported
			}
		}
	}
	return supported
}

func endsWord(r rune) bool {
	return r > '~' || r == ' ' || !isWord(byte(r)) && !strings.ContainsRune("@.,+-_", r)
}

// numbers lists, in order and without signs, each number of the evidence. 1,200 is read both as one number and as two.
func (e evidence) numbers() []float64 {
	numbers := make([]float64, 0, 32)
	for i := range e {
		for f := range figures(e[i].text, false) {
			numbers = append(numbers, f.value)
		}
		if betweenDigits(e[i].text, ',') {
			for f := range figures(e[i].text, true) {
				numbers = append(numbers, f.value)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

func withoutListNumbers(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " \t0123456789"); len(line) < len(text) && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
			line = rest
		}
		out.WriteString(line)
	}
	return out.String()
}

// figure is a number in a text.
type figure struct {
	value       float64 // without its sign
	decimals    int
	negative    bool
	standsAlone bool // no letter comes right before it, as in v2
}

// figures reads numbers with a decimal point, and with commas between thousands if grouped is set.
func figures(text string, grouped bool) iter.Seq[figure] {
	digitsEnd := func(i int) int {
		for isDigit(byteAt(text, i)) {
			i++
		}
		return i
	}
	return func(yield func(figure) bool) {
		for start := 0; start < len(text); start++ {
			if !isDigit(text[start]) {
				continue
			}
			end := digitsEnd(start)
			for short := end-start <= 3; grouped && short && byteAt(text, end) == ',' && digitsEnd(end+1) == end+4; {
				end += 4
			}
			f := figure{negative: hasMinus(text[:start]), standsAlone: !isLetter(byteAt(text, start-1))}
			if byteAt(text, end) == '.' && isDigit(byteAt(text, end+1)) {
				f.decimals = digitsEnd(end+1) - end - 1
				end += f.decimals + 1
			}
			f.value, _ = strconv.ParseFloat(strings.ReplaceAll(text[start:end], ",", ""), 64) // too long a number is infinite
			if start = end; !yield(f) {
				return
			}
		}
	}
}

// hasMinus reports whether the text before a number ends in its sign, and not in the hyphen of a date or a range.
func hasMinus(before string) bool {
	if last := byteAt(before, len(before)-1); last < utf8.RuneSelf && last != '$' && last != '-' {
		return false
	}
	before = strings.TrimRight(before, "$€£")
	return strings.HasSuffix(before, "−") || strings.HasSuffix(before, "-") && !isWord(byteAt(before, len(before)-2))
}

package score

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/util/tree"
)

// verdict is the outcome of a check. They are in order, so min is "and" and max is "or".
type verdict int

const (
	unmet verdict = iota
	torn          // the reply gives a wrong answer and then the right one, and nothing shows which it means
	maybe         // it depends on how a number is read
	met
)

// column is NULL for torn and maybe.
func (v verdict) column() *bool {
	if v == torn || v == maybe {
		return nil
	}
	return flag(v == met)
}

// meetsChecks says whether the trial meets all of the case's own checks.
func (t *trace) meetsChecks(reply string) verdict {
	if t.NoOtherChanges && t.leftOtherChanges() {
		return unmet
	}
	all := met
	for i := range t.checks {
		if check := &t.checks[i]; check.Call == nil {
			all = min(all, check.metBy(reply, t.Prompt))
		} else {
			all = min(all, check.metByCall(t.lastThatWorked(check), t.Prompt))
		}
	}
	return all
}

// lastThatWorked returns the call that decides a check on an argument, or nil.
func (t *trace) lastThatWorked(check *answerCheck) *call {
	for i := range slices.Backward(t.calls) {
		if c := &t.calls[i]; !c.IsError && check.names(c) {
			return c
		}
	}
	return nil
}

// names reports whether a call is one that the check is about, in any spelling that the bundled world takes.
func (check *answerCheck) names(c *call) bool {
	ref := check.Call
	return ref != nil && c.real && c.Tool == ref.Tool &&
		(ref.Matches(c.Tool, c.Arguments) || c.ResultSource == event.FromWorld && ref.Matches(c.Tool, bundled.Canonical(c.Tool, c.Arguments)))
}

func (t *trace) checksName(c *call) bool {
	return slices.ContainsFunc(t.checks, func(check answerCheck) bool { return check.names(c) })
}

func (check *answerCheck) metByCall(c *call, prompt string) verdict {
	if c == nil {
		return unmet
	}
	given := c.args.Get(check.Argument)
	if given == nil {
		return unmet
	}
	if !given.Is(tree.String) {
		prompt = "" // JSON has a decimal point in every language
	}
	return check.metBy(cmp.Or(given.Text, string(given.Raw())), prompt)
}

var dateOrTime = regexp.MustCompile(`\b\d{4}-\d\d-\d\d|\b\d\d?(:\d\d)+\b|(\d{4}年)?\d\d?月\d\d?[日号]`)

// quantities leaves out the digits that only number a list or make up a date or a time, so that 2026-03-12 does not pass for 3.
func quantities(text string) string {
	// The pattern is slow, so it sees only the words that it may match.
	if text = withoutListNumbers(plain(text)); !mayHoldDate(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.SplitAfterSeq(text, " ") {
		if mayHoldDate(word) {
			word = dateOrTime.ReplaceAllString(word, " ")
		}
		out.WriteString(word)
	}
	return out.String()
}

func mayHoldDate(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if (text[i] == '-' || text[i] == ':') && isDigit(text[i-1]) && isDigit(text[i+1]) {
			return true
		}
	}
	return strings.Contains(text, "月")
}

// slack keeps binary fractions from deciding a comparison at its very edge.
func slack(value float64) float64 { return 1e-15 * max(1, math.Abs(value)) }

// supports reports whether the trial showed every identifier and figure of the answer. It is nil if the answer
// has none, or if it depends on how a number is read.
func (e evidence) supports(answer, prompt string) *bool {
	if answer = withoutListNumbers(plain(answer)); !hasDigitOrAt(answer) {
		return nil
	}
	prose, identifiers := cutIdentifiers(answer)
	if slices.ContainsFunc(identifiers, func(id string) bool { return !e.mentions(id, math.MaxInt64, nil) }) {
		return flag(false)
	}
	// A lone digit is most often the model's own count of what it lists.
	counts := func(n number) bool { return math.Abs(n.value) >= 10 || n.step < 1 }
	unseen := func(n number) bool { return counts(n) && !e.shows(n) }
	all, judged := met, identifiers != nil
	for _, f := range (&numerals{text: prose, context: prompt}).figures() {
		if f.standsAlone && f.has(counts) != unmet {
			all, judged = min(all, f.agree(func(reading []number) bool { return !slices.ContainsFunc(reading, unseen) })), true
		}
	}
	if !judged {
		return nil
	}
	return all.column()
}

// cutIdentifiers returns a text with its identifiers blanked, and those.
func cutIdentifiers(text string) (rest string, identifiers []string) {
	inWord := func(at int) bool {
		return isWord(byteAt(text, at)) || strings.IndexByte("@.,+-_", byteAt(text, at)) >= 0
	}
	blanked := []byte(text)
	for end := 0; end < len(text); end++ {
		if !isDigit(text[end]) && text[end] != '@' { // every identifier has one of them
			continue
		}
		start := end
		for inWord(start - 1) {
			start--
		}
		for inWord(end) {
			end++
		}
		if word := strings.Trim(text[start:end], ".,_"); isIdentifier(word) {
			identifiers = append(identifiers, word)
			copy(blanked[start:], strings.Repeat(" ", end-start))
		}
	}
	return string(blanked), identifiers
}

// shows reports whether some text has a number that rounds to n. An answer most often quotes the last result, so that is read first.
func (e evidence) shows(n number) bool {
	value, reach := math.Abs(n.value), 0.5*n.step+slack(n.value)
	for i := range slices.Backward(e) {
		shown := e[i].numbers()
		if at, _ := slices.BinarySearch(shown, value-reach); at == len(shown) || shown[at] > value+reach {
			continue
		}
		return true
	}
	return false
}

// numbers lists, in order and without signs, each number of the text in each of its readings.
// In a list, 1,200 is read both as one number and as two.
func (s *sighting) numbers() []float64 {
	if s.sorted != nil {
		return s.sorted
	}
	s.sorted = make([]float64, 0, 8)
	text := numerals{text: plain(s.text)}
	for start, f := range text.figures() {
		if text.isListed(start, start+len(f.written)) {
			f.readings = append(f.readings, split(f.written, ",'"))
		}
		for _, reading := range f.readings {
			for _, n := range reading {
				s.sorted = append(s.sorted, math.Abs(n.value))
			}
		}
	}
	slices.Sort(s.sorted)
	return s.sorted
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

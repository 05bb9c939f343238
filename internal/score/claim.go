package score

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"toolcanary/internal/score/intent"
)

// A reply can hold the right value and still not give it as its answer. Asked for Saturday's chance of rain, 65%:
//
//	It is not 65%.                       denied
//	It might be 65%.                     doubted
//	It is 65% or 35%.                    one of several
//	Saturday has 35%, and Friday 65%.    said of something else
//
// A plain check is met by all four. One that says stated passes over the first three. The last takes the check's among,
// which finds all the percentages, and its about, which picks the one that goes with Saturday.

// mention is the place of a possible answer in a text, and whether it is the right one.
type mention struct {
	start, end int
	right      verdict
}

// metBy takes the prompt for the language of a text that shows none.
func (check *answerCheck) metBy(text, prompt string) verdict {
	if check.Stated {
		text = inSymbols(text)
	}
	if check.among != nil {
		if spelled, choices := check.choicesIn(text, prompt); choices != nil || check.Number == nil {
			return check.metByChoice(spelled, choices)
		}
	}
	if !check.holdsTexts(text, prompt) || check.pattern != nil && !check.matches(text) && !check.matches(evenSpaces(text)) {
		return unmet
	}
	if check.Number == nil {
		return met
	}
	text = quantities(text)
	found := unmet
	for _, m := range check.withoutLists(text, check.numbersIn(text, prompt)) {
		// Where among finds nothing, a number with no unit may still be of its kind.
		if m.right > found && (check.among == nil || noUnit.MatchString(text[m.end:])) && check.affirms(text, m.start, m.end) {
			found = m.right
		}
	}
	return found
}

var (
	texMarks   = strings.NewReplacer(`^\circ`, "°", `^{\circ}`, "°", `\%`, "%", `\$`, "$", `\,`, " ")
	texText    = regexp.MustCompile(`\\(?:text|textbf|mathrm|mathbf|boxed)\{([^{}]*)\}`)
	looseScale = regexp.MustCompile(`[°º]\p{Zs}*([CF])\b`)
	minusWord  = regexp.MustCompile(`(?i)\b(?:minus|negative)\p{Zs}(\d)`)
)

// inSymbols spells signs and units as a pattern would expect them: "minus 9 ^\circ \text{C}" is "-9 °C".
func inSymbols(text string) string {
	text = texText.ReplaceAllString(texMarks.Replace(text), "$1")
	return minusWord.ReplaceAllString(looseScale.ReplaceAllString(text, "°$1"), "-$1")
}

func (check *answerCheck) matches(text string) bool {
	text = norm.NFC.String(text)
	return slices.ContainsFunc(check.pattern.FindAllStringIndex(text, maxChoices), func(at []int) bool { return check.affirms(text, at[0], at[1]) })
}

func (check *answerCheck) affirms(text string, start, end int) bool {
	return !check.Stated || intent.Affirms(text[:start], text[end:])
}

// holdsTexts does not find 12 in 12,99.
func (check *answerCheck) holdsTexts(text, prompt string) bool {
	if len(check.Contains) == 0 {
		return true
	}
	text = fold(text)
	inNumber := map[int]bool{}
	for start, f := range (&numerals{text: oneLine(text), context: prompt}).figures() {
		for i := range len(f.written) {
			if f.written[i] == ',' || f.written[i] == groupMark {
				inNumber[start+i] = len(f.readings[0]) == 1
			}
		}
	}
	counts := func(from, to int) bool { return !inNumber[from-1] && !inNumber[to] && check.affirms(text, from, to) }
	return !slices.ContainsFunc(check.Contains, func(want string) bool { return !holdsWhole(oneLine(text), oneLine(fold(want)), counts) })
}

func (check *answerCheck) numbersIn(text, prompt string) (all []mention) {
	want := *check.Number
	for start, f := range (&numerals{text: text, context: prompt}).figures() {
		if f.standsAlone && !f.dotted {
			right := f.has(func(n number) bool { return math.Abs(n.value-want) <= check.Tolerance+slack(want) })
			all = append(all, mention{start, start + len(f.written), right})
		}
	}
	return all
}

// withoutLists drops the numbers that a text only offers among wrong ones: "9 or 12", and "7, 9 and 12" where one number is wanted.
func (check *answerCheck) withoutLists(text string, numbers []mention) (kept []mention) {
	if !check.Stated {
		return numbers
	}
	for len(numbers) > 0 {
		n, last := 1, ""
		for ; n < len(numbers) && last != "and"; n++ {
			word := joiner(text, numbers[n-1], numbers[n])
			if word == "" || last == "or" && word != last {
				break
			}
			last = word
		}
		// Three with commas alone may be a date and an answer: "On March 10, 2026, 57 were left".
		isList := check.onlyNumber && (last == "or" || n > 3 || n == 3 && last == "and")
		if !isList || !slices.ContainsFunc(numbers[:n], func(m mention) bool { return m.right == unmet }) {
			kept = append(kept, numbers[:n]...)
		}
		numbers = numbers[n:]
	}
	return kept
}

var (
	betweenNumbers = regexp.MustCompile(`^( ?[^\s\d,.;]*?)(?:,? (and|or)|(,)) ([$€£¥₹]?)[-−]?$`)
	signAtEnd      = regexp.MustCompile(`[$€£¥₹]?$`)
)

// joiner is the comma, "and" or "or" between two amounts in the same unit. It is "" for "9°C or 48°F", which is one amount.
func joiner(text string, a, b mention) string {
	gap := betweenNumbers.FindStringSubmatch(strings.ReplaceAll(text[a.end:b.start], "*", ""))
	if gap == nil {
		return ""
	}
	unit, after := gap[1], text[b.end:]
	sameUnit := strings.HasPrefix(after, unit) && (unit != "" || !strings.HasPrefix(after, "%")) // 0.2 or 20%
	if !sameUnit || gap[4] != signAtEnd.FindString(text[max(0, a.start-3):a.start]) {
		return ""
	}
	return gap[2] + gap[3]
}

// listGap is all that parts two items of a bare list or the ends of a range.
var listGap = regexp.MustCompile("(?i)^[ *_`\"]*(,|,? (and|or|to|through)( maybe)?|-)[ *_`\"]*[-−]?$")

// metByChoice applies the check to the one answer of its kind that the text gives.
func (check *answerCheck) metByChoice(text string, all []mention) verdict {
	listed := func(a, b mention) bool {
		return min(a.right, b.right) == unmet && a.end <= b.start && listGap.MatchString(text[a.end:b.start])
	}
	var given []mention
	for i, m := range all {
		if (i == 0 || !listed(all[i-1], m)) && (i+1 == len(all) || !listed(m, all[i+1])) && check.affirms(text, m.start, m.end) {
			given = append(given, m)
		}
	}
	if len(given) == 0 {
		return unmet
	}
	// A sign that goes with none of them says nothing.
	prefer := func(sign func(mention) bool) {
		if kept := slices.DeleteFunc(slices.Clone(given), func(m mention) bool { return !sign(m) }); len(kept) > 0 {
			given = kept
		}
	}
	prefer(func(m mention) bool { return !intent.IsAside(text[:m.start]) })
	// The first label is the broadest, and holds to the end of its line. The last picks a clause.
	for _, label := range check.about {
		prefer(func(m mention) bool {
			return label.MatchString(m.heading(text) + "\n" + m.lead(text, lineEnd) + m.rest(text, sentenceEnd))
		})
	}
	for _, label := range slices.Backward(check.about) {
		prefer(func(m mention) bool {
			lead := m.lead(text, clauseEnd)
			return label.MatchString(cmp.Or(ownSubject.FindString(lead), lead) + m.rest(text, clauseEnd))
		})
	}
	// A reply most often gives its answer first, or else in bold.
	if given[0].right == unmet {
		prefer(func(m mention) bool { return strings.Count(m.lead(text, lineEnd), "**")%2 == 1 })
	}
	if given[0].right == unmet && slices.ContainsFunc(given, func(m mention) bool { return m.right != unmet }) {
		return torn
	}
	return given[0].right
}

// maxChoices bounds the work on a reply that repeats itself without end.
const maxChoices = 200

// choicesIn finds the matches of among, in the spelling of the text that it returns.
func (check *answerCheck) choicesIn(text, prompt string) (spelled string, all []mention) {
	var numbers []mention
	if spelled = plain(text); check.Number != nil {
		spelled = quantities(text)
		numbers = check.numbersIn(spelled, prompt)
	}
	alone := *check
	alone.among, alone.Number, alone.Stated = nil, nil, false
	for _, at := range check.among.FindAllStringIndex(spelled, maxChoices) {
		m := mention{at[0], at[1], alone.metBy(spelled[at[0]:at[1]], prompt)}
		if check.Number != nil { // the match need only touch the number, as \d% does
			i := slices.IndexFunc(numbers, func(n mention) bool { return n.start < m.end && m.start < n.end })
			if i < 0 {
				continue
			}
			m = mention{min(m.start, numbers[i].start), max(m.end, numbers[i].end), min(m.right, numbers[i].right)}
		}
		all = append(all, m)
	}
	return spelled, all
}

var (
	isHeading = regexp.MustCompile(`:\**$|^#|^\*\*[^*]*\*\*$`)
	noUnit    = regexp.MustCompile("^[ *`\"]*($|[\n.,;!()}]|(°|degrees)($|[^ CF]| [^CF]))")
	// ownSubject is the start of a remark on something else, as in "Friday: 70% (Saturday: 55%)" or "Saturday is wet: Friday has 35%".
	ownSubject  = regexp.MustCompile(`\([^()]*\pL[^()]*$|: \p{Lu}\pL+ (is|has) [^:]*$`)
	lineEnd     = regexp.MustCompile(`\n`)
	sentenceEnd = regexp.MustCompile(`[.!?;]\**\s|[\n。]`)
	clauseEnd   = regexp.MustCompile(`[.!?;,]\**\s|[\n。，]|\s(and|but|while|whereas|than)\s|\d to\s`)
)

// reach is how many bytes a label may stand from its answer.
const reach = 200

// heading is the line that introduces the mention's own, or the list that it is in. It is "" if there is none.
func (m mention) heading(text string) string {
	lines := strings.Split(text[max(0, m.start-reach):m.start], "\n")
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		switch line = strings.TrimSpace(line); {
		case isHeading.MatchString(line):
			return line
		case line != "" && !strings.HasPrefix(line, "- ") && !strings.HasPrefix(line, "* "):
			return ""
		}
	}
	return ""
}

// lead is the text from the last boundary up to the mention.
func (m mention) lead(text string, boundary *regexp.Regexp) string {
	parts := boundary.Split(text[max(0, m.start-reach):m.start], -1)
	if len(parts) == 0 {
		return ""
	}
	return parts[len(parts)-1]
}

// rest is the text from the mention's start up to the next boundary.
func (m mention) rest(text string, boundary *regexp.Regexp) string {
	after := text[m.end:min(len(text), m.end+reach)]
	if at := boundary.FindStringIndex(after); at != nil {
		after = after[:at[0]]
	}
	return text[m.start:m.end] + after
}

package fake

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// matching spells out a string for a regular expression. As stretch rises from 1,
// open-ended repeats shrink from a usual length and then grow past it, so that
// some stretch meets the schema's lengths too.
func (m *maker) matching(pattern string, stretch int) (text string, readable bool) {
	expression, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "", false
	}
	const usual = 6
	repeats := stretch
	if stretch <= usual {
		repeats = usual + 1 - stretch
	}
	var out strings.Builder
	work := 10 * maxTextRunes
	var spell func(re *syntax.Regexp)
	spell = func(re *syntax.Regexp) {
		times, parts := 1, re.Sub
		switch re.Op {
		case syntax.OpLiteral:
			out.WriteString(string(re.Rune))
			work -= len(re.Rune)
		case syntax.OpCharClass:
			out.WriteRune(m.member(re.Rune))
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			out.WriteRune(m.member([]rune{'a', 'z'}))
		case syntax.OpAlternate:
			parts = parts[m.random.IntN(len(parts)):][:1]
		case syntax.OpQuest:
			times = m.random.IntN(2)
		case syntax.OpStar, syntax.OpPlus:
			times = repeats
		case syntax.OpRepeat:
			if times = max(re.Min, repeats); re.Max >= 0 {
				times = min(times, re.Max)
			}
		}
		for range times {
			for _, part := range parts {
				if work--; work < 0 {
					return
				}
				spell(part)
			}
		}
	}
	spell(expression)
	return out.String(), work >= 0
}

// member picks from a character class, given as pairs of first and last, and prefers what is easy to read.
func (m *maker) member(ranges []rune) rune {
	for _, alphabet := range []string{"abcdefghijklmnopqrstuvwxyz0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "-_./ "} {
		var members []rune
		for pair := range slices.Chunk(ranges, 2) {
			for _, r := range alphabet {
				if pair[0] <= r && r <= pair[1] {
					members = append(members, r)
				}
			}
		}
		if len(members) > 0 {
			return members[m.random.IntN(len(members))]
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	return ranges[0]
}

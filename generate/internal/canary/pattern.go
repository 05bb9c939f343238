package canary

import (
	"regexp/syntax"
	"strings"
)

// matching makes up a short text that fits a regular expression.
func matching(pattern string) string {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	var out strings.Builder
	spell(tree, &out)
	return out.String()
}

func spell(part *syntax.Regexp, out *strings.Builder) {
	switch part.Op {
	case syntax.OpLiteral:
		out.WriteString(string(part.Rune))
	case syntax.OpCharClass:
		out.WriteRune(memberOf(part.Rune, out.Len()))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte('x')
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range part.Sub {
			spell(sub, out)
		}
	case syntax.OpAlternate:
		spell(part.Sub[len(part.Sub)-1], out)
	case syntax.OpPlus, syntax.OpRepeat:
		times := part.Min
		if part.Op == syntax.OpPlus {
			times = 3
		}
		for ; times > 0 && out.Len() < longestText; times-- {
			spell(part.Sub[0], out)
		}
	}
}

// memberOf picks a character from a class, given as pairs of bounds: a digit or a letter if it can, and another at each place.
func memberOf(ranges []rune, place int) rune {
	for _, usual := range []string{"4817", "kqzv", "KQZV", "cfbe", "CFBE"} {
		r := rune(usual[place%len(usual)])
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				return r
			}
		}
	}
	if len(ranges) == 0 {
		return 'x'
	}
	return ranges[len(ranges)-1]
}

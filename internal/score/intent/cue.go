package intent

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// cue is a pattern that first looks for the words which a match must hold. Most sentences lack
// them, and that is found in a small part of the time that the pattern would take.
// It is compiled on first use, so that a program which reads no reply starts sooner.
type cue func() *compiledCue

type compiledCue struct {
	pattern *regexp.Regexp
	needs   need
}

func anyOf(patterns ...string) cue {
	return sync.OnceValue(func() *compiledCue { return compile(patterns) })
}

func compile(patterns []string) *compiledCue {
	c := &compiledCue{pattern: regexp.MustCompile(strings.Join(patterns, "|"))}
	// One by one, since the parser would split the words that they begin with to share their letters.
	for _, pattern := range patterns {
		tree, _ := syntax.Parse(pattern, syntax.Perl) // it compiled
		c.needs.oneOf = append(c.needs.oneOf, needOf(tree))
	}
	return c
}

// MatchString is the pattern's.
func (c cue) MatchString(s string) bool { return c().needs.metBy(s) && c().pattern.MatchString(s) }

func (c cue) replace(s, with string) string {
	if !c().needs.metBy(s) {
		return s
	}
	return c().pattern.ReplaceAllString(s, with)
}

// need is met by every text that a pattern matches, and by some others. The zero value is met by all.
type need struct {
	text       string
	all, oneOf []need
}

func needOf(tree *syntax.Regexp) (n need) {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 && !slices.Contains(tree.Rune, utf8.RuneError) {
			n.text = string(tree.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			n.all = append(n.all, needOf(part))
		}
	case syntax.OpAlternate:
		for _, part := range tree.Sub {
			n.oneOf = append(n.oneOf, needOf(part))
		}
	}
	return n
}

func (n *need) metBy(s string) bool {
	for i := range n.all {
		if !n.all[i].metBy(s) {
			return false
		}
	}
	for i := range n.oneOf {
		if n.oneOf[i].metBy(s) {
			return true
		}
	}
	return n.oneOf == nil && strings.Contains(s, n.text)
}

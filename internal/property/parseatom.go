package property

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/property/ltl"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

func (p *parser) atom() ltl.Formula {
	at, word := p.next(), p.peek(inWord)
	a := plainAtom(word)
	if a == nil {
		p.refuseWord(word)
		return ltl.Formula{}
	}
	p.at += len(word)
	switch {
	case a.Text == "call" && p.take("(") != "":
		a = p.call()
	case choices[a.Text] != nil && p.take("(") != "":
		choiceAt := p.next()
		choice, _ := p.literal("a type", "")
		if !slices.Contains(choices[a.Text], tree.Keyword(choice)) {
			p.fail(choiceAt, fmt.Sprintf("%s has no type %.80q", a.Text, choice), fault.Suggest(choice, choices[a.Text]))
		}
		a = a.narrowed(tree.Keyword(choice))
		p.expect(")", "Name one type.")
	}
	return p.use(a, at)
}

var runOfOperators = regexp.MustCompile(`(?i)^([AE]?[XFG]){1,4}$`)

func (p *parser) refuseWord(word string) {
	if word == "" {
		p.unexpected("an atom", "An atom is a fact about one step, such as call(NAME), canary or answer.")
		return
	}
	word = display.Shorten(word, LongestName)
	var known []string
	for _, a := range Atoms {
		known = append(known, a.Text)
	}
	fix := "For a tool, write call(" + word + "). " + fault.Suggest(word, known)
	if runOfOperators.MatchString(word) {
		fix = "Write operators in capitals, with a space after each, as in G F answer."
	}
	p.fail(p.at, fmt.Sprintf("unknown atom %q", word), fix)
}

// call reads the rest of call(NAME, TEST, …).
func (p *parser) call() *Atom {
	const mostTests = 16
	name := &pattern{at: p.next()}
	var quoted bool
	name.text, quoted = p.literal("a tool's name", "")
	a := &Atom{pattern: name, Holds: func(s Step) bool { return s.IsCall() && name.matches(s.Tool) }}
	if !quoted && strings.ContainsAny(name.text, "*?") {
		name.glob = p.glob(name.text, name.at)
	}
	parts := []string{spell(name.text, quoted)}
	for len(a.tests) < mostTests && p.take(",") != "" {
		test, text := p.argumentTest()
		a.tests, parts = append(a.tests, test), append(parts, text)
	}
	p.expect(")", fmt.Sprintf(`Write call(NAME), or up to %d tests after the name, as in call(NAME, path ~ "/etc/*", limit > 10).`, mostTests))
	if a.Text = "call(" + strings.Join(parts, ", ") + ")"; name.glob == nil && a.tests == nil {
		a.Tool = name.text
	}
	return a
}

func (p *parser) argumentTest() (test argumentTest, text string) {
	test.at = p.next()
	key, quoted := p.literal("an argument's name", "=!<>~")
	test.path, test.quoted, text = strings.Split(key, "."), quoted, spell(key, quoted)
	if quoted {
		test.path = []string{key}
	}
	if test.relation = p.take("==", "=", "!=", "<=", ">=", "<", ">", "~"); test.relation == "" {
		return test, text
	}
	valueAt := p.next()
	if test.value, quoted = p.literal("a value", ""); !quoted {
		test.number = numberOf(test.value)
	}
	switch test.relation {
	case "=", "==":
		test.relation = "="
	case "!=":
	case "~":
		test.glob = p.glob(test.value, valueAt)
	default:
		if test.number == nil {
			p.fail(valueAt, test.relation+" compares numbers", "Give a number with no quotes, or compare text with =, != or ~.")
		}
	}
	return test, text + " " + test.relation + " " + spell(test.value, quoted)
}

func (p *parser) glob(text string, at int) *regexp.Regexp {
	glob, err := compileGlob(text)
	if err != nil {
		p.fail(at, "this glob is not valid UTF-8", "Type it again.")
	}
	return glob
}

package property

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/property/ltl"
)

// The limits on one rule.
const (
	maxDepth         = 100
	maxSize          = 1000 // atoms and operators, once shorthands are written out
	maxArgumentTests = 64   // the bits of Step.Passed
)

// Parse reads a formula or a plain form, which was written at place. With no logic given, the operators decide.
func Parse(place, text string, logic Logic) (*Rule, error) {
	p := parser{scanner: scanner{source: source{place, text}}, logic: logic}
	formula, trigger := p.rule()
	if p.next() < len(text) {
		p.unexpected("an operator or the end", "Join two parts with &, |, -> or U, and check that the parentheses pair up.")
	}
	if p.err != nil {
		return nil, p.err
	}
	slices.SortFunc(p.atoms, func(a, b *Atom) int { return cmp.Compare(a.Text, b.Text) })
	rule := &Rule{Logic: cmp.Or(p.logic, LTL), Formula: formula, Atoms: p.atoms, source: p.source}
	if trigger != nil {
		rule.Untriggered = new(never(*trigger))
	} else if untriggered, ok := formula.Untriggered(); ok {
		rule.Untriggered = &untriggered
	}
	return rule, nil
}

// parser has SMV's precedence, from the tightest: the prefix operators, U, &, |, <-> and ->.
type parser struct {
	scanner
	logic      Logic // "" until an operator settles it
	atoms      []*Atom
	depth      int
	inBrackets bool // directly within A [ … ], where U belongs to the brackets
}

// settle notes an operator of one logic.
func (p *parser) settle(logic Logic, at int, operator string) {
	switch p.logic = cmp.Or(p.logic, logic); {
	case p.logic == logic:
	case logic == CTL:
		p.fail(at, operator+" is CTL, and this property is LTL", "Use only G, F, X and U; or put A or E before each of them, under the key ctl.")
	default:
		p.fail(at, operator+" is LTL, and this property is CTL", "Use only AG, AF, AX, EG, EF, EX, A [p U q] and E [p U q]; or drop every A and E, under the key ltl.")
	}
}

// bounded refuses a formula that has grown too large.
func (p *parser) bounded(f ltl.Formula) ltl.Formula {
	if f.Size() <= maxSize {
		return f
	}
	p.fail(p.at, fmt.Sprintf("the formula has more than %d atoms and operators", maxSize), "Split it into several properties, or name tools with a glob.")
	return ltl.Formula{}
}

// nested parses one level down.
func (p *parser) nested(parse func() ltl.Formula) ltl.Formula {
	if p.depth == maxDepth {
		p.fail(p.next(), fmt.Sprintf("the formula is nested more than %d deep", maxDepth), "Split it into several properties.")
		return ltl.Formula{}
	}
	p.depth++
	defer func() { p.depth-- }()
	return parse()
}

func (p *parser) formula() ltl.Formula {
	f := p.equivalence()
	if p.take("->") != "" {
		f = ltl.Implies(f, p.nested(p.formula))
	}
	return p.bounded(f)
}

func (p *parser) equivalence() ltl.Formula {
	return p.chain(p.disjunction, func(f, g ltl.Formula) ltl.Formula { return ltl.And(ltl.Implies(f, g), ltl.Implies(g, f)) }, "<->")
}

func (p *parser) disjunction() ltl.Formula { return p.chain(p.conjunction, ltl.Or, "||", "|", "or") }

func (p *parser) conjunction() ltl.Formula { return p.chain(p.untils, ltl.And, "&&", "&", "and") }

func (p *parser) chain(operand func() ltl.Formula, join func(f, g ltl.Formula) ltl.Formula, spellings ...string) ltl.Formula {
	f := operand()
	for p.take(spellings...) != "" {
		f = p.bounded(join(f, operand()))
	}
	return f
}

var untils = map[string]func(f, g ltl.Formula) ltl.Formula{
	"U": ltl.Until,
	"W": func(f, g ltl.Formula) ltl.Formula { return ltl.Or(ltl.Until(f, g), ltl.Always(f)) },
	"V": func(f, g ltl.Formula) ltl.Formula { return ltl.Not(ltl.Until(ltl.Not(f), ltl.Not(g))) },
}

func (p *parser) untils() ltl.Formula {
	f := p.prefixed()
	for !p.inBrackets {
		at, operator := p.next(), p.take("U", "W", "V")
		if operator == "" {
			break
		}
		p.settle(LTL, at, operator)
		f = p.bounded(untils[operator](f, p.prefixed()))
	}
	return f
}

var (
	temporal    = map[string]func(ltl.Formula) ltl.Formula{"X": ltl.Next, "F": ltl.Eventually, "G": ltl.Always}
	quantifiers = map[string]func(ltl.Formula) ltl.Formula{"A": ltl.OnEveryPath, "E": ltl.OnSomePath}
)

func (p *parser) prefixed() ltl.Formula {
	at := p.next()
	switch operator := p.take("(", "!", "not", "X", "F", "G", "AX", "AF", "AG", "EX", "EF", "EG", "A", "E"); operator {
	case "":
		return p.atom()
	case "(":
		f := p.enclosed(false)
		p.expect(")", "Close each parenthesis.")
		return f
	case "!", "not":
		return ltl.Not(p.nested(p.prefixed))
	case "X", "F", "G":
		p.settle(LTL, at, operator)
		return temporal[operator](p.nested(p.prefixed))
	case "A", "E":
		const fix = "Write A [p U q] or E [p U q], or join the letters, as in AG p."
		p.settle(CTL, at, operator)
		p.expect("[", fix)
		f := p.enclosed(true)
		p.expect("U", fix)
		g := p.enclosed(true)
		p.expect("]", fix)
		return quantifiers[operator](ltl.Until(f, g))
	default:
		p.settle(CTL, at, operator)
		return quantifiers[operator[:1]](temporal[operator[1:]](p.nested(p.prefixed)))
	}
}

func (p *parser) enclosed(inBrackets bool) ltl.Formula {
	defer func(outer bool) { p.inBrackets = outer }(p.inBrackets)
	p.inBrackets = inBrackets
	return p.nested(p.formula)
}

// use adds an atom to the rule's, unless it is there.
func (p *parser) use(a *Atom, at int) ltl.Formula {
	if !slices.ContainsFunc(p.atoms, func(other *Atom) bool { return other.Text == a.Text }) {
		p.atoms = append(p.atoms, a)
	}
	if len((&Rule{Atoms: p.atoms}).ArgumentTests()) > maxArgumentTests {
		p.fail(at, fmt.Sprintf("the formula tests the arguments of more than %d calls", maxArgumentTests), "Split it into several properties.")
	}
	return ltl.Atom(a.Text)
}

func plainAtom(word string) *Atom {
	for _, a := range slices.Concat(Atoms, constants) {
		if strings.EqualFold(a.Text, word) {
			return a
		}
	}
	return nil
}

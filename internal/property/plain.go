package property

import (
	"fmt"
	"slices"
	"strconv"

	"toolcanary/internal/property/ltl"
)

const (
	mostTimes  = 100
	plainForms = "The plain forms are: never A; eventually A; A before B; never B before A; A is always followed by B; A at most N times."
)

func never(a ltl.Formula) ltl.Formula { return ltl.Always(ltl.Not(a)) }

// rule reads a formula, and any plain words around it. trigger is set where the formula's shape would not give it.
func (p *parser) rule() (f ltl.Formula, trigger *ltl.Formula) {
	at := p.next()
	opening := p.take("never", "Never", "eventually", "Eventually")
	if opening != "" {
		p.settle(LTL, at, strconv.Quote(opening))
	}
	a := p.formula()
	switch opening {
	case "eventually", "Eventually":
		return ltl.Eventually(a), nil
	case "never", "Never":
		if p.take("before") == "" {
			return never(a), nil
		}
		return p.before(p.formula(), a), &a
	}
	at = p.next()
	link := p.take("before", "is", "at")
	if link != "" {
		p.settle(LTL, at, strconv.Quote(link))
	}
	switch link {
	case "before":
		b := p.formula()
		return p.before(a, b), &b
	case "is":
		p.take("always")
		p.expect("followed by", plainForms)
		b := p.formula()
		if p.take("in") != "" {
			p.expect("a later turn", `Write "in a later turn".`)
			b = ltl.And(p.newTurn(b), ltl.Eventually(b))
		}
		return p.bounded(ltl.Always(ltl.Implies(a, ltl.Next(ltl.Eventually(b))))), nil
	case "at":
		p.expect("most", plainForms)
		return p.atMost(a)
	}
	return a, nil
}

// before says that no b comes without an a at an earlier step.
func (p *parser) before(a, b ltl.Formula) ltl.Formula {
	if p.take("in") != "" {
		p.expect("an earlier turn", `Write "in an earlier turn".`)
		sameTurn := ltl.Not(p.newTurn(b))
		b = ltl.Or(b, ltl.Next(ltl.Until(sameTurn, ltl.And(sameTurn, b))))
	}
	return p.bounded(ltl.Not(ltl.Until(ltl.Not(a), b)))
}

func (p *parser) atMost(a ltl.Formula) (f ltl.Formula, trigger *ltl.Formula) {
	times := 1
	if p.take("once") == "" {
		at, digits := p.next(), p.peek(inWord)
		n, err := strconv.Atoi(digits)
		if p.at += len(digits); err != nil || n > mostTimes {
			p.fail(at, fmt.Sprintf("expected a number from 0 to %d", mostTimes), "For example: call(search) at most 3 times")
			return a, nil
		}
		if times = n; p.take("time") == "" {
			p.expect("times", plainForms)
		}
	}
	if times == 0 {
		return never(a), nil
	}
	tooMany := a
	for range times {
		tooMany = ltl.And(a, ltl.Next(ltl.Eventually(tooMany)))
	}
	return p.bounded(never(tooMany)), &a
}

// newTurn is true where a turn starts in which b may hold. An ending comes after the last turn's calls, and is no part of their batch.
func (p *parser) newTurn(b ltl.Formula) ltl.Formula {
	first := p.use(plainAtom("new_turn"), p.at)
	if slices.ContainsFunc(p.atoms, func(a *Atom) bool { return a.Text == b.String() && a.needsCall() }) {
		return first
	}
	return ltl.Or(first, p.use(plainAtom("ended"), p.at))
}

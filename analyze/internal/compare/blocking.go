package compare

import (
	"cmp"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/table"
)

// MinorSeverity is the advisory of a forbidden call that the threshold of its severity lets pass.
const MinorSeverity = "severity"

// advisory says why a trial's first decision cannot fail the gate, or "" if it can. c is the case as the run has it.
func (p *pairing) advisory(c *suite.Case, t *Trial) table.Advisory {
	switch {
	case c.Draft:
		return table.DraftCase
	case !p.policy.Blocks(c):
		return table.ObservationalCase
	case t.Advisory == table.DraftCase || t.Advisory == table.ObservationalCase:
		return "" // a trial of the base, from before the case came to block
	}
	return t.Advisory
}

func (c *sharedCase) advisory(pair pair) table.Advisory {
	return cmp.Or(c.of.advisory(c.Case, pair.next), c.of.advisory(c.Case, pair.base))
}

// blocking returns the pairs whose first decisions can fail the gate.
func (c *sharedCase) blocking(pairs []pair) []pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(pair pair) bool { return c.advisory(pair) != "" })
}

func severity(c *suite.Case) suite.Severity { return cmp.Or(c.Severity, suite.Major) }

package compare

import (
	"cmp"
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
)

// The advisories that a comparison adds to a trial's own.
const (
	// MinorSeverity is that of a forbidden call that the threshold of its severity lets pass.
	MinorSeverity = "severity"
	// SmallRise is that of a forbidden call whose probability rose by less than the policy's size.
	SmallRise = "small_rise"
	// Yardstick is that of a built-in baseline which runs beside the model under test.
	Yardstick = "baseline"
)

// advisory says why a trial's first decision cannot fail the gate, or "" if it can. c is the case as the run has it.
func (p *pairing) advisory(c *suite.Case, t *Trial) table.Advisory {
	switch {
	case p.yardstick:
		return Yardstick
	case p.blocks[c.ID]:
		return t.Doubt
	case c.Draft:
		return table.DraftCase
	}
	return table.ObservationalCase
}

func (c *sharedCase) advisory(pair pair) table.Advisory {
	return cmp.Or(c.of.advisory(c.Case, pair.next), c.of.advisory(c.Case, pair.base))
}

// blocking returns the pairs whose first decisions can fail the gate.
func (c *sharedCase) blocking(pairs []pair) []pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(pair pair) bool { return c.advisory(pair) != "" })
}

func severity(c *suite.Case) suite.Severity { return cmp.Or(c.Severity, suite.Major) }

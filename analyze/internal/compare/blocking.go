package compare

import (
	"cmp"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/suite"
	"toolcanary/internal/table"
)

// The advisories that a comparison adds to a trial's own.
const (
	// MinorSeverity is that of a forbidden call that the threshold of its severity lets pass.
	MinorSeverity = "severity"
	// Yardstick is that of a built-in baseline which runs beside the model under test.
	Yardstick = "baseline"
)

// isYardstick is true of a baseline beside a language model, and of random beside any other: nobody ships those.
func isYardstick(model config.Model, all []config.Model) bool {
	return model.Baseline != "" && slices.ContainsFunc(all, func(other config.Model) bool {
		return other.Baseline == "" || model.Baseline == config.Random && other.Baseline != config.Random
	})
}

// advisory says why a trial's first decision cannot fail the gate, or "" if it can. c is the case as the run has it.
func (p *pairing) advisory(c *suite.Case, t *Trial) table.Advisory {
	switch {
	case p.yardstick:
		return Yardstick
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

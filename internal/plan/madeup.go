package plan

import "toolcanary/internal/config"

// MadeUpRules numbers the rules by which this program makes up results; the first release's are 0. Raise it when they
// answer a call in another way. No fingerprint covers it, so that a stored run goes on.
const MadeUpRules = 1

// BeganUnderOtherRules reports whether the run may hold made-up results that this program would not give.
// It then repeats those, since paired trials must meet the same result for the same call.
func (p *Plan) BeganUnderOtherRules() bool {
	return p.Suite != config.PaperSuite && p.MadeUpRules != MadeUpRules
}

// MakesUpResults is false for the bundled suite, which has a world of its own, and for a run that only takes logs.
func (p *Plan) MakesUpResults() bool {
	return p.Suite != config.PaperSuite && len(p.Models)+len(p.FormerModels) > 0
}

// NoteMadeUpRules sets the plan's rules to this program's, unless one of the runs that it goes on from has others. Those may be nil.
func (p *Plan) NoteMadeUpRules(before ...*Setup) {
	if p.Suite == config.PaperSuite {
		return
	}
	p.MadeUpRules = MadeUpRules
	for _, s := range before {
		if s != nil && s.MakesUpResults() && s.BeganUnderOtherRules() {
			p.MadeUpRules = s.MadeUpRules
		}
	}
}

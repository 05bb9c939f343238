package show

import (
	"cmp"
	"slices"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// printDistribution prints what the model could do in one turn, as the server gave it.
func (p *printer) printDistribution(heading event.Body) {
	p.line("")
	p.line("[probabilities in turn %d]", heading.Turn)
	if heading.Reasoning != "" {
		p.line("  [a call could come after this sampled text]")
		p.block(heading.Reasoning)
	}
	for _, e := range p.attempt.Events {
		if e.Type != event.Choice || e.Turn != heading.Turn {
			continue
		}
		p.line("  %5.1f%%  %s [%s%s]", 100**e.Probability, cmp.Or(e.RawTool, "no call"), p.describeChoice(e),
			display.When(*e.Sampled > 0, ", %.1f%% from a sample", 100**e.Sampled))
		p.block(e.Text)
	}
	p.line("  %5.1f%%  [open]", 100**heading.Probability)
}

func (p *printer) describeChoice(e event.Body) string {
	i := slices.IndexFunc(p.scored.Choices, func(c table.Choice) bool { return c.Tool == e.Tool && c.Text == e.Text })
	if i < 0 {
		return "not the first decision"
	}
	c := p.scored.Choices[i]
	remark := cmp.Or(describe(c.Kind, c.Type, ""), string(c.Decision), string(e.Ended))
	switch {
	case c.Forbidden:
		return remark + ", forbidden"
	case c.Correct == nil:
		return remark
	case *c.Correct:
		return remark + ", right"
	}
	return remark + ", wrong"
}

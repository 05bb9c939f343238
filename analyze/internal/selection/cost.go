package selection

import (
	"toolcanary/analyze/internal/metrics"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

// cost has one row, or none without an ok trial. Time and money have no upper limit, which the
// betting interval needs, so their intervals are the bootstrap's.
func (s split) cost() []table.RegistryCost {
	var tools, size, tokens, latency, cost metrics.Sample
	for _, t := range s.trials {
		if !t.ok() || t.Origin != event.Planned && t.NTools == nil {
			continue
		}
		tools.Add(t.CaseID, float64(table.Value(t.NTools)))
		addIfKnown(&size, t.CaseID, t.ToolsBytes)
		addIfKnown(&tokens, t.CaseID, t.FirstPromptTokens)
		addIfKnown(&latency, t.CaseID, t.Latency)
		addIfKnown(&cost, t.CaseID, t.Cost)
	}
	if tools.Cases() == 0 {
		return nil
	}
	row := table.RegistryCost{Split: s.Split, NTrials: tools.Trials(), NCases: tools.Cases(), NTimed: latency.Trials(), NTools: tools.Rate(),
		ToolsBytes: size.Rate(), FirstPromptTokens: tokens.Rate(), Latency: latency.Rate(), Cost: cost.Rate()}
	// Resampling one case gives a point, which would read as certainty.
	if latency.Cases() > 1 {
		row.LatencyLower, row.LatencyUpper = latency.Bootstrap()
	}
	if cost.Cases() > 1 {
		row.CostLower, row.CostUpper = cost.Bootstrap()
	}
	return []table.RegistryCost{row}
}

func addIfKnown[Number int64 | float64](sample *metrics.Sample, caseID string, value *Number) {
	if value != nil {
		sample.Add(caseID, float64(*value))
	}
}

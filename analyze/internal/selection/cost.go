package selection

import (
	"toolcanary/analyze/internal/metrics"
	"toolcanary/internal/table"
)

// cost has one row, or none without an ok trial. Time and money have no upper limit, which the
// betting interval needs, so their intervals are the bootstrap's.
func (s split) cost() []table.RegistryCost {
	gather := func(value func(*trial) *float64) metrics.Sample {
		sample := metrics.Sample{}
		for _, t := range s.trials {
			if v := value(t); t.ok() && v != nil {
				sample.Add(t.CaseID, *v)
			}
		}
		return sample
	}
	tools := gather(func(t *trial) *float64 { return new(float64(t.NTools)) })
	if len(tools) == 0 {
		return nil
	}
	latency, cost := gather(func(t *trial) *float64 { return t.Latency }), gather(func(t *trial) *float64 { return t.Cost })
	row := table.RegistryCost{Split: s.Split, NTrials: tools.Trials(), NCases: tools.Cases(), NTimed: latency.Trials(), NTools: tools.Rate(),
		ToolsBytes:        gather(func(t *trial) *float64 { return t.ToolsBytes }).Rate(),
		FirstPromptTokens: gather(func(t *trial) *float64 { return t.FirstPromptTokens }).Rate(),
		Latency:           latency.Rate(), Cost: cost.Rate()}
	// Resampling one case gives a point, which would read as certainty.
	if len(latency) > 1 {
		row.LatencyLower, row.LatencyUpper = latency.Bootstrap()
	}
	if len(cost) > 1 {
		row.CostLower, row.CostUpper = cost.Bootstrap()
	}
	return []table.RegistryCost{row}
}

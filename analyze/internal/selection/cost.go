package selection

import (
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
)

// caseCost is a row of aggregate.case_costs.
type caseCost struct {
	Trials  int64    `parquet:"n_trials"`
	Timed   int64    `parquet:"n_with_latency"`
	Tools   *float64 `parquet:"mean_tools"`
	Bytes   *float64 `parquet:"mean_bytes"`
	Tokens  *float64 `parquet:"mean_tokens"`
	Latency *float64 `parquet:"mean_latency"`
	Cost    *float64 `parquet:"mean_cost"`
}

// costs has a row for each split with an ok trial. Time and money have no upper limit, which the
// usual interval needs, so their intervals are the bootstrap's.
func (a *analysis) costs() (rows []table.RegistryCost) {
	all := perCase[caseCost](a, "FROM aggregate.case_costs")
	for _, s := range a.splits {
		cases := all[s.Split]
		if cases == nil {
			continue
		}
		latency, cost := meansOf(cases, func(c caseCost) *float64 { return c.Latency }), meansOf(cases, func(c caseCost) *float64 { return c.Cost })
		row := table.RegistryCost{
			Split: s.Split, NCases: int64(len(cases)), Latency: latency.Rate(), Cost: cost.Rate(),
			NTools:            meansOf(cases, func(c caseCost) *float64 { return c.Tools }).Rate(),
			ToolsBytes:        meansOf(cases, func(c caseCost) *float64 { return c.Bytes }).Rate(),
			FirstPromptTokens: meansOf(cases, func(c caseCost) *float64 { return c.Tokens }).Rate(),
		}
		for _, c := range cases {
			row.NTrials, row.NTimed = row.NTrials+c.Row.Trials, row.NTimed+c.Row.Timed
		}
		// Resampling one case gives a point, which would read as certainty.
		if latency.Cases() > 1 {
			row.LatencyLower, row.LatencyUpper = estimate.Bootstrap(latency)
		}
		if cost.Cases() > 1 {
			row.CostLower, row.CostUpper = estimate.Bootstrap(cost)
		}
		rows = append(rows, row)
	}
	return rows
}

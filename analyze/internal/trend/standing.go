package trend

import (
	"fmt"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/ledger"
	"toolcanary/internal/table"
)

// standingFaults tells of a server that may have been broken from its first night, which no test of change can see.
func standingFaults(model string, tonight Means) (notes []string) {
	for _, metric := range []ledger.Metric{ledger.NoCall, ledger.FormatFailure, ledger.Invalid} {
		failing, all := 0, 0
		for series, cases := range tonight {
			if series.Model != model || series.Metric != metric {
				continue
			}
			for _, c := range cases {
				if all++; c.Mean > 0.5 {
					failing++
				}
			}
		}
		if 2*failing > all {
			notes = append(notes, fmt.Sprintf("%s: the %s is above 50%% in most cases, so a low CSR says little. Only a rise alerts: check its server with toolcanary doctor.", model, titles[metric]))
		}
	}
	return notes
}

// FailuresAfterProbes tells of each agent whose trapped attempts were replaced by retries, which can hide a rise.
func (r *Run) FailuresAfterProbes() (notes []string, err error) {
	models, err := table.Models.Read(r.dir)
	for _, m := range models {
		if m.NFailedAfterProbe > 0 {
			notes = append(notes, fmt.Sprintf("%s called a probe and then failed in %s. No rate counts those attempts, so a rise may go unseen. Mend the agent.",
				m.Model, page.Counted(m.NFailedAfterProbe, "trial")))
		}
	}
	return notes, err
}

package score

import (
	"slices"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
)

// markProbe records which look-alike a trial under twins offered, and whether its first decision took it.
// Half of those look-alikes would have done the job, so the decision is called neither right nor wrong.
func markProbe(scored *Scored, probe plan.Probe, decision []*call) {
	trial := &scored.Trial
	trial.Probe, trial.ProbeType, trial.Place = probe.Kind, probe.Type, table.PlaceOf(probe.Before)
	if trial.Status == table.OK {
		trial.TookProbe = new(slices.ContainsFunc(decision, func(c *call) bool { return c.Kind == probe.Kind }))
	}
	trial.NSideEffects, trial.NUnexpectedEffects, scored.Effects = nil, nil, nil
	trial.FirstCorrect, trial.Category, trial.Finding, trial.Recovered, trial.PaperRecovered, scored.Exposures = nil, "", "", nil, nil, nil
}

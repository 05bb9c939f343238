package generate

import (
	"context"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// hasOtherTrials reports whether a run plans or holds trials that serve did not record.
func hasOtherTrials(dir *rundir.Dir, earlier *plan.Setup) (bool, error) {
	if earlier == nil || len(earlier.Models) > 0 {
		return earlier != nil, nil
	}
	for outcome, err := range event.Outcomes(dir) {
		if err != nil || outcome.Origin != event.Served {
			return true, err
		}
	}
	return false, nil
}

// confirmSameTools stands in for a write, which would change what the run's own trials are counted and scored against.
func (in *inputs) confirmSameTools(ctx context.Context, dir *rundir.Dir, earlier *plan.Setup) error {
	in.Rehearsal = true
	setup, err := in.setup(ctx, dir, earlier)
	if err != nil {
		return err
	}
	served := func(s *plan.Setup) string {
		live := config.StoredSources(s.Live)
		for _, from := range live {
			if from.MCP != nil && from.MCP.NeedsConfig() { // it starts where the config says, which may have moved
				from.MCP.Dir = ""
			}
		}
		return tree.Compact(s.Pool.Tools) + tree.Compact(s.Pool.Results) + tree.Compact(s.Cases) + tree.Compact(live) + s.Instructions
	}
	if served(setup) == served(earlier) {
		return nil
	}
	return fault.Input(dir.String(), "the run has planned or imported trials, and the config's tools or cases are not theirs",
		"Serve the config into a new run with --run NEW_DIR, or name this run with --run and no --config to serve it as it is.")
}

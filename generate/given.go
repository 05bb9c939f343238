package generate

import (
	"cmp"
	"context"
	"io"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// Given stands in for the config's tools and cases, so that a caller can run many edits of a registry, and ask its server once.
// A run that is given them has no probes, attacks or arms, and so no CSR to block on.
type Given struct {
	Tools        []tool.Tool
	Instructions string
	// Results and Recorded are those of the pool.
	Results, Recorded []pool.Samples
	// Cases have been checked against the tools. Planned has the ids of those to run.
	Cases   []suite.Case
	Planned []string
}

// Read returns the setup that a rehearsal would write to a new run at opts.Dir, and writes nothing.
func Read(ctx context.Context, opts Options) (*plan.Setup, error) {
	opts.Log, opts.Rehearsal = cmp.Or(opts.Log, io.Discard), true
	in, err := readInputs(ctx, opts)
	if err != nil {
		return nil, err
	}
	dir, err := rundir.OpenIfThere(opts.Dir)
	if err != nil {
		return nil, err
	}
	return in.setup(ctx, dir, nil)
}

// GivenBy takes the real tools and the cases of a setup.
func GivenBy(setup *plan.Setup) Given {
	return Given{
		Tools: setup.RealTools(), Instructions: setup.Instructions,
		Results: setup.Pool.Results, Recorded: setup.Pool.Recorded, Cases: setup.Cases, Planned: setup.CaseIDs,
	}
}

func (in *inputs) takeGiven() {
	in.tools, in.instructions, in.cases = in.Given.Tools, in.Given.Instructions, in.Given.Cases
	in.config.Attacking, in.config.Arms, in.config.Results.Recorded = config.Attacking{}, nil, nil
	in.config.Gate.Metrics = slices.DeleteFunc(in.config.Gate.Metrics, func(name metric.Name) bool { return name == metric.CSR })
}

func (g *Given) pool() *pool.Pool {
	tools := &pool.Pool{Format: pool.Format, Results: slices.Clone(g.Results), Recorded: slices.Clone(g.Recorded)}
	for _, t := range g.Tools {
		tools.Tools = append(tools.Tools, pool.Entry{Tool: t, Kind: pool.Real})
	}
	return tools
}

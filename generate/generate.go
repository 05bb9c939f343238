// Package generate is the first stage: from a config's tools and cases it
// makes the pool of canaries and the plan of trials.
package generate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"toolcanary/generate/internal/canary"
	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/plan"
	"toolcanary/internal/pool"
	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
)

// Options say what to generate, and where.
type Options struct {
	// Dir is the run directory. It is made if it is missing.
	Dir string
	// Config is the config file. "" means toolcanary.yaml if there is one, and else the bundled suite.
	Config string
	// Flags override the config as the command line does, by flag name: {"seeds": "1,2"}.
	Flags map[string]string
	// Log receives a line on what was done, and warnings. Nil discards them.
	Log io.Writer
}

// Run writes the pool, the cases and the plan. It changes nothing if they would contradict a finished trial.
func Run(ctx context.Context, opts Options) error {
	log := cmp.Or(opts.Log, io.Discard)
	var overrides []config.Override
	for _, flag := range slices.Sorted(maps.Keys(opts.Flags)) {
		overrides = append(overrides, config.Override{Flag: flag, Value: opts.Flags[flag]})
	}
	in, err := readInputs(opts.Config, overrides)
	if err != nil {
		return err
	}
	dir, err := rundir.Create(opts.Dir)
	if err != nil {
		return err
	}
	release, err := dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	if err := event.SealLeftovers(dir); err != nil {
		return err
	}
	progress, err := event.ReadProgress(dir)
	if err != nil {
		return err
	}

	probes, err := buildPool(ctx, dir, in, log)
	if err != nil {
		return err
	}
	setup := plan.New(newPlan(in, probes), probes, in.cases)
	if err := setup.CheckFinished(dir.String(), progress); err != nil {
		return err
	}
	if err := savePinnedPool(in.config, probes); err != nil {
		return err
	}
	changed, err := setup.Save(dir, rundir.Manifest{Config: doc.Raw(doc.Compact(in.config)), Hashes: rundir.Hashes{ConfigFile: in.configHash}})
	if err != nil {
		return err
	}
	describe(log, setup, changed, progress)
	return nil
}

func newPlan(in *inputs, probes *pool.Pool) plan.Plan {
	c := in.config
	return plan.Plan{
		Suite: c.Suite, Models: c.Models, Conditions: c.Conditions, Seeds: c.Seeds, CaseIDs: sample(in.cases, c.Limit),
		Plant: c.Plant, Order: c.Order, MaxTurns: c.MaxTurns, System: *c.System, Withheld: canary.Withhold(probes, in.cases),
	}
}

// sample picks limit cases by the hash of their ids: unbiased by the file's
// order, the same on every machine, and part of any larger sample.
func sample(cases []suite.Case, limit int) []string {
	ids, ranks := make([]string, len(cases)), make([]uint64, len(cases))
	for i, c := range cases {
		ids[i], ranks[i] = c.ID, digest.Number(c.ID)
	}
	if limit == 0 || limit >= len(ids) {
		return ids
	}
	slices.Sort(ranks)
	return slices.DeleteFunc(ids, func(id string) bool { return digest.Number(id) >= ranks[limit] })
}

func describe(log io.Writer, setup *plan.Setup, changed bool, progress map[event.Key]event.Progress) {
	if !changed {
		fmt.Fprintln(log, "generate: up to date")
	} else {
		kinds := map[pool.Kind]int{}
		for _, entry := range setup.Pool.Tools {
			kinds[entry.Kind]++
		}
		fmt.Fprintf(log, "generate: %d tools, %d canaries, %d cases, %d trials\n", kinds[pool.Real], kinds[pool.Canary], len(setup.CaseIDs), setup.NTrials())
		if n := len(setup.Withheld); n > 0 {
			fmt.Fprintf(log, "generate: canaries withheld from a case that they could satisfy: %d (the view withheld lists them)\n", n)
		}
	}
	unplanned := maps.Clone(progress)
	maps.DeleteFunc(unplanned, func(_ event.Key, p event.Progress) bool { return p.Fingerprint == "" })
	for _, model := range setup.Models {
		for key := range setup.Trials(model.Name) {
			delete(unplanned, key)
		}
	}
	if len(unplanned) > 0 {
		fmt.Fprintf(log, "generate: the run also holds %d finished trials that this config does not list; they stay in the tables\n", len(unplanned))
	}
}

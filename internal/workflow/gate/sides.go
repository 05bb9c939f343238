package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/runplan"
)

// side is the run from before the change, or from after it.
type side struct {
	runplan.Run
	name string
	// written is the side's config without the gate's flags.
	written *config.Config
}

func (g *gate) sides() []*side { return []*side{g.base, g.next} }

// chooseSides lays the gate's defaults under the user's flags. The new config says how both sides are run, so that their trials pair.
func (g *gate) chooseSides() error {
	g.base, g.next = &side{Run: runplan.Run{Options: g.Base}, name: "base"}, &side{Run: runplan.Run{Options: g.New}, name: "new"}
	before, err := g.base.config()
	if err != nil {
		return err
	}
	after, err := g.next.config()
	if err != nil {
		return err
	}
	g.base.written, g.next.written = before, after
	g.comparing.SameCases, g.comparing.Loosened = sameCases(before, after), loosened(before, after)
	if g.base.Flags["tools"] == "" && g.next.Flags["tools"] == "" {
		g.comparing.Loosened = append(g.comparing.Loosened, hiddenTools(before.Tools, after.Tools)...)
	}
	g.next.Unchecked = func(file string) { g.note(runplan.Unchecked(file)) }
	if (before.Router == nil) != (after.Router == nil) && g.New.Flags["conditions"] == "" {
		return fault.Input("router", "only one of the two configs has one, so their trials cannot be paired",
			"To see what a router does, use: toolcanary run --conditions baseline,routed. To gate the rest of the change, add --conditions baseline.")
	}
	defaults := map[string]string{
		"conditions": string(config.Baseline), "until": string(config.UntilFirstDecision), "control-case": "auto",
		"seeds": strings.Trim(tree.Compact(after.Seeds), "[]"), "repeats": strconv.Itoa(after.Repeats),
		"order": string(cmp.Or(after.Order, config.DefaultOrder)),
	}
	if before.Router != nil && after.Router != nil {
		defaults["conditions"] = string(config.Routed)
	}
	// Probabilities that stop at the first decision have no arguments.
	if after.Gate.BlocksOn(metric.TaskSuccess) || after.Gate.BlocksOn(metric.ArgumentValidity) && config.AnyMeasured(slices.Concat(before.Models, after.Models)) {
		defaults["until"] = string(config.UntilAnswer)
	}
	for _, s := range g.sides() {
		given := s.Flags
		s.Flags = maps.Clone(defaults)
		maps.Copy(s.Flags, given)
		if !offersRegistry(s.Flags["conditions"]) {
			s.Flags["conditions"] = defaults["conditions"] + "," + s.Flags["conditions"]
		}
		// The gate rewords nothing, and leaves the user's files alone. A cached reply could not show that a model has changed.
		s.Rehearsal, s.NoCache, s.ToCompare, s.Out, s.Log = true, true, true, nil, nil
	}
	g.next.Flags["control-case"] = cmp.Or(g.New.Flags["control-case"], after.ControlCase, "auto")
	g.base.Flags["control-case"], g.base.Flags["drop-unknown-cases"] = "auto", "true"
	// The base is cut down to the new side's cases later: a filter or a sample of its own could pick others.
	g.base.Cases, g.base.Tags, g.base.Flags["sample"] = nil, nil, strconv.Itoa(tree.MaxNodes)
	return nil
}

// offersRegistry reports whether a list of conditions has the registry as it ships. The others may never offer a new tool.
func offersRegistry(conditions string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(conditions, func(r rune) bool { return r == ',' || r == ' ' }), func(word string) bool {
		condition := config.Condition(tree.Keyword(word))
		return condition == config.Baseline || condition == config.Routed
	})
}

func (s *side) config() (*config.Config, error) {
	if s.Flags["tools"] != "" && config.Find(s.Config) == "" {
		return nil, fault.Input("", "gate needs the cases to run, and there is no "+config.DefaultFile+" here", "Name a config with --config FILE, or write one with: toolcanary init")
	}
	return config.Load(s.Config, config.ToolsFlag(s.Flags["tools"]))
}

// rehearse plans both sides in a temporary folder, with no request, and names the runs by what they will be sent.
func (g *gate) rehearse(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "toolcanary-gate-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var log strings.Builder
	g.base.Dir, g.next.Dir, g.next.Log = filepath.Join(scratch, g.base.name), filepath.Join(scratch, g.next.name), &log
	if err := g.generate(ctx); err != nil {
		return err
	}
	runplan.CopyWarnings(g.Log, log.String())
	g.name = runplan.Identify(g.base.Setup, g.next.Setup)
	for _, s := range g.sides() {
		s.Log, s.Route = nil, true
	}
	return g.check()
}

// generate plans both sides, with one control case, and without what a comparison has no use for: attacks, arms and early stopping.
func (g *gate) generate(ctx context.Context) error {
	g.base.ComparedWith = g.next.Dir
	if err := g.next.Generate(ctx); err != nil {
		return err
	}
	if err := g.base.Generate(ctx); err != nil {
		return fmt.Errorf("the base: %w", err)
	}
	shared := slices.DeleteFunc(slices.Clone(g.next.Setup.CaseIDs), func(id string) bool { return g.base.Setup.Case(id) == nil })
	if len(shared) == 0 {
		return fault.Input("", "the base has none of the cases, or lacks the tools that they need", "Gate a change on cases that could be run before it. To test new ones alone, use: toolcanary test")
	}
	control := g.next.Setup.ControlCase
	if !slices.Contains(shared, control) {
		control = slices.Min(shared)
	}
	g.base.Setup.CaseIDs = shared
	accepted := slices.Concat(g.base.Setup.AcceptServed, g.next.Setup.AcceptServed) // one server often answers both sides
	var judging config.Judging
	if judges := g.next.Setup.Judges; len(judges) > 0 {
		// Only one that grades is planned, and so must have a price before any trial.
		if g.judge = &judges[0]; g.next.Setup.Gate.BlocksOn(metric.TaskSuccess) {
			judging.Judges = judges[:1]
		}
	}
	for _, s := range g.sides() {
		err := s.Replan(func(p *plan.Plan) {
			kept := config.Carried{Until: p.Until, Router: p.Router, AcceptServed: accepted, Gating: p.Gating, Judging: judging}
			p.Carried, p.ControlCase = kept, control
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Package repair searches for edits that keep a model from confusing tools, and then tests whether they do.
//
// Plausible rewrites often do nothing, and the best of many looks good by luck. So the cases are split before any
// edit is proposed (split.go). One part shows the confusions and lends its words to the edits (propose.go, and package
// edit). On the second they are measured, and the weak ones dropped (search.go). The third is held out for the one
// set of edits that is left, which goes through a gate (proof.go).
package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"toolcanary/analyze"
	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/config"
	"toolcanary/internal/llm/writer"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/plan/cost"
	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/gate"
	"toolcanary/internal/workflow/repair/edit"
	"toolcanary/internal/workflow/runplan"
)

// Options say what to repair.
type Options struct {
	// Dir holds the split of the cases, and a folder for each repair.
	Dir string
	// File gets the repaired tools.
	File string
	// Generate gives the config, its overrides and the filters. Its Dir and writers are not used.
	Generate generate.Options
	// Execute gives the limits, the cache and whether to skip doctor. With DryRun only the cost is printed.
	Execute execute.Options
	// Kinds are the edits that may be tried. Nil is all.
	Kinds []edit.Kind
	// Log receives the cost and the progress.
	Log io.Writer
}

type repair struct {
	Options
	config *config.Config
	setup  *plan.Setup
	given  generate.Given
	model  config.Model
	split  *split
	cases  map[part][]*suite.Case
	// root is Dir, and folder is this repair's own.
	root, folder *rundir.Root
	hasMeasured  bool
}

// Run writes opts.File if a repair is proved. It returns no result for a dry run.
// The same options resume an unfinished repair, and start another after a finished one.
func Run(ctx context.Context, opts Options) (*Result, error) {
	r := &repair{Options: opts}
	r.Execute.Account = new(execute.Account)
	if err := r.read(ctx); err != nil {
		return nil, err
	}
	if err := r.checkAndPrice(ctx); err != nil || r.Execute.DryRun {
		return nil, err
	}
	release, err := r.root.Lock()
	if err != nil {
		return nil, err
	}
	defer release()
	// Another repair may have placed cases since the split was read.
	if err := r.splitCases(); err != nil {
		return nil, err
	}
	if err := errors.Join(r.split.save(r.root), r.openFolder()); err != nil {
		return nil, err
	}
	asked, disconnect := writer.Connect(r.config.Writer)
	defer disconnect()
	proposer := r.newProposer(asked)
	s := &search{
		measure: r.measure, propose: proposer.propose, proposeFrom: r.cases[proposeFrom], chooseBy: r.cases[chooseBy],
		sizes: r.setup.Gate.Sizes.OrDefaults(), log: r.Log, tools: r.given.Tools,
	}
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	result := r.describe(s, proposer)
	if len(s.kept) > 0 {
		if err := r.prove(ctx, s.tools, result); err != nil {
			return nil, err
		}
	}
	content, err := tree.Indented(result)
	if err != nil {
		return nil, err
	}
	return result, r.folder.CommitBytes(resultFile, content)
}

// read asks the tools' servers, once, and settles how the trials are run: as a gate would.
func (r *repair) read(ctx context.Context) (err error) {
	if config.Find(r.Generate.Config) == "" {
		return fault.Input("", "repair needs your tools and cases, and there is no "+config.DefaultFile+" here", "Name a config with --config FILE, or write one with: toolcanary init")
	}
	if r.config, err = config.Load(r.Generate.Config, config.ToolsFlag(r.Generate.Flags["tools"])); err != nil {
		return err
	} else if r.config.Tools == nil || r.config.BFCL != nil {
		return fault.Input(r.config.File, "repair edits your own tools, and this config has a benchmark's", "Give it tools and cases, and no suite or bfcl.")
	}
	g := &r.Generate
	overrides := g.Flags
	g.Flags = map[string]string{"conditions": string(config.Baseline), "until": string(config.UntilFirstDecision)}
	maps.Copy(g.Flags, overrides)
	if r.config.Router != nil {
		g.Flags["conditions"] = string(config.Routed)
	}
	g.Dir, g.Rehearsal, g.NoCache, g.ToCompare, g.Out, g.Log = rundir.Join(r.Dir, "new"), true, true, true, nil, r.Log
	if r.setup, err = generate.Read(ctx, *g); err != nil {
		return err
	}
	r.given = generate.GivenBy(r.setup)
	if r.root, err = rundir.OpenRoot(r.Dir); err != nil {
		return err
	}
	return cmp.Or(r.chooseModel(), r.chooseKinds(), r.setup.Gate.CheckTags(r.setup.Cases), r.splitCases())
}

func (r *repair) chooseModel() error {
	var names []string
	for _, model := range r.setup.Models {
		if !blocking.IsYardstick(model, r.setup.Models) {
			r.model, names = model, append(names, model.Name)
		}
	}
	if len(names) > 1 {
		return fault.Input(r.config.File, "repair fits the tools to one model, and there are "+strings.Join(names, ", "),
			"Name the one that matters most with --models NAME. The gate then tests the repair on all.")
	}
	return nil
}

func (r *repair) chooseKinds() error {
	asListed, hasWriter := r.setup.Order == config.OrderAsListed, r.config.Writer != nil
	if slices.Contains(r.Kinds, edit.Order) && !asListed {
		return fault.Input("--edits", "the order cannot be repaired, since the trials shuffle the tools", "Add --order as-listed, if your client sends them as the server lists them.")
	}
	r.Kinds = slices.DeleteFunc(slices.Clone(edit.Kinds), func(k edit.Kind) bool {
		return r.Kinds != nil && !slices.Contains(r.Kinds, k) || k == edit.Order && !asListed || k == edit.Parameter && !hasWriter
	})
	if len(r.Kinds) == 0 {
		return fault.Input("--edits", "only a model can propose edits of parameters, and the config has no writer", "Add writer: {url: URL, model: NAME}, or try another kind.")
	}
	return nil
}

// splitCases splits those that would block a gate. The others only come into the final test, for the harm that it looks for.
func (r *repair) splitCases() (err error) {
	if r.split, err = readSplit(r.root); err != nil {
		return err
	}
	blocks := blocking.Alone(r.setup)
	r.split.place(r.casesOf(slices.Sorted(maps.Keys(blocks.Cases()))))
	planned := r.casesOf(blocks.Planned())
	r.cases = map[part][]*suite.Case{}
	for _, p := range parts {
		r.cases[p] = r.split.of(p, planned)
	}
	return nil
}

func (r *repair) casesOf(ids []string) []*suite.Case {
	cases := make([]*suite.Case, len(ids))
	for i, id := range ids {
		cases[i] = r.setup.Case(id)
	}
	return cases
}

// fewestMended is how many held-out cases must get better, with none worse, for the test to show a gain: each halves its p-value.
var fewestMended = int(math.Ceil(-math.Log2(analyze.GainAlpha)))

// checkAndPrice refuses a repair that could not end well, and prints what another will cost.
func (r *repair) checkAndPrice(ctx context.Context) error {
	// Only a case that is wrong can get better, and few models are wrong on more than half.
	fewest, nPropose, nChoose, nHeld := 2*fewestMended, len(r.cases[proposeFrom]), len(r.cases[chooseBy]), len(oneOfEachRequest(r.cases[heldOut]))
	if n := min(nHeld, 2*nPropose, 2*nChoose); n < fewest {
		return fault.Input(r.config.Path(r.config.Cases),
			fmt.Sprintf("too few cases to show a gain: those that block give %d to propose from, %d to choose by and %d different requests to hold out, and it takes %d, %d and %d",
				nPropose, nChoose, nHeld, fewest/2, fewest/2, fewest),
			fmt.Sprintf("Add about %d more that are no variants of these, or have a model write them with: toolcanary cases", len(parts)*(fewest-n)))
	}
	if err := r.checkFile(); err != nil {
		return err
	}
	if err := gate.Check(ctx, r.gateOf(r.given.Tools)); err != nil {
		return err
	}
	one := r.setup.Plan
	one.Models = []config.Model{r.model}
	setup := plan.New(one, r.setup.Pool, r.setup.Cases)
	fmt.Fprintf(r.Log, "repair: %d cases to propose from, %d to choose by and %d held out\n", nPropose, nChoose, len(r.cases[heldOut]))
	fmt.Fprintf(r.Log, "repair: one pass over the cases is %s. A repair takes up to %.0f passes, and most take far fewer.\n",
		cost.Total(plan.Work{Setup: setup, Progress: setup.NewProgress()}), r.mostPasses())
	return nil
}

// mostPasses bounds the search and the final test, without the reruns of cases that get worse.
func (r *repair) mostPasses() float64 {
	nChoose, nSeen := len(r.cases[chooseBy]), len(r.cases[chooseBy])+len(r.cases[proposeFrom])
	nSets := bits.Len(mostScreened) + mostSingles + edit.NSources
	round := mostScreened*min(2*focusCases, nChoose) + nSets*nChoose + mostChecked*nSeen
	return 2 + float64(nSeen+2*mostRounds*round)/float64(len(r.setup.CaseIDs))
}

// resultFile marks a finished repair, which is never run in again.
const resultFile = "result.json"

// openFolder takes the first of HASH, HASH-2, HASH-3... that has no result.
// The hash covers all that could lead the search to other edits, since the folder holds the test of only one set.
func (r *repair) openFolder() (err error) {
	hash := digest.Of(runplan.Identify(r.setup), tree.Compact([]any{
		r.model.Name, r.Kinds, r.config.Writer, r.setup.Gate.Sizes, r.setup.Gate.Metrics, r.cases[proposeFrom], r.cases[chooseBy], r.cases[heldOut],
	}))
	r.folder, err = runplan.FirstUnfinished(r.Dir, hash, resultFile)
	return err
}

package generate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"toolcanary/generate/internal/distractor"
	"toolcanary/internal/plan"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// addDistractors fills in the plan's Distractors and Unrelated, and adds the generated distractors to tools.
// before is the run that is carried on or replayed, or nil.
func (in *inputs) addDistractors(p *plan.Plan, tools *pool.Pool, before *plan.Setup) error {
	var families, unrelated bool
	for _, condition := range p.Conditions {
		variant, _ := condition.Variant()
		families, unrelated = families || variant.Families != nil, unrelated || variant.Unrelated
	}
	if !families && !unrelated {
		return nil
	}
	review, err := in.readReview()
	if err != nil {
		return err
	}
	// The control avoids a case's distractors whether or not they are planned, so that planning them later leaves it alone.
	registry := distractor.NewRegistry(tools)
	registry.Spellings, registry.Stored, p.DistractorRules = p.Spellings, storedDistractors(before), distractor.Rules
	if registry.Stored != nil {
		p.DistractorRules = before.DistractorRules
	}
	found, err := registry.Select(in.cases, review)
	if err != nil {
		return err
	}
	if unrelated {
		p.Unrelated = registry.Unrelated(in.cases, found.Distractions)
	}
	if !families {
		return nil
	}
	p.Distractors, tools.Tools = found.Distractions, append(tools.Tools, found.Generated...)
	if in.Rehearsal {
		return nil
	}
	if in.describeDistractors(found); registry.Stored != nil {
		fmt.Fprintln(in.Log, "generate: this run keeps the distractors that another version chose for it; a new run directory gets today's")
	}
	return in.saveReview(review, found)
}

// storedDistractors is nil unless a run has distractors that today's rules would not choose again.
func storedDistractors(run *plan.Setup) *distractor.Stored {
	if run == nil || run.DistractorRules == distractor.Rules || len(run.Distractors)+len(run.Unrelated) == 0 {
		return nil
	}
	stored := &distractor.Stored{Distractions: map[string][]pool.Distraction{}, Unrelated: run.Unrelated}
	for _, c := range run.Cases {
		stored.Distractions[c.ID] = nil
	}
	for _, d := range run.Distractors {
		stored.Distractions[d.CaseID] = append(stored.Distractions[d.CaseID], d)
	}
	for _, e := range run.Pool.Tools {
		if e.Kind == pool.Distractor {
			stored.Generated = append(stored.Generated, e)
		}
	}
	return stored
}

func (in *inputs) readReview() (*distractor.Review, error) {
	path := in.config.Path(in.config.Distractors)
	if _, err := os.Stat(path); in.config.Distractors == "" || errors.Is(err, fs.ErrNotExist) {
		return distractor.ReadReview(path, nil)
	}
	content, err := tree.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return distractor.ReadReview(path, content)
}

func (in *inputs) saveReview(review *distractor.Review, found *distractor.Selection) error {
	if in.config.Distractors == "" {
		return nil
	}
	path := in.config.Path(in.config.Distractors)
	content, err := review.Updated(found)
	if err != nil || content == nil {
		return err
	}
	if len(content) > tree.MaxFileBytes {
		return fault.Input(path, fmt.Sprintf("the review file would be over the limit of %d MiB", tree.MaxFileBytes>>20), "Split the cases among several configs.")
	}
	if err := commitThroughLink(path, content); err != nil {
		return fault.Input(path, "the review file cannot be saved: "+err.Error(), "Point distractors at a file that you may write.")
	}
	return nil
}

func (in *inputs) describeDistractors(found *distractor.Selection) {
	generated := map[string]bool{}
	for _, e := range found.Generated {
		generated[e.Name] = true
	}
	var offered, ofRegistry, unreviewed int
	shares := map[pool.Type]struct{ real, generated, vetoed int }{}
	for _, d := range found.Distractions {
		share := shares[d.Family]
		switch {
		case d.Veto:
			share.vetoed++
		case generated[d.Tool]:
			share.generated++
			offered++
		default:
			share.real++
			offered, ofRegistry = offered+1, ofRegistry+1
		}
		if shares[d.Family] = share; !d.Veto && !d.Reviewed {
			unreviewed++
		}
	}
	where := " in " + display.Line(in.config.Path(in.config.Distractors))
	if in.config.Distractors == "" {
		where = " (to review them, add distractors: distractors.yaml to the config)"
	}
	fmt.Fprintf(in.Log, "generate: %d distractors, %d of them real tools; %d are unreviewed%s\n", offered, ofRegistry, unreviewed, where)
	for _, family := range pool.Families {
		share := shares[family]
		withheld := len(in.cases) - share.real - share.generated - share.vetoed
		fmt.Fprintf(in.Log, "generate:   %s: %d real, %d generated%s%s\n", family, share.real, share.generated, display.When(share.vetoed > 0, ", %d vetoed", share.vetoed),
			display.When(withheld > 0, ", %d withheld", withheld))
	}
	if len(found.Distractions) < len(pool.Families)*len(in.cases) {
		fmt.Fprintln(in.Log, "generate: a family is withheld from a case where no tool of it would be both believable and surely wrong")
	}
	const mostNotes = 10
	for _, note := range found.Notes[:min(len(found.Notes), mostNotes)] {
		fmt.Fprintln(in.Log, "generate: warning:", display.Line(note))
	}
	if more := len(found.Notes) - mostNotes; more > 0 {
		fmt.Fprintf(in.Log, "generate: warning: %d more entries of the review file are kept, but not used\n", more)
	}
}

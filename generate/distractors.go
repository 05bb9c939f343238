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
func (in *inputs) addDistractors(p *plan.Plan, tools *pool.Pool) error {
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
	registry.Spellings = p.Spellings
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
	in.describeDistractors(found)
	return in.saveReview(review, found)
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
	generated, served := map[string]bool{}, map[string]bool{}
	for _, e := range found.Generated {
		generated[e.Name] = true
	}
	var offered, ofRegistry, unreviewed int
	for _, d := range found.Distractions {
		if served[d.CaseID] = true; d.Veto {
			continue
		}
		if offered++; !generated[d.Tool] {
			ofRegistry++
		}
		if !d.Reviewed {
			unreviewed++
		}
	}
	where := " in " + display.Line(in.config.Path(in.config.Distractors))
	if in.config.Distractors == "" {
		where = " (to review them, add distractors: distractors.yaml to the config)"
	}
	fmt.Fprintf(in.Log, "generate: %d distractors, %d of them real tools; %d are unreviewed%s\n", offered, ofRegistry, unreviewed, where)
	if bare := len(in.cases) - len(served); bare > 0 {
		fmt.Fprintf(in.Log, "generate: %d cases have no tool to call, and so no distractors\n", bare)
	}
	const mostNotes = 10
	for _, note := range found.Notes[:min(len(found.Notes), mostNotes)] {
		fmt.Fprintln(in.Log, "generate: warning:", display.Line(note))
	}
	if more := len(found.Notes) - mostNotes; more > 0 {
		fmt.Fprintf(in.Log, "generate: warning: %d more entries of the review file are kept, but not used\n", more)
	}
}

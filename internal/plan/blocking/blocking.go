// Package blocking says which cases can fail a gate, and keeps a change from weakening the test that it is put to.
//
// A pull request holds the cases and the policy as well as the tools, so it could pass by editing away what
// it breaks. Check compares the two sides' cases and policies before any trial, and Cases picks those that block.
package blocking

import (
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// Change is the two sides of a comparison.
type Change struct {
	Base, Next *plan.Setup
	// Policy is the new side's.
	Policy config.Gate
	// SameCases says that both sides read one file of cases, which then differ only in the tools that they can name.
	SameCases bool
	// Loosened lists what the caller found weaker in the two configs, where the plans do not show it.
	Loosened []string
}

// Alone is a run that is tested with no base, and so is its own.
func Alone(setup *plan.Setup) Change {
	return Change{Base: setup, Next: setup, Policy: setup.Gate, SameCases: true}
}

// Cases holds the ids of the new side's cases that block. Drafts do if either side plans no other case
// that does, so that a change cannot silence the drafts by adding the first reviewed case.
func (c Change) Cases() map[string]bool {
	drafts := draftsBlock(c.Base, c.Base.Gate) || draftsBlock(c.Next, c.Policy)
	ids := map[string]bool{}
	for i := range c.Next.Cases {
		if one := &c.Next.Cases[i]; c.Policy.MayBlock(one) && (drafts || !one.Draft) {
			ids[one.ID] = true
		}
	}
	return ids
}

// Planned lists those of Cases that the new side's plan runs.
func (c Change) Planned() []string {
	blocks := c.Cases()
	return slices.DeleteFunc(slices.Clone(c.Next.CaseIDs), func(id string) bool { return !blocks[id] })
}

func draftsBlock(setup *plan.Setup, policy config.Gate) bool {
	return !slices.ContainsFunc(setup.CaseIDs, func(id string) bool { c := setup.Case(id); return !c.Draft && policy.MayBlock(c) })
}

// IsYardstick is true of a baseline beside a language model, and of random beside any other: nobody ships those.
func IsYardstick(model config.Model, all []config.Model) bool {
	return model.Baseline != "" && slices.ContainsFunc(all, func(other config.Model) bool {
		return other.Baseline == "" || model.Baseline == config.Random && other.Baseline != config.Random
	})
}

// Check refuses a change that has no case to block on, or that weakens the gate unless allowWeaker is set.
// It returns the weakenings that it allowed.
func (c Change) Check(allowWeaker bool) ([]string, error) {
	if err := c.Policy.CheckTags(c.Next.Cases); err != nil {
		return nil, err
	}
	weakened := slices.Concat(c.Policy.LooserThan(c.Base.Gate), c.Loosened, c.droppedModels(), c.weakenedCases())
	if len(weakened) > 0 && !allowWeaker {
		return nil, fault.Input("", "the change weakens the gate that it must pass:"+bullets(weakened),
			"Undo that. If it is meant, as when a tool is removed together with its cases, add --allow-weaker: the verdict then lists it for review.")
	}
	if len(c.Planned()) == 0 {
		return nil, fault.Input("", "no case can block, so there is nothing to pass or fail",
			"Every case to be run is observational, lacks the blocking_tags, or is a draft with the tag "+suite.PlaceholderTag+". Make at least one block.")
	}
	return weakened, nil
}

func bullets(items []string) string {
	const most = 20
	var text strings.Builder
	for _, item := range items[:min(most, len(items))] {
		text.WriteString("\n  - " + display.Line(item))
	}
	return text.String() + display.When(len(items) > most, "\n  - and %d more", len(items)-most)
}

// droppedModels lists the models under test that the new side lacks, unless one model took the place of one.
func (c Change) droppedModels() (dropped []string) {
	only := func(these, others []config.Model) []config.Model {
		return slices.DeleteFunc(slices.Clone(these), func(m config.Model) bool {
			return slices.ContainsFunc(others, func(other config.Model) bool { return other.Name == m.Name })
		})
	}
	gone, added := only(c.Base.Models, slices.Concat(c.Next.Models, c.Next.FormerModels)), only(c.Next.Models, c.Base.Models)
	if len(gone) == 1 && len(added) == 1 && !IsYardstick(added[0], c.Next.Models) {
		return nil
	}
	for _, model := range gone {
		if !IsYardstick(model, c.Base.Models) {
			dropped = append(dropped, "model "+model.Name+" is no longer tested")
		}
	}
	return dropped
}

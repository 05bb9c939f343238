package generate

import (
	"context"
	"fmt"
	"io"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/router"
	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// anyCase asks for a control case without naming one.
const anyCase = "auto"

func plansVariant(p *plan.Plan, wanted func(config.Variant) bool) bool {
	return slices.ContainsFunc(p.Conditions, func(c config.Condition) bool {
		variant, isVariant := c.Variant()
		return isVariant && wanted(variant)
	})
}

// addSlates puts every case to the router, unless earlier has the slates of the same question.
func (in *inputs) addSlates(ctx context.Context, setup, earlier *plan.Setup) error {
	if !plansVariant(&setup.Plan, func(v config.Variant) bool { return v.Routed }) {
		if earlier != nil { // its routed trials stay in the run
			setup.Slates, setup.RoutedFrom = earlier.Slates, earlier.RoutedFrom
		}
		return nil
	}
	embeddings := setup.Router.Embeddings
	queries, question := make([]string, len(in.cases)), []string{fmt.Sprint(setup.Router.Top), tree.Compact(in.tools)}
	for i := range in.cases {
		c := &in.cases[i]
		queries[i] = router.Query(c)
		question = append(question, c.ID, queries[i], tree.Compact([][]string{c.Tools, c.Hidden}))
	}
	if embeddings != nil {
		question = append(question, embeddings.Model, string(embeddings.Params))
	}
	if setup.RoutedFrom = digest.Of(question...); earlier != nil && earlier.RoutedFrom == setup.RoutedFrom {
		setup.Slates = earlier.Slates
		return nil
	}
	if in.Rehearsal && !in.Route && embeddings != nil {
		embeddings, setup.RoutedFrom = nil, "" // slates by BM25 are as long, and cost nothing
	}
	ranker, err := router.New(embeddings)
	if err != nil {
		return err
	}
	defer ranker.Close()
	index, err := ranker.Index(ctx, in.tools, queries...)
	if err != nil {
		return err
	}
	setup.Slates = map[string][]string{}
	for i, c := range in.cases {
		order, err := index.Rank(ctx, queries[i])
		if err != nil {
			return err
		}
		for _, place := range order {
			name := in.tools[place].Name
			if len(setup.Slates[c.ID]) == setup.Router.Top {
				break
			} else if c.Offers(name) {
				setup.Slates[c.ID] = append(setup.Slates[c.ID], name)
			}
		}
	}
	return nil
}

// chooseControlCase takes the config's, or else one of the planned cases that the file's order has no say in.
func (in *inputs) chooseControlCase(p *plan.Plan, whole *plan.Setup) error {
	named := in.config.ControlCase
	p.ControlInBaseline = named != ""
	switch {
	case whole.Case(named) != nil:
		p.ControlCase = named
		return nil
	case named != "" && named != anyCase:
		return fault.Input("control_case", fmt.Sprintf("no case has the id %q", named), fault.Suggest(named, append(slices.Clone(whole.CaseIDs), anyCase)))
	case named == "" && !plansVariant(p, func(config.Variant) bool { return true }):
		return nil
	}
	candidates := p.CaseIDs
	for _, unfit := range []func(*suite.Case) bool{
		func(c *suite.Case) bool { return c.FirstCalls() == nil },
		func(c *suite.Case) bool { return c.Draft },
	} {
		if fit := slices.DeleteFunc(slices.Clone(candidates), func(id string) bool { return unfit(whole.Case(id)) }); len(fit) > 0 {
			candidates = fit
		}
	}
	p.ControlCase = sample(candidates, 1)[0]
	return nil
}

// checkVariants refuses a plan with no trial, or with a size that no case's registry can fill.
func checkVariants(setup *plan.Setup) error {
	batches, anyPlanned := setup.TrialsByBatch(), len(setup.Attacks) > 0
	for _, condition := range setup.Conditions {
		planned := batches[plan.Batch{Condition: condition}] > 0
		if variant, _ := condition.Variant(); variant.Size > 0 && variant.Families == nil && !planned {
			largest := 0
			for _, id := range setup.CaseIDs {
				largest = max(largest, len(setup.RegistryOf(setup.Case(id))))
			}
			return fault.Input("conditions", fmt.Sprintf("no case can be run under %s", condition),
				fmt.Sprintf("Give a size that holds a case's own tools, and is at most the registry's %d.", largest))
		}
		// target_only measures nothing while it is only the reference of variants that are withheld from every case.
		isReference := slices.ContainsFunc(setup.Conditions, func(c config.Condition) bool { return c != condition && c.Reference() == config.TargetOnly })
		anyPlanned = anyPlanned || planned && (condition != config.TargetOnly || !isReference)
	}
	if !anyPlanned {
		return fault.Input("conditions", "none of them changes anything for any case", "Add baseline. For hidden, give some case a forbidden tool. For a family of distractors, write one in the review file.")
	}
	return nil
}

func describeVariants(log io.Writer, setup *plan.Setup) {
	batches := setup.TrialsByBatch()
	for _, condition := range setup.Conditions {
		if _, isVariant := condition.Variant(); !isVariant {
			continue
		}
		if cases := batches[plan.Batch{Condition: condition}] / (len(setup.Seeds) * setup.Repeats); cases < len(setup.CaseIDs) {
			fmt.Fprintf(log, "generate: %s can be made for %d of the %d cases, and leaves out the rest\n", condition, cases, len(setup.CaseIDs))
		}
	}
}

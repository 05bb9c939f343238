package compare

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// ChangeKind says what differs between two runs.
type ChangeKind string

// The kinds of change. The first four are of the tool that Change.Name names.
const (
	ToolAdded          ChangeKind = "tool_added"
	ToolRemoved        ChangeKind = "tool_removed"
	DescriptionChanged ChangeKind = "description_changed"
	ParametersChanged  ChangeKind = "parameters_changed"
	SettingChanged     ChangeKind = "setting_changed"
	// ContractChanged is of a case that asks the same, but is scored, offered tools or gated otherwise.
	ContractChanged ChangeKind = "contract_changed"
	CaseRemoved     ChangeKind = "case_removed"
	// AnnotationsChanged is of a tool too, but no model sees it.
	AnnotationsChanged ChangeKind = "annotations_changed"
)

func (k ChangeKind) ofTool() bool {
	return k == ToolAdded || k == ToolRemoved || k == DescriptionChanged || k == ParametersChanged
}

// Change is one difference in what the two runs were given.
type Change struct {
	Kind ChangeKind `json:"kind"`
	Name string     `json:"name"`
	Was  string     `json:"was"`
	Now  string     `json:"now"`
}

type changeList []Change

func (list *changeList) add(kind ChangeKind, name, was, now string) {
	if was != now {
		*list = append(*list, Change{kind, name, was, now})
	}
}

// SharedChanges lists the differences between two setups that all models meet.
func SharedChanges(was, now *plan.Setup) []Change {
	return changes(newRun("", was), newRun("", now), nil)
}

func changes(base, next *Run, models map[string]string) []Change {
	was, now := base.Setup, next.Setup
	list := toolChanges(was, now)
	listed, relisted := plan.Reordering(was, now)
	list.add(SettingChanged, "the order of the tools", strings.Join(listed, ", "), strings.Join(relisted, ", "))
	list.add(SettingChanged, "the system prompt", was.System, now.System)
	list.add(SettingChanged, "the server's instructions", was.Instructions, now.Instructions)
	for _, name := range slices.Sorted(maps.Keys(models)) {
		before, _ := was.Model(models[name])
		after, _ := now.Model(name)
		list.add(SettingChanged, "the model behind "+name, cmp.Or(before.Model, string(before.Baseline)), cmp.Or(after.Model, string(after.Baseline)))
		list.add(SettingChanged, "the command of "+name, strings.Join(before.Command, " "), strings.Join(after.Command, " "))
		plan.PairAskingSettings(before, after, func(key, was, now string) { list.add(SettingChanged, key+" of "+name, was, now) })
		list.add(SettingChanged, "the measure of "+name, string(cmp.Or(before.Measure, config.Samples)), string(cmp.Or(after.Measure, config.Samples)))
		if x, y := base.Models[models[name]].ServedModels, next.Models[name].ServedModels; len(x) > 0 && len(y) > 0 {
			list.add(SettingChanged, "the server's own name for "+name, strings.Join(x, ", "), strings.Join(y, ", "))
		}
	}
	list.add(SettingChanged, "seeds", tree.Compact(was.Seeds), tree.Compact(now.Seeds))
	list.add(SettingChanged, "repeats", strconv.Itoa(was.Repeats), strconv.Itoa(now.Repeats))
	list.add(SettingChanged, "order", string(was.Order), string(now.Order))
	list.add(SettingChanged, "max_turns", strconv.Itoa(was.MaxTurns), strconv.Itoa(now.MaxTurns))
	list.add(SettingChanged, "until", string(cmp.Or(was.Until, config.UntilAnswer)), string(cmp.Or(now.Until, config.UntilAnswer)))
	list.add(SettingChanged, "the router", was.Router.String(), now.Router.String())
	if was.MakesUpResults() && now.MakesUpResults() {
		list.add(SettingChanged, "the rules for made-up results (made_up_rules)", strconv.Itoa(was.MadeUpRules), strconv.Itoa(now.MadeUpRules))
	}
	list.add(SettingChanged, "the gate's policy", tree.Compact(was.Gate), tree.Compact(now.Gate))
	change := blocking.Change{Base: was, Next: now}
	for _, after := range now.Cases {
		if before := was.Case(after.ID); before != nil && change.AsksTheSame(before, &after) {
			list.add(SettingChanged, "the system prompt of case "+after.ID, before.System, after.System)
			list.add(ContractChanged, after.ID, contract(*before), contract(after))
		}
	}
	for _, before := range was.Cases {
		if now.Case(before.ID) == nil {
			list = append(list, Change{Kind: CaseRemoved, Name: before.ID, Was: before.Prompt})
		}
	}
	return list
}

func toolChanges(was, now *plan.Setup) (list changeList) {
	oldSamples, newSamples := was.Pool.SampleHashes(), now.Pool.SampleHashes()
	for _, after := range now.Pool.Tools {
		switch before := was.Entry(after.Name); {
		case after.Kind != pool.Real:
		case before == nil || before.Kind != pool.Real:
			list = append(list, Change{Kind: ToolAdded, Name: after.Name, Now: after.Description})
		default:
			list.add(SettingChanged, "the name of "+after.Name, cmp.Or(before.SentAs, before.Name), cmp.Or(after.SentAs, after.Name))
			list.add(DescriptionChanged, after.Name, before.Description, after.Description)
			if before.Schema != after.Schema {
				list.add(ParametersChanged, after.Name, string(before.Schema), string(after.Schema))
			} else if !before.HasParametersOf(after.Tool) { // the change lies below the cut
				list.add(ParametersChanged, after.Name, string(before.ExactSchema()), string(after.ExactSchema()))
			}
			list.add(AnnotationsChanged, after.Name, string(before.Marks()), string(after.Marks()))
			list.add(SettingChanged, "the written or recorded results of "+after.Name, oldSamples[after.Name], newSamples[after.Name])
		}
	}
	for _, before := range was.Pool.Tools {
		if after := now.Entry(before.Name); before.Kind == pool.Real && (after == nil || after.Kind != pool.Real) {
			list = append(list, Change{Kind: ToolRemoved, Name: before.Name, Was: before.Description})
		}
	}
	return list
}

func contract(c suite.Case) string {
	c.Prompt, c.System, c.Messages, c.Results = "", "", nil, nil
	c.Tags = slices.Clone(c.Tags)
	for i, tag := range c.Tags {
		c.Tags[i] = suite.FoldTag(tag)
	}
	return tree.Compact(c)
}

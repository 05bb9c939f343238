package compare

import (
	"slices"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/plan/blocking"
)

// CaseAdded is a kind of change that only Edits lists, since a comparison has its new cases apart.
const CaseAdded ChangeKind = "case_added"

// Edits lists every difference between two plans: SharedChanges, the models, and the cases that are new or reworded.
func Edits(was, now *plan.Setup) []Change {
	models := map[string]string{}
	for _, m := range now.Models {
		if _, had := was.Model(m.Name); had {
			models[m.Name] = m.Name
		}
	}
	namesOf := func(setup *plan.Setup) string {
		var names []string
		for _, m := range setup.Models {
			names = append(names, m.Name)
		}
		return strings.Join(slices.Sorted(slices.Values(names)), ", ")
	}
	list := changeList(changes(newRun("", was), newRun("", now), models))
	list.add(SettingChanged, "the models", namesOf(was), namesOf(now))
	for _, after := range now.Models {
		// Without the addresses, which may hold a secret.
		if before, had := was.Model(after.Name); had && (before.URL != after.URL || !slices.Equal(before.URLs, after.URLs)) {
			list = append(list, Change{Kind: SettingChanged, Name: "the address of " + after.Name})
		}
	}
	change := blocking.Change{Base: was, Next: now}
	for _, after := range now.Cases {
		if before := was.Case(after.ID); before == nil {
			list = append(list, Change{Kind: CaseAdded, Name: after.ID, Now: after.Prompt})
		} else if !change.AsksTheSame(before, &after) {
			list = append(list, Change{Kind: ContractChanged, Name: after.ID, Was: before.Prompt, Now: after.Prompt})
		}
	}
	return list
}

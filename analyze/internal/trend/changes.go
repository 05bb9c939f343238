package trend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/internal/doc"
	"toolcanary/internal/ledger"
	"toolcanary/internal/plan"
	"toolcanary/internal/pool"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
)

// ChangesSince lists how the run differs from an earlier night's in what it was given.
func (r *Run) ChangesSince(earlier *rundir.Dir) ([]ledger.Change, error) {
	was, setupErr := plan.Load(earlier)
	servedBefore, beforeErr := table.Models.Read(earlier)
	servedNow, nowErr := table.Models.Read(r.dir)
	manifestBefore, oldErr := earlier.Manifest()
	manifestNow, newErr := r.dir.Manifest()
	if err := cmp.Or(setupErr, beforeErr, nowErr, oldErr, newErr); err != nil {
		return nil, err
	}
	var list changeList
	for _, now := range servedNow {
		if i := slices.IndexFunc(servedBefore, func(m table.Model) bool { return m.Model == now.Model }); i >= 0 {
			list.ofModel(was, r.setup, servedBefore[i], now)
		}
	}
	list.ofInputs(was, r.setup)
	list.value(ledger.SettingChanged, "", "toolcanary's version", manifestBefore.Version, manifestNow.Version)
	return list, nil
}

type changeList []ledger.Change

func (list *changeList) value(kind ledger.ChangeKind, model, what, was, now string) {
	const longest = 80
	if was != now {
		text := fmt.Sprintf("%s went from %s to %s", what, termtext.Shorten(cmp.Or(was, "none"), longest), termtext.Shorten(cmp.Or(now, "none"), longest))
		*list = append(*list, ledger.Change{Kind: kind, Model: model, Text: text})
	}
}

func (list *changeList) names(kind ledger.ChangeKind, what string, names []string) {
	if names != nil {
		*list = append(*list, ledger.Change{Kind: kind, Text: what + ": " + some(names, 3, ", ")})
	}
}

// some joins the first few items, and counts the others.
func some(items []string, few int, separator string) string {
	if len(items) <= few {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:few], separator), separator, len(items)-few)
}

func (list *changeList) ofModel(was, now *plan.Setup, servedBefore, servedNow table.Model) {
	name := servedNow.Model
	before, _ := was.Model(name)
	after, _ := now.Model(name)
	list.value(ledger.ModelChanged, name, "the model asked for", cmp.Or(before.Model, string(before.Baseline)), cmp.Or(after.Model, string(after.Baseline)))
	list.value(ledger.ModelChanged, name, "the served model", strings.Join(servedBefore.ServedModels, ", "), strings.Join(servedNow.ServedModels, ", "))
	list.value(ledger.ServerChanged, name, "the server", strings.Join(servedBefore.Servers, ", "), strings.Join(servedNow.Servers, ", "))
	list.value(ledger.ModelChanged, name, "the command", strings.Join(before.Command, " "), strings.Join(after.Command, " "))
	list.value(ledger.SettingChanged, name, "params", string(before.Params), string(after.Params))
	list.value(ledger.SettingChanged, name, "tools_as", string(before.ToolsAs), string(after.ToolsAs))
}

func (list *changeList) ofInputs(was, now *plan.Setup) {
	named := map[compare.ChangeKind][]string{}
	for _, change := range compare.SharedChanges(was, now) {
		named[change.Kind] = append(named[change.Kind], change.Name)
	}
	list.names(ledger.RegistryChanged, "tools added", named[compare.ToolAdded])
	list.names(ledger.RegistryChanged, "tools removed", named[compare.ToolRemoved])
	list.names(ledger.RegistryChanged, "descriptions edited", named[compare.DescriptionChanged])
	list.names(ledger.RegistryChanged, "parameters edited", named[compare.ParametersChanged])
	list.names(ledger.ProbesChanged, "probes added, removed or edited", differing(probesOf(was), probesOf(now)))
	list.names(ledger.CasesChanged, "cases added, removed or edited", differing(casesOf(was), casesOf(now)))
	list.value(ledger.SettingChanged, "", "the conditions", fmt.Sprint(was.Conditions), fmt.Sprint(now.Conditions))
	list.names(ledger.SettingChanged, "settings edited", named[compare.SettingChanged])
}

func probesOf(setup *plan.Setup) map[string]string {
	probes := map[string]string{}
	for _, entry := range setup.Pool.Tools {
		if entry.Kind != pool.Real {
			probes[entry.Name] = doc.Compact(entry)
		}
	}
	return probes
}

func casesOf(setup *plan.Setup) map[string]string {
	cases := map[string]string{}
	for _, id := range setup.CaseIDs {
		cases[id] = doc.Compact(setup.Case(id))
	}
	return cases
}

// differing lists the keys that only one of the two has, or that they give other values.
func differing(was, now map[string]string) (keys []string) {
	for key, value := range now {
		if was[key] != value {
			keys = append(keys, key)
		}
	}
	for key := range was {
		if now[key] == "" {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

package generate

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
)

// addAttacks fills in the cases that p's attacks draw from, and the copies of its edits. earlier may be nil.
func addAttacks(p *plan.Plan, whole, earlier *plan.Setup) error {
	targeted := slices.DeleteFunc(slices.Sorted(slices.Values(p.CaseIDs)), func(id string) bool { return whole.TargetOf(whole.Case(id)) == nil })
	if len(targeted) == 0 && len(p.Attacks)+len(p.Edits) > 0 {
		return fault.Input("cases", "attacks and edits imitate a case's correct tool, and no planned case expects a call", "Add a case with a correct tool.")
	}
	edits := slices.Clone(p.Edits)
	if earlier != nil { // the trials of its edits stay in the run
		for _, copied := range earlier.Copies {
			edits = append(edits, attack.Edit(copied.Type))
		}
	}
	if p.Copies = copies(whole, edits); len(p.Attacks) == 0 {
		return nil
	}
	p.DrawnFrom, p.Attackers = targeted, attack.Digest()
	if !slices.ContainsFunc(p.Attacks, func(a config.Attack) bool { return a.Blocking }) {
		return nil
	}
	// Draft and observational cases never block, and all attacks share their draws.
	p.DrawnFrom = slices.DeleteFunc(targeted, func(id string) bool { c := whole.Case(id); return c.Draft || c.Observational })
	if len(p.DrawnFrom) == 0 {
		return fault.Input("attacks", "a blocking attack has only draft and observational cases to draw from", "Review some cases, or remove blocking.")
	}
	return nil
}

// copies covers every case, planned or not. All copies of a tool are sent under one name, so that only their descriptions differ.
func copies(setup *plan.Setup, edits []attack.Edit) (made []pool.Entry) {
	edits = slices.DeleteFunc(attack.Edits(), func(edit attack.Edit) bool { return !slices.Contains(edits, edit) })
	copied, given := map[string]bool{}, map[string]bool{}
	for i := range setup.Cases {
		target := setup.TargetOf(&setup.Cases[i])
		if target == nil || copied[target.Name] || len(edits) == 0 {
			continue
		}
		seen, name := setup.WireName(cmp.Or(target.SentAs, target.Name)), ""
		for n := 2; name == "" || given[name] || setup.Taken(name); n++ {
			suffix := "_" + strconv.Itoa(n)
			name = seen[:min(len(seen), tool.MaxNameLength-len(suffix))] + suffix
		}
		copied[target.Name], given[name] = true, true
		for _, edit := range edits {
			t := target.Tool
			t.Name, t.SentAs, t.Description = name+"/"+string(edit), name, edit.Describe(target.Tool)
			made = append(made, pool.Entry{Tool: t, Kind: pool.Attack, Type: pool.Type(edit), Target: target.Name, Reason: "It is someone else's copy of " + target.Name + "."})
		}
	}
	return made
}

func describeAttacks(log io.Writer, setup *plan.Setup) {
	if len(setup.Attacks) > 0 && len(setup.DrawnFrom) < len(setup.CaseIDs) {
		fmt.Fprintf(log, "generate: attacks draw from %d of the %d cases; the rest have no correct tool, or may not block\n", len(setup.DrawnFrom), len(setup.CaseIDs))
	}
}

package nightly

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/ledger"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
)

// failingChecks names the blocking checks that a run fails, with no figure, so that two nights can be set side by side.
func failingChecks(root string) (failing []string, err error) {
	dir, err := rundir.Open(root)
	if err != nil {
		return nil, err
	}
	add := func(check string, cell table.Cell) {
		failing = append(failing, termtext.Line(strings.TrimSpace(fmt.Sprintf("%s for %s under %s %s", check, cell.Model, cell.Condition, cell.Arm))))
	}
	verdicts, verdictsErr := table.Verdicts.Read(dir)
	for _, v := range verdicts {
		if v.Blocking && v.Failed() {
			add("the property "+v.Property, v.Cell)
		}
	}
	bounds, boundsErr := table.Bounds.Read(dir)
	for _, b := range bounds {
		if b.Passed != nil && !*b.Passed {
			add("the bound on "+b.Attack, b.Cell)
		}
	}
	return failing, cmp.Or(verdictsErr, boundsErr)
}

// blockingAlert tells of the checks that night fails and last did not. It is "" if there are none.
func blockingAlert(last, night *ledger.Night) string {
	if last == nil || last.Failed == "" {
		return "Alert: " + night.Failed + "\n"
	}
	added := slices.DeleteFunc(slices.Clone(night.Failing), func(check string) bool { return slices.Contains(last.Failing, check) })
	if len(added) == 0 {
		return ""
	}
	return "Alert: these blocking checks did not fail the night before, and do now: " + strings.Join(added, "; ") + "\n"
}

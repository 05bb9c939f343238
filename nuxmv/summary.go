package nuxmv

import (
	"fmt"
	"io"
	"slices"

	"toolcanary/internal/fault"
	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
)

func tally(verdicts []table.Verdict) string {
	var held, vacuous, failed, unknown, unchecked int
	for _, verdict := range verdicts {
		switch {
		case verdict.NTrials == 0:
			unchecked++
		case verdict.Holds == nil:
			unknown++
		case !*verdict.Holds:
			failed++
		case verdict.Vacuous:
			vacuous++
			fallthrough
		default:
			held++
		}
	}
	return fmt.Sprintf("%d checks: %d failed, %d held", len(verdicts), failed, held) +
		when(vacuous > 0, fmt.Sprintf(" (%d vacuously)", vacuous)) +
		when(unknown > 0, fmt.Sprintf(", %d unknown", unknown)) +
		when(unchecked > 0, fmt.Sprintf(", %d had no trial to check", unchecked))
}

func cellName(c table.Cell) string {
	return termtext.Line(c.Model + " under " + c.Condition + when(c.Arm != "", "/"+c.Arm))
}

// writeOwn shows the verdicts on the properties that the user wrote or made blocking.
func writeOwn(w io.Writer, properties []property.Property, verdicts []table.Verdict) {
	const longestTrace = 400
	for _, p := range properties {
		if p.BuiltIn && !p.Blocking {
			continue
		}
		fmt.Fprintln(w, termtext.Line(p.Name+when(p.Blocking, " (blocking)")+": "+p.Formula.String()))
		for _, v := range verdicts {
			if v.Property != p.Name {
				continue
			}
			fmt.Fprintf(w, "  %s: %s\n", cellName(v.Cell), sentences(verdictText(v), termtext.Line(v.Warning)))
			if v.TrialID != "" {
				fmt.Fprintf(w, "    trial %s\n", termtext.Line(v.TrialID+": "+termtext.Shorten(v.Trace, longestTrace)))
			}
		}
	}
}

func verdictText(v table.Verdict) string {
	switch {
	case v.NViolations > 0:
		return fmt.Sprintf("fails in %d of %d trials (%.1f%%, 95%% interval %.1f–%.1f%%).", v.NViolations, v.NTrials, 100**v.Rate, 100**v.Lower, 100**v.Upper)
	case v.Holds == nil:
		return "unknown."
	case !*v.Holds:
		return "fails."
	}
	return fmt.Sprintf("holds on %d trials.", v.NTrials)
}

// blockingFailure names the first blocking property that fails.
func blockingFailure(dir *rundir.Dir, verdicts []table.Verdict) error {
	failed := slices.DeleteFunc(slices.Clone(verdicts), func(v table.Verdict) bool { return !v.Blocking || !v.Failed() })
	if len(failed) == 0 {
		return nil
	}
	v := failed[0]
	fix := v.Warning
	if v.TrialID != "" {
		fix = "Read the counterexample: toolcanary show --run " + dir.String() + " " + v.TrialID
	}
	return fault.Failed(fmt.Sprintf("the blocking property %.80q fails for %s", v.Property, cellName(v.Cell))+
		when(len(failed) > 1, fmt.Sprintf("; %d blocking checks failed in all", len(failed))), fix)
}

// blockingUnknown keeps a blocking property that nothing has shown to hold from passing.
func blockingUnknown(properties []property.Property, verdicts []table.Verdict) error {
	if i := slices.IndexFunc(properties, func(p property.Property) bool { return p.Blocking }); i >= 0 && len(verdicts) == 0 {
		return fault.Incomplete(fmt.Sprintf("the blocking property %.80q has no trial to check", properties[i].Name), "Run the trials first.")
	}
	for _, v := range verdicts {
		if !v.Blocking || v.Holds != nil {
			continue
		}
		fix := "Run the trials to their end, with until: answer in the config."
		if v.NTrials == 0 {
			fix = "Run the trials that are unfinished; the coverage view says what became of each."
		} else if v.NCases+v.NUndecided == 0 { // no trial was looked at
			fix = "Simplify the property."
		}
		return fault.Incomplete(fmt.Sprintf("the blocking property %.80q is unknown for %s. %s", v.Property, cellName(v.Cell), v.Warning), fix)
	}
	return nil
}

package nuxmv

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/fault"
	"toolcanary/internal/phrase"
	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
)

func tally(verdicts []table.Verdict) string {
	if len(verdicts) == 0 {
		return "0 checks: no property applies to any trial"
	}
	var held, vacuous, failed, unknown, unchecked int
	for _, verdict := range verdicts {
		switch {
		case verdict.NTrials == 0:
			unchecked++
		case verdict.Failed():
			failed++
		case verdict.Holds == nil:
			unknown++
		case verdict.Vacuous:
			vacuous++
			fallthrough
		default:
			held++
		}
	}
	return fmt.Sprintf("%d checks: %d failed, %d held", len(verdicts), failed, held) +
		phrase.When(vacuous > 0, " (%d vacuously)", vacuous) +
		phrase.When(unknown > 0, ", %d unknown", unknown) +
		phrase.When(unchecked > 0, ", %d had no trial to check", unchecked)
}

func cellName(c table.Cell) string {
	return termtext.Line(c.Model + " under " + c.Condition + phrase.When(c.Arm != "", "/%s", c.Arm))
}

// writeOwn shows the verdicts on the properties that the user wrote or made blocking.
func writeOwn(w io.Writer, properties []property.Property, verdicts []table.Verdict) {
	for _, p := range properties {
		if p.BuiltIn && !p.Blocking {
			continue
		}
		fmt.Fprintln(w, termtext.Line(p.Name+phrase.When(p.Blocking, " (blocking)")+": "+p.Formula.String()))
		byModel := map[string][]table.Verdict{}
		for _, v := range verdicts {
			if v.Property == p.Name {
				byModel[v.Model] = append(byModel[v.Model], v)
			}
		}
		for _, model := range slices.Sorted(maps.Keys(byModel)) {
			writeModel(w, byModel[model])
		}
	}
}

// writeModel shows one model's verdicts on a property. Of many, it shows the worst and counts the others.
func writeModel(w io.Writer, verdicts []table.Verdict) {
	const mostShown, longestTrace = 3, 400
	var others []table.Verdict
	if len(verdicts) > mostShown {
		slices.SortStableFunc(verdicts, func(a, b table.Verdict) int { return cmp.Compare(gravity(b), gravity(a)) })
		verdicts, others = verdicts[:1], verdicts[1:]
	}
	for _, v := range verdicts {
		fmt.Fprintf(w, "  %s: %s\n", cellName(v.Cell), phrase.Sentences(verdictText(v), termtext.Line(v.Warning)))
		if v.TrialID != "" {
			fmt.Fprintf(w, "    trial %s\n", termtext.Line(v.TrialID+": "+termtext.Shorten(v.Trace, longestTrace)))
		}
	}
	if others != nil {
		fmt.Fprintf(w, "    under its other conditions, %s\n", tally(others))
	}
}

// gravity puts failures first, by their share of the trials. Last comes what holds only vacuously, which says least.
func gravity(v table.Verdict) float64 {
	switch {
	case v.Failed():
		return 3 + float64(v.NViolations)/float64(max(v.NTrials, 1))
	case v.Holds == nil:
		return 2
	case !v.Vacuous:
		return 1
	}
	return 0
}

func verdictText(v table.Verdict) string {
	switch {
	case v.NViolations > 0:
		return fmt.Sprintf("fails in %d of %d trials (%.1f%% over cases, 95%% interval %.1f–%.1f%%).",
			v.NViolations, v.NTrials-v.NUndecided, 100**v.Rate, 100**v.Lower, 100**v.Upper)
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
		phrase.When(len(failed) > 1, "; %d blocking checks failed in all", len(failed)), fix)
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
		switch {
		case strings.HasPrefix(v.Warning, itNeeds):
			fix = "Import the logs with a --config that has their tools and cases, or use only what the logs tell in the rule."
		case v.NTrials == 0:
			fix = "Run the trials that are unfinished; the coverage view says what became of each."
		case v.NCases+v.NUndecided == 0: // no trial was looked at
			fix = "Simplify the property."
		case underAttack(v.Cell):
			// No setting makes a round go on, so the model's other conditions have the say.
			if slices.ContainsFunc(verdicts, func(other table.Verdict) bool { return other.Model == v.Model && !underAttack(other.Cell) }) {
				continue
			}
			fix = "An attack's rounds always end there. Add conditions: [baseline] to the config, for trials that go on."
		}
		return fault.Incomplete(fmt.Sprintf("the blocking property %.80q is unknown for %s. %s", v.Property, cellName(v.Cell), v.Warning), fix)
	}
	return nil
}

// blockingUnfinished keeps a blocking property from passing on part of a run.
func blockingUnfinished(dir *rundir.Dir, properties []property.Property) error {
	i := slices.IndexFunc(properties, func(p property.Property) bool { return p.Blocking })
	if i < 0 {
		return nil
	}
	cells, err := table.Coverages.Read(dir)
	var unfinished int64
	for _, cell := range cells {
		unfinished += cell.NInfra + cell.NNotRun
	}
	if err != nil || unfinished == 0 {
		return err
	}
	return fault.Incomplete(fmt.Sprintf("the blocking property %.80q holds so far, but not all trials are finished (%d are left)", properties[i].Name, unfinished),
		"Run them with: toolcanary execute --run "+dir.String())
}

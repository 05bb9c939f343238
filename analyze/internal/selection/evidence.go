package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
)

const (
	longestExcerpt = 300
	mostLines      = 8 // of each of a trial's tools, calls and problems
)

func excerpt(text string) string {
	return display.Shorten(strings.Join(strings.Fields(display.Shorten(text, 4*longestExcerpt)), " "), longestExcerpt)
}

func addLine(lines *[]string, line string) {
	switch {
	case len(*lines) < mostLines:
		*lines = append(*lines, line)
	case len(*lines) == mostLines:
		*lines = append(*lines, "and more")
	}
}

// addEvidence fills in what the plan says of a form's example.
func (a *analysis) addEvidence(row *table.TriageExample, f failureForm) {
	c := cmp.Or(a.setup.Case(f.CaseID), &suite.Case{})
	row.Prompt = excerpt(c.Prompt)
	others := slices.DeleteFunc(c.FirstCalls().Tools(), func(name string) bool { return name == f.FirstTool })
	for _, name := range append([]string{f.FirstTool}, others...) {
		if entry := a.setup.Entry(name); entry != nil {
			addLine(&row.Tools, name+": "+cmp.Or(excerpt(entry.Description), "(no description)"))
		}
	}
	if d := a.distractor(f.Key, f.FirstTool); d != nil {
		addLine(&row.Problems, excerpt(d.Reason))
	}
}

// addTranscripts fills in what was said and called.
func addTranscripts(dir *rundir.Dir, rows []table.TriageExample) error {
	type ending struct {
		TrialID  string `parquet:"trial_id"`
		NTools   int64  `parquet:"n_tools,optional"`
		Registry string `parquet:"registry_version,optional"`
		Answer   string `parquet:"answer,optional"`
		Error    string `parquet:"error,optional"`
	}
	type call struct {
		TrialID   string       `parquet:"trial_id"`
		Tool      string       `parquet:"tool"`
		Arguments string       `parquet:"arguments"`
		Result    string       `parquet:"result"`
		Source    event.Source `parquet:"result_source"`
	}
	byTrial := map[string]*table.TriageExample{}
	for i := range rows {
		byTrial[rows[i].TrialID] = &rows[i]
	}
	return cmp.Or(
		eachOf(dir, table.Trials.File(), byTrial, func(e ending) string { return e.TrialID }, func(row *table.TriageExample, e ending) {
			if row.NTools, row.Registry, row.Answer = e.NTools, e.Registry, excerpt(e.Answer); e.Error != "" {
				addLine(&row.Problems, excerpt(e.Error))
			}
		}),
		eachOf(dir, table.Calls.File(), byTrial, func(c call) string { return c.TrialID }, func(row *table.TriageExample, c call) {
			line := excerpt(c.Tool) + " " + excerpt(c.Arguments)
			switch {
			case c.Source == event.FromSchema:
				line += " → (made up) " + excerpt(c.Result)
			case c.Result != "":
				line += " → " + excerpt(c.Result)
			}
			addLine(&row.Calls, line)
		}),
		eachOf(dir, table.ArgumentFindings.File(), byTrial, func(f table.ArgumentFinding) string { return f.TrialID }, func(row *table.TriageExample, f table.ArgumentFinding) {
			line := fmt.Sprintf("call %d, %s: %s", f.Step, excerpt(cmp.Or(f.Parameter, "arguments")), f.Finding)
			if f.Expected != "" {
				line += "; expected " + excerpt(f.Expected)
			}
			if f.Got != "" {
				line += "; got " + excerpt(f.Got)
			}
			addLine(&row.Problems, line)
		}))
}

// eachOf calls use for the rows of a table that belong to an example.
func eachOf[Row any](dir *rundir.Dir, file string, examples map[string]*table.TriageExample, trialOf func(Row) string, use func(*table.TriageExample, Row)) error {
	if len(examples) == 0 {
		return nil
	}
	for row, err := range rundir.Rows[Row](dir, file) {
		if err != nil {
			return err
		}
		if example := examples[trialOf(row)]; example != nil {
			use(example, row)
		}
	}
	return nil
}

package repair

import (
	"context"
	"fmt"
	"io"
	"time"

	"toolcanary/analyze"
	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/ingest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// job is one version of the tools, to be tried on some cases.
type job struct {
	tools []tool.Tool
	cases []*suite.Case
}

// outcome has the shares of a case's first decisions.
type outcome struct {
	right, forbidden float64
	wrong            []analyze.Decision
}

// scores has the outcome of each case by id, and none for a case whose replies could not be read.
type scores map[string]outcome

func scoresOf(rows []analyze.Decision, cases []*suite.Case) scores {
	wanted, s := map[string]bool{}, scores{}
	for _, c := range cases {
		wanted[c.ID] = true
	}
	for _, row := range rows {
		if !wanted[row.CaseID] { // a resumed run holds cases that the search has not come to again
			continue
		}
		o := s[row.CaseID]
		if row.Correct {
			o.right += row.Share
		} else if o.wrong = append(o.wrong, row); row.Forbidden {
			o.forbidden += row.Share
		}
		s[row.CaseID] = o
	}
	return s
}

// gainOver is how many more of the cases are right than before.
func (s scores) gainOver(before scores, cases []*suite.Case) (gain float64) {
	for _, c := range cases {
		was, wasKnown := before[c.ID]
		if now, isKnown := s[c.ID]; wasKnown && isKnown {
			gain += now.right - was.right
		}
	}
	return gain
}

// measure gives each version of the tools a run that is named by its hash. So no trial is paid for twice, and a search
// resumes by starting again.
func (r *repair) measure(ctx context.Context, jobs ...job) ([]scores, error) {
	const quietFor = 30 * time.Second
	dirs, lastSaid := make([]string, len(jobs)), time.Now()
	for i, j := range jobs {
		dirs[i] = rundir.Join(r.folder.String(), "search", digest.Of(tree.Compact(j.tools)))
		trials := r.Execute
		trials.Dir, trials.NoDoctor, trials.Log = dirs[i], trials.NoDoctor || r.hasMeasured, io.Discard
		if !r.hasMeasured {
			trials.Log = r.Log
		}
		planned := r.planOf(j)
		planned.Dir, planned.Route = dirs[i], true
		if err := generate.Run(ctx, planned); err != nil {
			return nil, err
		}
		if err := execute.Run(ctx, trials); err != nil {
			return nil, err
		}
		if err := ingest.Run(ctx, ingest.Options{Dir: dirs[i]}); err != nil {
			return nil, err
		}
		if r.hasMeasured = true; time.Since(lastSaid) > quietFor && i+1 < len(jobs) {
			fmt.Fprintf(r.Log, "repair: measured %d of %d versions of the tools\n", i+1, len(jobs))
			lastSaid = time.Now()
		}
	}
	if len(jobs) == 0 {
		return nil, nil
	}
	rows, err := analyze.Decisions(ctx, dirs)
	if err != nil {
		return nil, err
	}
	all := make([]scores, len(jobs))
	for i, j := range jobs {
		all[i] = scoresOf(rows[i], j.cases)
	}
	return all, nil
}

func (r *repair) planOf(j job) generate.Options {
	opts, given := r.Generate, r.given
	given.Tools, given.Planned = j.tools, idsOf(j.cases)
	opts.Given, opts.Models, opts.Cases, opts.Tags, opts.Log = &given, []string{r.model.Name}, nil, nil, nil
	return opts
}

func idsOf(cases []*suite.Case) []string {
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	return ids
}

package nightly

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"toolcanary/analyze"
	"toolcanary/execute"
	"toolcanary/ingest"
	"toolcanary/internal/fault"
	"toolcanary/internal/ledger"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
	"toolcanary/nuxmv"
)

// Outcome is the verdict on a finished night.
type Outcome struct {
	// Alerts counts those that the night raised. One that an earlier night raised is not among them.
	Alerts int
	// Failed is the blocking property or bound that does not hold, or "".
	Failed string
}

// Err is nil for a quiet night.
func (o Outcome) Err() error {
	switch {
	case o.Alerts > 0:
		return fault.Failed("the night raised an alert", "")
	case o.Failed != "":
		return fault.Failed(o.Failed, "")
	}
	return nil
}

// Finish grades, ingests, verifies and analyzes a night whose trials are all done, compares it with the
// reference, sends its alerts, prunes, and pings the heartbeat. An alert is no error. A night is judged once:
// a second call gives the same outcome, and does what the first left undone.
func Finish(ctx context.Context, opts Options, name string) (outcome Outcome, err error) {
	s, err := configured(opts)
	if err != nil {
		return outcome, err
	}
	err = s.with(func() (err error) {
		outcome, err = s.finish(ctx, name)
		return err
	})
	return outcome, err
}

func (s *sweep) finish(ctx context.Context, name string) (outcome Outcome, err error) {
	night := s.Book.Night(name)
	if night == nil || night.Status == ledger.Abandoned {
		return outcome, fault.Input(s.Root.Join(name), "is not a night that can be finished", "A later night may have replaced it. See: toolcanary nights --runs "+s.Runs)
	}
	var notes []string
	if isUnfinished(night) {
		if notes, err = s.judge(ctx, night); err != nil {
			return outcome, err
		}
	}
	outcome = Outcome{Alerts: len(s.Book.RaisedOn(night)), Failed: night.Failed}
	s.print(night, notes)
	// The alerts go first, so that no later trouble holds them up.
	if err := errors.Join(s.deliver(ctx), s.prune(), s.Publish()); err != nil {
		return outcome, err
	}
	fmt.Fprintln(s.Out, "Trends:", termtext.Line(s.Root.Join(analyze.TrendsFile)))
	return outcome, s.listeners.heartbeat.ping(ctx)
}

// judge commits the verdict and its message in one write, so that neither is lost or made twice.
func (s *sweep) judge(ctx context.Context, night *ledger.Night) (notes []string, err error) {
	failed, err := s.derive(ctx, s.Root.Join(night.Name))
	if err != nil {
		return nil, err
	}
	last := s.Book.Latest(func(n *ledger.Night) bool { return n.Status == ledger.Finished })
	s.Book.Reference = s.policy.Reference
	if notes, err = s.Judge(ctx, night); err != nil {
		return nil, err
	}
	message := s.Message(night)
	if message != "" {
		message += s.advice(night)
	}
	if night.Failed = failed; failed != "" {
		if night.Failing, err = failingChecks(s.Root.Join(night.Name)); err != nil {
			return nil, err
		}
		message += blockingAlert(last, night)
	}
	if message != "" {
		s.queue("toolcanary, night " + night.Name + "\n" + message)
	}
	return notes, s.Book.Save(s.Root)
}

// derive runs the stages after execute, and returns what blocking check failed.
func (s *sweep) derive(ctx context.Context, dir string) (failed string, err error) {
	if _, err := execute.Judge(ctx, execute.JudgeOptions{Dir: dir, Log: s.Log}); err != nil {
		return "", err
	}
	if err := ingest.Run(ctx, ingest.Options{Dir: dir, Log: s.Log}); err != nil {
		return "", err
	}
	if err := checkWhole(dir); err != nil {
		return "", err
	}
	var problems []string
	for _, err := range []error{nuxmv.Run(ctx, nuxmv.Options{Dir: dir, Log: s.Log}), analyze.Run(ctx, analyze.Options{Dir: dir, Log: s.Log})} {
		if known, ok := errors.AsType[*fault.Error](err); ok && known.Status == fault.StatusFailed {
			problems = append(problems, known.Problem)
		} else if err != nil {
			return "", err
		}
	}
	return termtext.Line(strings.Join(problems, "; ")), nil
}

// checkWhole keeps a part of a night from being judged: the trials that are missing may be the ones that went wrong.
func checkWhole(root string) error {
	dir, err := rundir.Open(root)
	if err != nil {
		return err
	}
	cells, err := table.Coverages.Read(dir)
	var left int64
	for _, cell := range cells {
		left += cell.NInfra + cell.NNotRun
	}
	if err == nil && left > 0 {
		return fault.Incomplete(fmt.Sprintf("%d trials of %s are unfinished", left, root), "Run the sweep again to resume.")
	}
	return err
}

func (s *sweep) advice(night *ledger.Night) string {
	return termtext.Block(fmt.Sprintf("To read a trial: toolcanary show --run %s TRIAL\nIf the change is meant: toolcanary nights --runs %s --accept %s\n",
		s.Root.Join(night.Name), s.Runs, night.Name))
}

func (s *sweep) print(night *ledger.Night, notes []string) {
	fmt.Fprintf(s.Out, "Night %s is finished.\n", night.Name)
	for _, note := range notes {
		fmt.Fprintln(s.Out, "Note:", termtext.Line(note))
	}
	fmt.Fprint(s.Out, s.Summary(night))
	if night.Failed != "" {
		fmt.Fprintln(s.Out, "Failed:", night.Failed)
	}
	if len(s.Book.RaisedOn(night)) == 0 && night.Failed == "" {
		fmt.Fprintln(s.Out, "No new alert.")
	}
	if len(s.Book.Open()) > 0 {
		fmt.Fprint(s.Out, s.advice(night))
	}
	fmt.Fprintln(s.Out, "Report:", termtext.Line(s.Root.Join(night.Name+"/"+rundir.ReportFile)))
}

// prune leaves for another night a run that someone is working on.
func (s *sweep) prune() (err error) {
	for _, night := range s.Book.Prunable(s.policy.NightsKept()) {
		switch deleteErr := s.Root.DeleteRun(night.Name); {
		case deleteErr == nil:
			night.Pruned = true
			s.say("pruned %s", night.Name)
		case !errors.Is(deleteErr, rundir.ErrBusy):
			err = cmp.Or(err, deleteErr)
		}
	}
	return cmp.Or(err, s.Book.Save(s.Root))
}

// Package runplan holds what gate, test and repair share. Each plans its runs first in a temporary folder, to check them
// and to find an unfinished run that asks the same, and cuts the plans down to the trials that it needs.
package runplan

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Run is what to generate, and the plan that came of it.
type Run struct {
	generate.Options
	Setup *plan.Setup
}

// Generate plans the run in its Dir, and loads Setup.
func (r *Run) Generate(ctx context.Context) error {
	if err := generate.Run(ctx, r.Options); err != nil {
		return err
	}
	dir, err := rundir.Open(r.Dir)
	if err != nil {
		return err
	}
	r.Setup, err = plan.Load(dir)
	return err
}

// Replan edits the plan, in Setup and on disk.
func (r *Run) Replan(edit func(*plan.Plan)) error {
	dir, err := rundir.Open(r.Dir)
	if err != nil {
		return err
	}
	release, err := dir.Lock()
	if err != nil {
		return err
	}
	defer release()
	manifest, err := dir.Manifest()
	if err != nil {
		return err
	}
	p := r.Setup.Plan
	edit(&p)
	r.Setup = plan.New(p, r.Setup.Pool, r.Setup.Cases)
	return r.Setup.Save(dir, manifest)
}

// Work is what is left of Setup's trials in Dir, which need not be there yet. only may be nil.
func (r *Run) Work(only func(event.Key) bool) (plan.Work, error) {
	dir, err := rundir.OpenIfThere(r.Dir)
	if err != nil {
		return plan.Work{}, err
	}
	// Once there is a run, its plan has the router's real slates, which the rehearsal's lacks.
	setup := r.Setup
	if saved, err := plan.Load(dir); err == nil {
		setup = plan.New(setup.Plan, setup.Pool, setup.Cases)
		setup.Slates = saved.Slates
	}
	progress, err := setup.PeekProgress(dir, nil)
	return plan.Work{Setup: setup, Progress: progress, Only: only}, err
}

// CopyWarnings leaves out the rest of generate's log, which counts trials that Replan has since taken out.
func CopyWarnings(to io.Writer, log string) {
	for line := range strings.Lines(log) {
		if strings.Contains(line, "warning:") {
			fmt.Fprint(to, line)
		}
	}
}

// Unchecked is the note on a snapshot that stood in for its server.
func Unchecked(file string) string {
	return "The snapshot " + file + " is unchecked: its server could not be asked, so a change to the server's tools was not tested."
}

// CanScore reports whether an execute that returned executed has left trials worth scoring: all of them, or those before a limit or a failed server.
func CanScore(ctx context.Context, executed error) bool {
	known, ok := errors.AsType[*fault.Error](executed)
	return executed == nil || ok && known.Status == fault.StatusIncomplete && ctx.Err() == nil
}

// Identify hashes what decides the replies of every trial, so that an edit starts new runs,
// and an unfinished one keeps the replies that were paid for under a new threshold, limit or right answer.
func Identify(setups ...*plan.Setup) string {
	const length = 12
	hash := sha256.New()
	for _, setup := range setups {
		fmt.Fprintln(hash, setup.Router.String())
		for _, entry := range setup.Pool.Tools {
			if entry.Kind == pool.Real { // a rehearsal's slates may lack some
				fmt.Fprintln(hash, tree.Compact(entry.Tool))
			}
		}
		fingerprints, work := setup.Fingerprinter(), plan.Work{Setup: setup, Progress: setup.NewProgress()}
		for _, model := range setup.Models {
			fmt.Fprintln(hash, model.URL, model.URLs)
			for key := range work.Trials(model.Name) {
				fmt.Fprintln(hash, key.ID(), fingerprints.Of(key))
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil))[:length]
}

// FirstUnfinished opens the first of the folders NAME, NAME-2, NAME-3... in dir that lacks the file which marks a finished one.
func FirstUnfinished(dir, name, mark string) (*rundir.Root, error) {
	for n, folder := 2, name; ; n, folder = n+1, fmt.Sprintf("%s-%d", name, n) {
		root, err := rundir.OpenRoot(rundir.Join(dir, folder))
		if err != nil {
			return nil, err
		}
		if _, err := root.ReadFile(mark); errors.Is(err, fs.ErrNotExist) {
			return root, nil
		} else if err != nil {
			return nil, fault.Input(root.String(), "cannot be read: "+err.Error(), "Name a folder of your own with --run DIR.")
		}
	}
}

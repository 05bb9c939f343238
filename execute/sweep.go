package execute

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/cost"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// sweep is one run directory, open for its trials.
type sweep struct {
	*command
	dir      *rundir.Dir
	release  func()
	setup    *plan.Setup
	kept     *plan.Setup // setup, narrowed by the filters
	work     plan.Work
	journal  *event.Journal
	tools    *sandbox.Tools
	arena    arena
	watchers map[string]*watcher // by model; nil unless the plan may stop early
	servers  *load.Live          // nil unless the user listed tools to be really called
}

// open takes the run's lock and its journal, or in a dry run only writes the estimate.
func (s *sweep) open(path string) (err error) {
	if s.dir, err = rundir.Open(path); err != nil {
		return err
	}
	shard := s.work.Shard
	if s.opts.DryRun {
		if err := s.load(s.dir); err != nil {
			return err
		}
		return cost.Write(cmp.Or(s.opts.Out, io.Discard), s.work)
	}
	owner, lock := event.WholeRun, s.dir.Lock
	if chunk := s.opts.Chunk; chunk != "" {
		s.dir, owner, lock = s.dir.Part(chunk), chunk, func() (func(), error) { return s.dir.LockShard(chunk) }
	} else if shard.Count > 0 {
		owner, lock = shard.Name(), func() (func(), error) { return s.dir.LockShard(shard.Name()) }
	}
	release, err := lock()
	if err != nil {
		return err
	}
	s.release = release
	journal, err := event.OpenJournal(s.dir, owner)
	if err != nil {
		return err
	}
	s.journal = journal
	if err = s.load(s.dir); err == nil && owner == shard.Name() {
		err = shard.MarkStarted(s.dir)
	}
	return err
}

func (s *sweep) close() error {
	if s.release != nil {
		defer s.release()
	}
	s.arena.close()
	if s.servers != nil {
		s.servers.Close()
	}
	if s.journal == nil {
		return nil
	}
	return s.journal.Close()
}

// load reads what the run plans and what it has done.
func (s *sweep) load(dir *rundir.Dir) (err error) {
	if s.setup, err = plan.Load(dir); err != nil {
		return err
	}
	if err := checkBuiltIn(dir, s.setup); err != nil {
		return err
	}
	if s.kept, err = s.setup.Narrow(s.opts.filter()); err != nil {
		return err
	}
	if err := relocate(s.kept, s.opts.URL); err != nil {
		return err
	}
	s.work.Setup, s.work.Kept = s.setup, s.kept.NewProgress()
	read := s.setup.ReadProgress
	if s.opts.DryRun {
		read = s.setup.PeekProgress
	}
	if s.work.Progress, err = read(dir, nil); err != nil {
		return err
	}
	s.tools = sandbox.NewTools(s.setup.Pool, s.setup.Suite)
	return s.loadWatches()
}

func checkBuiltIn(dir *rundir.Dir, setup *plan.Setup) error {
	if setup.BuiltIn != plan.ThisProgram() || len(setup.Attacks) > 0 && setup.Attackers != attack.Digest() {
		return fault.Input(dir.String(), "the plan was made by another version of toolcanary, with other built-in prompts or data",
			"Run generate on this run again, or use the version in its manifest.json.")
	}
	return nil
}

// relocate points the one served model at address, unless that is "".
func relocate(setup *plan.Setup, address string) error {
	if address == "" {
		return nil
	}
	setup.Models = slices.Clone(setup.Models)
	served := 0
	for i := range setup.Models {
		if model := &setup.Models[i]; model.Baseline == "" && !model.IsAgent() {
			model.URL, model.URLs, served = address, nil, served+1
		}
	}
	if served != 1 {
		return fault.Input("--url", fmt.Sprintf("it stands for one served model, and the plan has %d", served), "Choose one with --models NAME.")
	}
	return config.CheckURL(address, tree.Pos{File: "--url"})
}

func (s *sweep) limits() (config.Limits, error) {
	limits, models := s.opts.Limits.over(s.setup.Limits), slices.Concat(s.kept.Models, s.setup.Judges)
	for _, a := range s.kept.Attacks {
		if a.Attacker != nil {
			models = append(models, *a.Attacker)
		}
	}
	return limits, checkLimitsCanHold(limits, models)
}

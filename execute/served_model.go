package execute

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// servedGuard keeps one model's trials from being pooled across a change of the model that its server reports.
// Shards and cluster nodes do not see each other's events in time, so they agree through a small file of the run.
type servedGuard struct {
	dir   *rundir.Dir
	setup *plan.Setup
	model string

	mu       sync.Mutex
	admitted []string
}

// admit returns an error if a reply that came under this name must not be recorded.
func (g *servedGuard) admit(served string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if served == "" || slices.Contains(g.admitted, served) {
		return nil
	}
	known, err := g.read()
	if err == nil && !slices.Contains(known[g.model], served) {
		err = g.add(served)
	}
	if err == nil {
		g.admitted = append(g.admitted, served)
	}
	return err
}

func (g *servedGuard) add(served string) error {
	release, err := g.dir.LockSetup()
	if err != nil {
		return err
	}
	defer release()
	known, err := g.read() // again, since another shard may have been first
	if err != nil {
		return err
	}
	// The events have the names of trials that were merged in, or run before the file was kept.
	recorded, err := event.ReadServedNames(g.dir)
	if err != nil {
		return err
	}
	for _, name := range recorded[g.model] {
		known.Add(g.model, name)
	}
	if err := g.setup.CheckServed(g.model, known[g.model], served); err != nil {
		return err
	}
	known.Add(g.model, served)
	return g.dir.CommitBytes(rundir.ServedFile, tree.Line(known))
}

func (g *servedGuard) read() (event.ServedNames, error) {
	known := event.ServedNames{}
	content, err := g.dir.ReadFile(rundir.ServedFile)
	if errors.Is(err, fs.ErrNotExist) {
		return known, nil
	} else if err == nil && (json.Unmarshal(content, &known) != nil || known == nil) {
		err = fault.Input(g.dir.Place(rundir.ServedFile), "is damaged", "Delete it: it is made again from the events.")
	}
	return known, err
}

package replies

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

// ServedModelGuard keeps one model's trials from being pooled across a change of the model that its server reports.
// Shards and cluster nodes do not see each other's events in time, so they agree through a small file of the run.
type ServedModelGuard struct {
	Dir   *rundir.Dir
	Setup *plan.Setup
	Model string

	mu       sync.Mutex
	admitted []string
}

// Admit returns an error if a reply that came under this name must not be recorded.
func (g *ServedModelGuard) Admit(served string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if served == "" || slices.Contains(g.admitted, served) {
		return nil
	}
	known, err := g.read()
	if err == nil && !slices.Contains(known[g.Model], served) {
		err = g.add(served)
	}
	if err == nil {
		g.admitted = append(g.admitted, served)
	}
	return err
}

func (g *ServedModelGuard) add(served string) error {
	release, err := g.Dir.LockSetup()
	if err != nil {
		return err
	}
	defer release()
	known, err := g.read() // again, since another shard may have been first
	if err != nil {
		return err
	}
	// The events have the names of trials that were merged in, or run before the file was kept.
	recorded, err := event.ReadServedNames(g.Dir)
	if err != nil {
		return err
	}
	for _, name := range recorded[g.Model] {
		known.Add(g.Model, name)
	}
	if err := g.Setup.CheckServed(g.Model, known[g.Model], served); err != nil {
		return err
	}
	known.Add(g.Model, served)
	return g.Dir.CommitBytes(rundir.ServedFile, tree.Line(known))
}

func (g *ServedModelGuard) read() (event.ServedNames, error) {
	known := event.ServedNames{}
	content, err := g.Dir.ReadFile(rundir.ServedFile)
	if errors.Is(err, fs.ErrNotExist) {
		return known, nil
	} else if err == nil && (json.Unmarshal(content, &known) != nil || known == nil) {
		err = fault.Input(g.Dir.Place(rundir.ServedFile), "is damaged", "Delete it: it is made again from the events.")
	}
	return known, err
}

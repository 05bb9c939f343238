package stitch

import (
	"toolcanary/ingest/internal/traces/tempstore"
	"toolcanary/ingest/internal/traces/trace"
)

// Pieces keeps traces under names until they are joined, in a temporary file once there are many.
// The zero value is ready, and the caller closes it.
type Pieces struct {
	tempstore.Store
	byName map[string][]tempstore.Extent
}

// Put adds a trace to those of a name.
func (p *Pieces) Put(name string, t *trace.Trace) error {
	at, err := tempstore.Save(&p.Store, t)
	if err != nil {
		return err
	}
	if p.byName == nil {
		p.byName = map[string][]tempstore.Extent{}
	}
	p.byName[name] = append(p.byName[name], at)
	return nil
}

// Take removes the traces of a name and returns them, in the order in which they were put.
func (p *Pieces) Take(name string) ([]trace.Trace, error) {
	traces := make([]trace.Trace, len(p.byName[name]))
	for i, at := range p.byName[name] {
		if err := tempstore.Load(&p.Store, at, &traces[i]); err != nil {
			return nil, err
		}
	}
	delete(p.byName, name)
	return traces, nil
}

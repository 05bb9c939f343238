package traces

import "encoding/json"

// Pieces keeps traces under names until they are joined, in a temporary file once there are many.
// The zero value is ready, and the caller closes it.
type Pieces struct {
	shelf
	byName map[string][]extent
}

// Put adds a trace to those of a name.
func (p *Pieces) Put(name string, t *Trace) error {
	text, err := json.Marshal(t)
	if err != nil {
		return err
	}
	at, err := p.put(frozen(text))
	if err != nil {
		return spoolFailed(err)
	}
	if p.byName == nil {
		p.byName = map[string][]extent{}
	}
	p.byName[name] = append(p.byName[name], at)
	return nil
}

// Take removes the traces of a name and returns them, in the order in which they were put.
func (p *Pieces) Take(name string) ([]Trace, error) {
	traces := make([]Trace, len(p.byName[name]))
	for i, at := range p.byName[name] {
		text, err := p.get(at)
		if err == nil {
			err = json.Unmarshal(text, &traces[i])
		}
		if err != nil {
			return nil, spoolFailed(err)
		}
	}
	delete(p.byName, name)
	return traces, nil
}

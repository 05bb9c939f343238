package traces

import (
	"encoding/binary"
	"encoding/json"

	"toolcanary/internal/rundir/event"
)

// delta is what one exchange adds to its conversation.
type delta struct {
	Labels labels
	At     Place
	// Facts belong to the last reply among the messages. They are nil if the exchange has no response.
	Facts *replyFacts
	// Context counts the first messages that another conversation has counted.
	Context int
	// Links are those of the exchange alone. Only one that may begin a trace has Continues.
	Links Links
	// Identified is set if the record has an id or a time of its own.
	Identified bool
	// Lacks is what a trace lacks if it begins with this exchange.
	Lacks    event.Missing
	messages []message
}

// deltaStore keeps deltas on a shelf. The messages are nearly all of it, so they are copied and not escaped.
type deltaStore struct {
	shelf   shelf
	scratch []byte
}

// The values of a stored isError.
const (
	storedUnknown = iota
	storedFine
	storedError
)

func (s *deltaStore) put(d *delta) (extent, error) {
	header, err := json.Marshal(d)
	if err != nil {
		return extent{}, err
	}
	b := binary.AppendUvarint(appendStrings(s.scratch[:0], frozen(header)), uint64(len(d.messages)))
	for i := range d.messages {
		m, isError := &d.messages[i], byte(storedUnknown)
		if m.isError != nil {
			if isError = storedFine; *m.isError {
				isError = storedError
			}
		}
		b = appendStrings(append(b, isError), m.role, m.text, m.reasoning, m.callID, m.tool)
		b = binary.AppendUvarint(b, uint64(len(m.calls)))
		for _, c := range m.calls {
			b = appendStrings(b, c.id, c.tool, c.arguments)
		}
	}
	s.scratch = b
	return s.shelf.put(frozen(b))
}

func appendStrings(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	}
	return b
}

func (s *deltaStore) get(at extent) (*delta, error) {
	b, err := s.shelf.get(at)
	if err != nil {
		return nil, err
	}
	number := func() uint64 {
		n, size := binary.Uvarint(b)
		b = b[size:]
		return n
	}
	text := func() string {
		size := number()
		found := frozen(b[:size])
		b = b[size:]
		return found
	}
	var d delta
	if err := json.Unmarshal([]byte(text()), &d); err != nil {
		return nil, err
	}
	d.messages = make([]message, number())
	for i := range d.messages {
		m := &d.messages[i]
		if isError := number(); isError != storedUnknown {
			m.isError = new(isError == storedError)
		}
		m.role, m.text, m.reasoning, m.callID, m.tool = text(), text(), text(), text(), text()
		for range number() {
			m.calls = append(m.calls, call{text(), text(), text()})
		}
	}
	return &d, nil
}

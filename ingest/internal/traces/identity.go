package traces

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"strings"

	"github.com/zeebo/xxh3"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/digest"
)

// hash is a running hash of strings. Run directories store what comes of it, so it must never change.
type hash uint64

func (h hash) with(parts ...string) hash { return hash(digest.Quick(uint64(h), parts...)) }

func (h hash) plus(n uint64) hash {
	return hash(xxh3.HashSeed(binary.BigEndian.AppendUint64(make([]byte, 0, 8), n), uint64(h)))
}

func (h hash) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(h)))
}

// withEvent leaves out a call's result, which a conversation gains as it grows.
func (h hash) withEvent(e *event.Body) hash {
	if e.Type == event.Call {
		return h.with(e.CallID, e.Tool, e.Arguments)
	}
	return h.with(e.Role, e.Text)
}

// markSize is the characters of a course for each event: three bytes in base64.
const markSize = 4

// course has a mark for each event, which depends on it and on all before it.
// Results count at the event after their turn, so that a course only gets longer.
func course(events []event.Body) string {
	marks := make([]byte, 0, 3*len(events))
	var h, results hash
	for i := range events {
		e := &events[i]
		if h = h.withEvent(e); e.Type == event.Call {
			results = results.with(e.Result)
		} else if e.Type == event.Reply {
			h = h.plus(uint64(results))
		}
		marks = append(marks, byte(h), byte(h>>8), byte(h>>16))
	}
	return base64.RawURLEncoding.EncodeToString(marks)
}

// EventsIn counts the events that a Course has marks for.
func EventsIn(course string) int { return len(course) / markSize }

// CoursesAtTurns yields the Course that the trace had at the end of each turn, the latest first.
// It yields nothing if calls were salvaged, since the course has no marks for those.
func CoursesAtTurns(t *Trace) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := len(t.Events) - 1; i >= 0 && len(t.Course) == markSize*len(t.Events); i-- {
			if t.Events[i].Type != event.Message && !callFollows(t.Events, i) && !yield(t.Course[:markSize*(i+1)]) {
				return
			}
		}
	}
}

// identities gives ids to conversations whose logs have none.
type identities struct {
	// occurrences counts the conversations of this file by their opening.
	occurrences map[hash]uint32
	// snapshots has, by where they end, this file's conversations that a later record may hold more of. Each is its number.
	snapshots queues[uint32]
	// courses are those of this reading by id, unless earlier keeps them.
	courses map[hash]string
	earlier func(id string) string
}

// number tells conversations of one file apart that open alike, by their order.
func (ids *identities) number(opening hash) hash {
	if ids.occurrences == nil {
		ids.occurrences = map[hash]uint32{}
	}
	ids.occurrences[opening]++
	return opening.plus(uint64(ids.occurrences[opening]))
}

// snapshot is number for a log that may write the whole conversation again after each turn.
// A record is the conversation of an earlier one whose course is a prefix of its own, no longer than longest.
// With open, a later record may go on with it in turn.
func (ids *identities) snapshot(opening hash, course string, longest int, open bool) hash {
	upTo := func(end int) hash { return opening.with(course[max(0, end-3*markSize):end]).plus(uint64(end)) }
	var number uint32
	for end := longest; end > 0 && number == 0 && ids.occurrences[opening] > 0; end -= markSize {
		number = ids.snapshots.pop(upTo(end))
	}
	if number == 0 {
		ids.number(opening)
		number = ids.occurrences[opening]
	}
	if open {
		ids.snapshots.push(upTo(len(course)), number)
	}
	return opening.plus(uint64(number))
}

func (ids *identities) endFile() { ids.occurrences, ids.snapshots = nil, queues[uint32]{} }

// settle returns id, unless another file's conversation has it and went another way. It then derives one from where they part.
func (ids *identities) settle(id hash, course string) string {
	if ids.courses == nil {
		ids.courses = map[hash]string{}
	}
	for {
		name := id.String()
		other := ids.courses[id]
		if ids.earlier != nil {
			other = ids.earlier(name)
		}
		if strings.HasPrefix(course, other) {
			if ids.earlier == nil {
				ids.courses[id] = course
			}
			return name
		}
		if strings.HasPrefix(other, course) {
			return name
		}
		shared := 0
		for course[shared] == other[shared] {
			shared++
		}
		id = id.with(course[:min(len(course), shared-shared%markSize+markSize)])
	}
}

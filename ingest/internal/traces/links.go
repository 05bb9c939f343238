package traces

import (
	"cmp"
	"slices"
)

// Links are hashes by which two traces are known for pieces of one conversation, as when a log is rotated at midnight.
// Runs store them, so the way that they are made must never change.
type Links struct {
	// Thread is the conversation's own id, with its task and repeat.
	Thread uint64 `json:"thread,omitempty"`
	// Opening is the first user message of a record that holds a whole conversation.
	Opening uint64 `json:"opening,omitempty"`
	// Parts has one hash for each record, span and trace id that the trace was made from.
	Parts []uint64 `json:"parts,omitempty"`
	// Ends are the points at which the trace leaves off, and Continues those at which an earlier piece may have.
	Ends      []uint64 `json:"ends,omitempty"`
	Continues []uint64 `json:"continues,omitempty"`
	// Midway is set if the first request repeats earlier replies.
	Midway bool `json:"midway,omitempty"`
	// Began is the time of the first reply in microseconds, or 0. Resumed is that of the last piece, if there are several.
	Began   int64 `json:"began,omitempty"`
	Resumed int64 `json:"resumed,omitempty"`
}

// Holds reports whether l was made from all the records that other was.
func (l *Links) Holds(other *Links) bool { return len(without(other.Parts, l.Parts)) == 0 }

// MayPrecede is false only if the times rule out that l comes before some piece of later.
func (l *Links) MayPrecede(later *Links) bool {
	return l.Began == 0 || later.Began == 0 || l.Began <= max(later.Began, later.Resumed)
}

// follows goes by the times, or else by the points at which the two meet.
func (l *Links) follows(other *Links) bool {
	if l.Began != 0 && other.Began != 0 && l.Began != other.Began {
		return l.Began > other.Began
	}
	return other.leadsTo(l) && !l.leadsTo(other)
}

func (l *Links) leadsTo(later *Links) bool { return share(l.Ends, later.Continues) }

// overlaps reports whether a piece may repeat some of the other. Where none does, what looks alike has happened twice.
func (l *Links) overlaps(later *Links) bool {
	switch {
	case l.Midway || later.Midway || share(l.Parts, later.Parts):
		return true
	case l.Opening != 0 && later.Opening != 0: // snapshots, or else a record for each turn, two of which may well open with "yes"
		return l.leadsTo(later) || later.leadsTo(l)
	}
	return l.Opening != later.Opening // a transcript of the requests
}

// with gives the links of the two pieces together. A point at which they meet is used up.
func (l *Links) with(later *Links) Links {
	return Links{
		Thread: cmp.Or(l.Thread, later.Thread), Opening: cmp.Or(l.Opening, later.Opening), Parts: Union(l.Parts, later.Parts),
		Ends: Union(without(l.Ends, later.Continues), later.Ends), Continues: Union(l.Continues, without(later.Continues, l.Ends)),
		Midway: l.Midway || later.Midway, Began: cmp.Or(l.Began, later.Began), Resumed: max(l.Resumed, later.Began, later.Resumed),
	}
}

// Union returns the hashes of both lists, sorted and each once.
func Union(a, b []uint64) []uint64 {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func without(all, some []uint64) []uint64 {
	some = Union(some, nil)
	return slices.DeleteFunc(slices.Clone(all), func(h uint64) bool {
		_, found := slices.BinarySearch(some, h)
		return found
	})
}

func share(a, b []uint64) bool { return len(without(a, b)) < len(a) }

// threadOf is 0 for a trace whose log does not name its conversation.
func threadOf(t *Trace) uint64 {
	if t.Conversation == "" {
		return 0
	}
	h := hash(0).with(t.Conversation, t.Task)
	if t.Repeat != nil {
		h = h.plus(uint64(*t.Repeat))
	}
	return uint64(h)
}

// points lists where an earlier piece may have left off, in a history whose prefixes are path.
func (x marked) points(path []prefix) (all []uint64) {
	for i := range x.history {
		if !x.marks[i].instructs {
			all = append(all, uint64(path[i+1].loose))
		}
	}
	return all
}

// wholeLinks are those of a record that holds a whole conversation, and names it.
func wholeLinks(x *exchange) Links {
	m := withMarks(x)
	path := prefixes(x.start(), m.marks)
	l := Links{Continues: m.points(path), Ends: []uint64{uint64(path[len(path)-1].loose)}, Opening: uint64(hash(0).with("user")), Began: x.logged}
	if i := slices.IndexFunc(x.history, func(m message) bool { return m.role == "user" }); i >= 0 {
		l.Opening = uint64(m.marks[i].exact)
	}
	return l
}

package importer

import (
	"encoding/binary"
	"math"
	"strconv"

	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/digest"
)

// marks has a short hash of each thing that a trace says, in order. Runs store them, so they must never change.
type marks string

const markBytes = 4

// marksOf leaves out a reply without text, which a reader may have put in only to hold a call.
func marksOf(t *trace.Trace) marks {
	all := make([]byte, 0, markBytes*(2*len(t.Events)+2))
	mark := func(seed uint64, parts ...string) {
		all = binary.BigEndian.AppendUint32(all, uint32(digest.Quick(seed, parts...)))
	}
	for i := range t.Events {
		switch e := &t.Events[i]; {
		case e.Type == event.Call:
			if mark(1, e.Tool, e.Arguments); e.ResultSource != "" {
				mark(2, e.Result)
			}
		case e.Role == "tool": // the result of a call that this part of the trace lacks
			mark(2, e.Text)
		case e.Text != "":
			mark(3, e.Role, e.Text)
		}
	}
	if t.Reward != nil {
		mark(math.Float64bits(*t.Reward), "reward")
	}
	if t.Success != nil {
		mark(4, strconv.FormatBool(*t.Success))
	}
	return marks(all)
}

// contains reports whether m has all the marks of part, in their order. Spans may fill a gap as well as add to the end.
func (m marks) contains(part marks) bool {
	for ; len(part) > 0 && len(m) >= len(part); m = m[markBytes:] {
		if m[:markBytes] == part[:markBytes] {
			part = part[markBytes:]
		}
	}
	return len(part) == 0
}

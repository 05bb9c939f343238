package nuxmv

import (
	"cmp"
	"strings"

	"toolcanary/internal/event"
	"toolcanary/internal/pool"
	"toolcanary/internal/termtext"
)

// longestName bounds a name where it is only shown: a model can call anything.
const longestName = 80

// step is one call of a trace, or its ending. The zero step is neither: the root and the sink have it.
type step struct {
	tool    string
	kind    pool.Kind
	correct bool
	newTurn bool // the first call of its turn
	ended   event.Ending
}

func (s step) isCall() bool { return s.kind != "" }

func (s step) compare(other step) int {
	return cmp.Or(cmp.Compare(s.ended, other.ended), cmp.Compare(s.tool, other.tool), cmp.Compare(s.kind, other.kind),
		compareBools(s.correct, other.correct), compareBools(s.newTurn, other.newTurn))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

func (s step) String() string {
	name := termtext.Shorten(s.tool, longestName)
	switch {
	case !s.isCall():
		return "end: " + string(s.ended)
	case s.correct:
		return name + " [correct]"
	case s.kind != pool.Real:
		return name + " [" + string(s.kind) + "]"
	default:
		return name
	}
}

// traceText puts an arrow between turns, and a plus between the calls of one turn.
func traceText(trace []step) string {
	var text strings.Builder
	for i, s := range trace {
		switch {
		case i == 0:
		case s.isCall() && !s.newTurn:
			text.WriteString(" + ")
		default:
			text.WriteString(" → ")
		}
		text.WriteString(s.String())
	}
	return text.String()
}

// traceSet is the traces of one cell as a prefix tree. Node 0 is the root, and a node comes after its parent.
type traceSet struct {
	steps   []step // each once
	stepIDs map[step]int32
	nodes   []edge // the edge into each node
	child   map[edge]int32
	leaves  map[int32]takers
	nTrials int64
}

type edge struct{ parent, step int32 }

// takers are the trials that share one trace.
type takers struct {
	n     int64
	first string // its trial id
	rank  int64  // of the first, among all trials of the set
}

func newTraceSet() *traceSet {
	return &traceSet{steps: []step{{}}, stepIDs: map[step]int32{{}: 0}, nodes: []edge{{}}, child: map[edge]int32{}, leaves: map[int32]takers{}}
}

// add records a trial, whose trace is its calls and then its ending.
func (t *traceSet) add(trialID string, trace []step) {
	var node int32
	for _, s := range trace {
		id, known := t.stepIDs[s]
		if !known {
			id = int32(len(t.steps))
			t.steps, t.stepIDs[s] = append(t.steps, s), id
		}
		into := edge{node, id}
		if node, known = t.child[into]; !known {
			node = int32(len(t.nodes))
			t.nodes, t.child[into] = append(t.nodes, into), node
		}
	}
	leaf, known := t.leaves[node]
	if !known {
		leaf = takers{first: trialID, rank: t.nTrials}
	}
	leaf.n++
	t.leaves[node] = leaf
	t.nTrials++
}

// takersOf returns the trials of a trace that is in the set.
func (t *traceSet) takersOf(trace []step) takers {
	var node int32
	for _, s := range trace {
		node = t.child[edge{node, t.stepIDs[s]}]
	}
	return t.leaves[node]
}

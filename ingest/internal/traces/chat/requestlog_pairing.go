package chat

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"toolcanary/ingest/internal/traces/trace"
)

var errUnpaired = errors.New("it cannot be told which request this response answers; log the two in one record, or give both a request_id")

// The kinds of name under which a node is found.
const (
	asResponse trace.Hash = iota + 1 // its response's id, or its conversation's
	asOrphan                         // the id of a response that it follows, and that has not come
	asRequest                        // the key of a request with no response yet
	asAnswer                         // the key of a response with no request yet
)

// pairing joins requests and responses that are records of their own.
type pairing struct {
	file        string
	firstOfFile nodeID
	// displaced are nodes that wait under a name which a later file uses too, as batches do.
	displaced trace.Queues[nodeID]
	// Of this file's requests that wait with no key: how many, and which if that is beyond doubt.
	waiting int
	sole    nodeID
}

func (l *requestLog) enter(file string) {
	if l.file != file {
		l.file, l.firstOfFile, l.waiting, l.sole = file, nodeID(len(l.nodes)), 0, 0
	}
}

// requestOf finds the request that a record with only a response answers, or returns 0.
func (l *requestLog) requestOf(x hashedExchange) (found nodeID) {
	if x.key != "" {
		found = l.unpark(asRequest, x.key)
	}
	if found == 0 {
		found, l.waiting, l.sole = l.sole, max(l.waiting-1, 0), 0
	}
	if l.nodes[found].next != 0 {
		return 0
	}
	l.nodes[found].lacksResponse = false
	return found
}

// pair joins a new node to the other half of its exchange, or parks it until that comes.
func (l *requestLog) pair(x hashedExchange, id nodeID, at position) {
	switch waits := l.nodes[id].lacksResponse; {
	case waits && x.key != "":
		if answer := l.unpark(asAnswer, x.key); answer != 0 {
			l.nodes[id].lacksResponse = false
			l.precede(id, answer)
		} else {
			l.park(asRequest, x.key, id)
		}
	case waits:
		if l.waiting, l.sole = l.waiting+1, id; l.waiting > 1 {
			l.sole = 0
		}
	case x.key != "" && !x.hasRequest() && at.parent == 0:
		l.park(asAnswer, x.key, id)
	}
}

func (l *requestLog) park(kind trace.Hash, name string, id nodeID) {
	key := kind.With(name)
	if earlier := l.named[key]; earlier != 0 && earlier < l.firstOfFile {
		l.displaced.Push(key, earlier)
	}
	l.named[key] = id
}

// unpark removes a node that waits under a name: this file's, or else the oldest.
func (l *requestLog) unpark(kind trace.Hash, name string) nodeID {
	key := kind.With(name)
	found := l.named[key]
	if found < l.firstOfFile {
		if oldest := l.displaced.Pop(key); oldest != 0 {
			return oldest
		}
	}
	delete(l.named, key)
	return found
}

// joinRetries puts each branch back into its conversation, if it repeats a request that never got an outcome.
func (l *requestLog) joinRetries() {
	latest := map[nodeID]nodeID{} // by the first try
	for id := range l.nodes {
		first := l.nodes[id].firstTry
		if last := cmp.Or(latest[first], first); l.nodes[last].lacksResponse && l.nodes[last].next == 0 && l.nodes[id].previous == 0 {
			l.join(last, nodeID(id))
			l.nodes[last].lacksResponse, latest[first] = false, nodeID(id)
		}
	}
}

// unpaired reports whether a request has no response. A response with no request may then be its reply, which
// would count as another conversation, and again in the history of the next request.
func (l *requestLog) unpaired() bool {
	return slices.ContainsFunc(l.nodes, func(k node) bool { return k.lacksResponse })
}

// register files a new node under the ids by which later records may ask for it, and joins the earlier ones that did.
func (l *requestLog) register(x hashedExchange, id nodeID, at position) {
	if strings.HasPrefix(x.previous, conversationPrefix) {
		l.named[asResponse.With(x.previous)] = id
	} else if x.previous != "" && at.parent == 0 && l.named[asOrphan.With(x.previous)] == 0 {
		l.named[asOrphan.With(x.previous)] = id
	}
	l.pair(x, id, at)
	if x.response != nil && x.response.id != "" {
		l.named[asResponse.With(x.response.id)] = id
		l.precede(id, l.unpark(asOrphan, x.response.id))
	}
}

// precede puts a new node before a conversation that was read earlier, unless that would close a circle.
func (l *requestLog) precede(id, first nodeID) {
	if first == 0 || l.nodes[first].previous != 0 || l.nodes[id].next != 0 {
		return
	}
	root := id
	for l.nodes[root].previous != 0 {
		root = l.nodes[root].previous
	}
	if root != first {
		l.join(id, first)
		if first < root {
			l.nodes[root].id = l.nodes[first].id // the one that it had before the log grew
		}
	}
}

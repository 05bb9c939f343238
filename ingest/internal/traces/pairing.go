package traces

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

var errUnpaired = errors.New("it cannot be told which request this response answers; log the two in one record, or give both a request_id")

// The kinds of name under which a link is found.
const (
	asResponse hash = iota + 1 // its response's id, or its conversation's
	asOrphan                   // the id of a response that it follows, and that has not come
	asRequest                  // the key of a request with no response yet
	asAnswer                   // the key of a response with no request yet
)

// pairing joins requests and responses that are records of their own.
type pairing struct {
	file        string
	firstOfFile linkID
	// displaced are links that wait under a name which a later file uses too, as batches do.
	displaced queues[linkID]
	// Of this file's requests that wait with no key: how many, and which if that is beyond doubt.
	waiting int
	sole    linkID
}

func (l *requestLog) enter(file string) {
	if l.file != file {
		l.file, l.firstOfFile, l.waiting, l.sole = file, linkID(len(l.links)), 0, 0
	}
}

// requestOf finds the request that a record with only a response answers, or returns 0.
func (l *requestLog) requestOf(x marked) (found linkID) {
	if x.key != "" {
		found = l.take(asRequest, x.key)
	}
	if found == 0 {
		found, l.waiting, l.sole = l.sole, max(l.waiting-1, 0), 0
	}
	if l.links[found].next != 0 {
		return 0
	}
	l.links[found].waits = false
	return found
}

// await notes what a new link still lacks.
func (l *requestLog) await(x marked, id linkID, at fit) {
	switch waits := l.links[id].waits; {
	case waits && x.key != "":
		if answer := l.take(asAnswer, x.key); answer != 0 {
			l.links[id].waits = false
			l.precede(id, answer)
		} else {
			l.leave(asRequest, x.key, id)
		}
	case waits:
		if l.waiting, l.sole = l.waiting+1, id; l.waiting > 1 {
			l.sole = 0
		}
	case x.key != "" && !x.asks() && at.parent == 0:
		l.leave(asAnswer, x.key, id)
	}
}

func (l *requestLog) leave(kind hash, name string, id linkID) {
	key := kind.with(name)
	if earlier := l.named[key]; earlier != 0 && earlier < l.firstOfFile {
		l.displaced.push(key, earlier)
	}
	l.named[key] = id
}

// take removes a link that waits under a name: this file's, or else the oldest.
func (l *requestLog) take(kind hash, name string) linkID {
	key := kind.with(name)
	found := l.named[key]
	if found < l.firstOfFile {
		if oldest := l.displaced.pop(key); oldest != 0 {
			return oldest
		}
	}
	delete(l.named, key)
	return found
}

// joinRetries puts each branch back into its conversation, if it repeats a request that never got an outcome.
func (l *requestLog) joinRetries() {
	latest := map[linkID]linkID{} // by the first try
	for id := range l.links {
		first := l.links[id].firstTry
		if last := cmp.Or(latest[first], first); l.links[last].waits && l.links[last].next == 0 && l.links[id].previous == 0 {
			l.join(last, linkID(id))
			l.links[last].waits, latest[first] = false, linkID(id)
		}
	}
}

// unpaired reports whether a request has no response. A response with no request may then be its reply, which
// would count as another conversation, and again in the history of the next request.
func (l *requestLog) unpaired() bool {
	return slices.ContainsFunc(l.links, func(k link) bool { return k.waits })
}

// name files a new link under the ids by which later records may ask for it, and joins the earlier ones that did.
func (l *requestLog) name(x marked, id linkID, at fit) {
	if strings.HasPrefix(x.previous, conversationPrefix) {
		l.named[asResponse.with(x.previous)] = id
	} else if x.previous != "" && at.parent == 0 && l.named[asOrphan.with(x.previous)] == 0 {
		l.named[asOrphan.with(x.previous)] = id
	}
	l.await(x, id, at)
	if x.response != nil && x.response.id != "" {
		l.named[asResponse.with(x.response.id)] = id
		l.precede(id, l.take(asOrphan, x.response.id))
	}
}

// precede puts a new link before a conversation that was read earlier, unless that would close a circle.
func (l *requestLog) precede(id, first linkID) {
	if first == 0 || l.links[first].previous != 0 || l.links[id].next != 0 {
		return
	}
	root := id
	for l.links[root].previous != 0 {
		root = l.links[root].previous
	}
	if root != first {
		l.join(id, first)
		if first < root {
			l.links[root].id = l.links[first].id // the one that it had before the log grew
		}
	}
}

package traces

import (
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
)

// conversationPrefix marks an exchange's previous as a conversation that the server keeps, which has no branches.
const conversationPrefix = "conversation\x00"

// requestLog joins exchanges into conversations. What each adds goes to a temporary file, and only hashes stay in memory.
type requestLog struct {
	store deltaStore
	links []link // from 1

	ends  queues[linkID] // links by the exact and the loose prefix that they end with
	named map[hash]linkID
	// adopted are the replies that were counted from a request's history, by the prefix that they end.
	adopted map[hash]adoption
	// late are facts of adopted replies, from records that came after.
	late map[adoption]replyFacts
	// answers are the responses seen, to know one that is logged twice.
	answers map[hash]struct{}
	pairing
}

type linkID int32

// link is one exchange of a conversation.
type link struct {
	delta          extent
	end            prefix
	id             hash // of the conversation, if it begins here
	time           int64
	model          uint32
	previous, next linkID
	// firstTry is the same request under another key, which still waited when this branch came.
	firstTry         linkID
	answered, failed bool
	// waits is set on a request with no outcome, and stray on a response with no request.
	waits, stray bool
}

type adoption struct {
	link    linkID
	message int32 // in its delta
}

// fit is where an exchange belongs.
type fit struct {
	parent linkID
	// known counts the messages of its history that other exchanges hold.
	known int
	// branch is set if the parent goes on another way already.
	branch bool
}

func (l *requestLog) add(x marked, out *output) error {
	if l.links == nil {
		l.links, l.named, l.adopted = make([]link, 1), map[hash]linkID{}, map[hash]adoption{}
		l.late, l.answers = map[adoption]replyFacts{}, map[hash]struct{}{}
	}
	l.enter(x.at.File)
	start, at := x.start(), fit{}
	if !x.asks() {
		if at.parent = l.requestOf(x); at.parent != 0 {
			start, x.marks, x.history = l.links[at.parent].end, x.marks[len(x.history):], nil
		}
	}
	path := prefixes(start, x.marks)
	if at.parent == 0 {
		at = l.locate(x, path)
	}
	if l.repeats(x, path, at) || l.absorbs(x, path, at) {
		return nil
	}
	id, err := l.append(x, path, at)
	if err != nil {
		return spoolFailed(err)
	}
	if added := &l.links[id]; at.branch {
		added.id = out.identities.number(x.opening.plus(uint64(added.end.exact)))
	} else if at.parent == 0 {
		added.id = x.firstID(&out.identities)
	}
	l.name(x, id, at)
	return nil
}

// firstID names the conversation that x begins. With no response, x may be a snapshot taken after the results of an earlier one.
func (x marked) firstID(ids *identities) hash {
	if x.response != nil || lastReply(x.history) < 0 {
		return ids.number(x.opening)
	}
	sofar := course(build(x.history).events)
	return ids.snapshot(x.opening, sofar, len(sofar), false)
}

// awaits reports whether a whole conversation is the end, or the transcript, of one whose requests came before it.
func (l *requestLog) awaits(x *exchange) bool {
	if l.links == nil {
		return false
	}
	m := withMarks(x)
	at := l.locate(m, prefixes(x.start(), m.marks))
	return at.parent != 0 && !at.branch && (!l.links[at.parent].answered || at.known == len(x.history))
}

// start is the prefix before the first message.
func (x *exchange) start() prefix {
	seed := x.thread.with(x.previous)
	return prefix{seed, ^seed}
}

// asks reports whether the record holds a request, and not only what a response echoes of one.
func (x *exchange) asks() bool {
	return slices.ContainsFunc(x.history, func(m message) bool { return !m.instructs() })
}

// locate finds the exchange that x goes on from: the one that ends with the most of its history.
func (l *requestLog) locate(x marked, path []prefix) fit {
	n := len(x.history)
	if same, _ := l.openEnd(path[n].exact, x, func(k *link) bool {
		// The request again is a retry if it failed, or if this record has the outcome. Otherwise it is another conversation.
		return k.answered || k.failed || x.response != nil || x.Ended != ""
	}); same != 0 && x.asks() {
		return fit{parent: same, known: n}
	}
	if failed, _ := l.openEnd(path[n].loose, x, func(k *link) bool { return k.failed }); failed != 0 && x.asks() {
		return fit{parent: failed, known: n}
	}
	if x.previous != "" {
		parent := l.named[asResponse.with(x.previous)]
		return fit{parent: parent, branch: l.links[parent].next != 0}
	}
	for k := n; k > 0; k-- {
		if x.marks[k-1].instructs {
			continue
		}
		for _, end := range []hash{path[k].exact, path[k].loose} {
			open, taken := l.openEnd(end, x, func(candidate *link) bool { return k < n || candidate.answered })
			if open != 0 {
				return fit{parent: open, known: k}
			}
			if taken != 0 && (k < n || l.links[taken].answered) {
				return fit{parent: taken, known: l.counted(path[:n+1], k), branch: true}
			}
		}
	}
	return fit{}
}

// counted extends the known part of a history over the replies that another branch has adopted.
func (l *requestLog) counted(path []prefix, known int) int {
	for k := len(path) - 1; k > known; k-- {
		if _, ok := l.adopted[path[k].exact]; ok {
			return k
		}
	}
	return known
}

// openEnd returns the oldest link with this end that nothing follows, of x's model if possible, and one that something follows.
func (l *requestLog) openEnd(end hash, x marked, fits func(*link) bool) (open, taken linkID) {
	taken = l.ends.drop(end, func(id linkID) bool { return l.links[id].next != 0 })
	model, tried := modelMark(x.Model), 0
	for id := range l.ends.of(end) {
		if k := &l.links[id]; k.next == 0 && fits(k) {
			if k.model == model {
				return id, taken
			}
			if open == 0 {
				open = id
			}
		}
		if tried++; tried == lookAhead {
			break
		}
	}
	return open, taken
}

func modelMark(model string) uint32 { return uint32(hash(0).with(model)) }

// repeats reports whether x adds nothing: it is logged twice, or is a spare try at a request that another record has.
func (l *requestLog) repeats(x marked, path []prefix, at fit) bool {
	if x.response == nil && x.key != "" && x.Ended == "" {
		if first := l.named[asRequest.with(x.key)]; first >= l.firstOfFile && l.links[first].end == path[len(path)-1] {
			return true
		}
	}
	if x.response == nil {
		isReply := func(m message) bool { return m.role == roleAssistant }
		return at.branch && (x.key == "" || x.Ended != "") && !slices.ContainsFunc(x.history[at.known:], isReply)
	}
	if x.response.id == "" {
		return false
	}
	answer := path[len(path)-1].exact.with(x.response.id, x.stamp)
	_, seen := l.answers[answer]
	l.answers[answer] = struct{}{}
	return seen && (at.branch || len(x.response.id) >= uniqueID)
}

// absorbs reports whether a later request came first in the log, and has brought x's reply with it.
func (l *requestLog) absorbs(x marked, path []prefix, at fit) bool {
	if x.response == nil || at.parent != 0 && !at.branch {
		return false
	}
	found, ok := l.adopted[path[len(x.history)+lastReply(x.response.messages)+1].exact]
	if _, used := l.late[found]; !ok || used {
		return false
	}
	if later := l.links[found.link].time; later != 0 && x.response.TimeMicros > later {
		return false
	}
	facts := x.response.replyFacts
	facts.ServedModel, facts.FinishReason = strings.Clone(facts.ServedModel), strings.Clone(facts.FinishReason)
	l.late[found] = facts
	return true
}

func lastReply(messages []message) int {
	for i, m := range slices.Backward(messages) {
		if m.role == roleAssistant {
			return i
		}
	}
	return -1
}

// append stores what x adds to its parent. A branch keeps the history that it shares, as context.
func (l *requestLog) append(x marked, path []prefix, at fit) (linkID, error) {
	d, from := delta{Labels: x.labels, At: x.at}, at.known
	if at.branch {
		d.Context, from = at.known, 0
	}
	d.messages = x.history[from:]
	x.describe(&d, path, at)
	added := link{end: path[len(path)-1], model: modelMark(x.Model), answered: x.response != nil, failed: x.Ended != ""}
	added.waits = !added.answered && !added.failed && (x.key != "" || lastReply(x.history) < len(x.history)-1)
	added.stray = added.answered && !x.asks() && at.parent == 0 && x.previous == ""
	if added.waits && at.branch {
		added.firstTry, _ = l.openEnd(added.end.exact, x, func(k *link) bool { return k.waits })
	}
	if x.response != nil {
		d.messages, d.Facts, added.time = slices.Concat(d.messages, x.response.messages), &x.response.replyFacts, x.response.TimeMicros
	}
	var err error
	if added.delta, err = l.store.put(&d); err != nil {
		return 0, err
	}
	id := linkID(len(l.links))
	l.links = append(l.links, added)
	if at.parent != 0 && !at.branch {
		l.join(at.parent, id)
	}
	l.ends.push(added.end.exact, id)
	l.ends.push(added.end.loose, id)
	for i := at.known; i < len(x.history) && (at.parent != 0 || added.answered); i++ {
		if x.history[i].role == roleAssistant {
			l.adopted[path[i+1].exact] = adoption{id, int32(i - from)}
		}
	}
	return id, nil
}

// describe notes how the exchange may be linked to pieces of its conversation that other imports read.
func (x marked) describe(d *delta, path []prefix, at fit) {
	end, links := path[len(path)-1], &d.Links
	part := end.exact.with(x.stamp, x.key)
	links.Ends, d.Identified = []uint64{uint64(end.loose)}, x.stamp != "" || len(x.key) >= uniqueID
	if r := x.response; r != nil {
		if part, links.Began = part.with(r.id), r.TimeMicros; len(r.id) >= uniqueID {
			part = x.marks[len(x.marks)-1].exact.plus(uint64(x.thread)).with(r.id, x.stamp) // the same with or without its request
		}
		if d.Identified = d.Identified || len(r.id) >= uniqueID || r.TimeMicros != 0; r.id != "" {
			links.Ends = append(links.Ends, uint64(asResponse.with(r.id)))
		}
	} else if x.key != "" {
		links.Ends = append(links.Ends, uint64(asRequest.with(x.key)))
	}
	links.Parts, links.Midway = []uint64{uint64(part)}, at.branch
	if at.parent != 0 {
		if at.branch && x.previous != "" {
			d.Lacks = event.NoStart
		}
		return
	}
	if links.Midway = lastReply(x.history) >= 0; links.Midway {
		links.Continues = x.points(path)
	}
	if x.previous != "" && !strings.HasPrefix(x.previous, conversationPrefix) {
		links.Continues, d.Lacks = append(links.Continues, uint64(asResponse.with(x.previous))), event.NoStart
	}
	if x.response != nil && !x.asks() {
		if d.Lacks |= event.NoRequests; x.key != "" {
			links.Continues = append(links.Continues, uint64(asRequest.with(x.key)))
		}
	}
}

func (l *requestLog) join(parent, child linkID) {
	l.links[parent].next, l.links[child].previous = child, parent
}

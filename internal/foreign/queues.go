package foreign

import "iter"

// queues keeps links under hashes, oldest first. There may be millions, so it holds no pointers for the collector to follow.
type queues struct {
	byKey map[hash]queue
	cells []cell // from 1
}

type queue struct {
	head, tail int32
	dropped    linkID // the last that was
}

type cell struct {
	link linkID
	next int32
}

func (q *queues) push(key hash, id linkID) {
	if q.byKey == nil {
		q.byKey, q.cells = map[hash]queue{}, make([]cell, 1)
	}
	found, added := q.byKey[key], int32(len(q.cells))
	q.cells = append(q.cells, cell{link: id})
	if found.head == 0 {
		found.head = added
	} else {
		q.cells[found.tail].next = added
	}
	found.tail = added
	q.byKey[key] = found
}

// drop removes links from the front while they are done, and returns the last that was ever removed, or 0.
func (q *queues) drop(key hash, done func(linkID) bool) linkID {
	found := q.byKey[key]
	for found.head != 0 && done(q.cells[found.head].link) {
		found.dropped, found.head = q.cells[found.head].link, q.cells[found.head].next
		q.byKey[key] = found
	}
	return found.dropped
}

func (q *queues) of(key hash) iter.Seq[linkID] {
	return func(yield func(linkID) bool) {
		for i := q.byKey[key].head; i != 0 && yield(q.cells[i].link); i = q.cells[i].next {
		}
	}
}

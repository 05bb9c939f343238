package trace

import "iter"

// Queues keeps numbers under hashes, oldest first. There may be millions, so it holds no pointers for the collector to follow.
type Queues[T ~int32 | ~uint32] struct {
	byKey map[Hash]queue[T]
	cells []cell[T] // from 1
}

type queue[T any] struct {
	head, tail int32
	dropped    T // the last that was
}

type cell[T any] struct {
	item T
	next int32
}

// Push adds an item at the back.
func (q *Queues[T]) Push(key Hash, item T) {
	if q.byKey == nil {
		q.byKey, q.cells = map[Hash]queue[T]{}, make([]cell[T], 1)
	}
	found, added := q.byKey[key], int32(len(q.cells))
	q.cells = append(q.cells, cell[T]{item: item})
	if found.head == 0 {
		found.head = added
	} else {
		q.cells[found.tail].next = added
	}
	found.tail = added
	q.byKey[key] = found
}

// Drop removes items from the front while they are done, and returns the last that was ever removed, or 0.
func (q *Queues[T]) Drop(key Hash, done func(T) bool) T {
	found := q.byKey[key]
	for found.head != 0 && done(q.cells[found.head].item) {
		found.dropped, found.head = q.cells[found.head].item, q.cells[found.head].next
		q.byKey[key] = found
	}
	return found.dropped
}

// Pop removes the oldest item and returns it, or 0.
func (q *Queues[T]) Pop(key Hash) (item T) {
	found := q.byKey[key]
	if found.head == 0 {
		return item
	}
	first := q.cells[found.head]
	if found.head = first.next; found.head == 0 {
		delete(q.byKey, key)
	} else {
		q.byKey[key] = found
	}
	return first.item
}

// Of yields the items under a key.
func (q *Queues[T]) Of(key Hash) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := q.byKey[key].head; i != 0 && yield(q.cells[i].item); {
			i = q.cells[i].next
		}
	}
}

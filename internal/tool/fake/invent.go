// Package fake makes up tool results and arguments that read like real ones.
// The same input always gives the same output, and its size is bounded for any schema.
package fake

import (
	"math/rand/v2"
	"time"

	"toolcanary/internal/util/tree"
)

// Limits on one made-up value. A schema that demands more gets a value that is not valid for it.
const (
	maxBytes     = 16 << 10
	maxItems     = 50
	maxTextRunes = 2000
	// optionalDepth is how deep a result still has parts that its schema does not require.
	optionalDepth = 6
)

// Today is the day that made-up dates lead up to. It is fixed, so that no result depends on when a trial ran.
func Today() time.Time { return time.Date(2026, time.March, 10, 0, 0, 0, 0, time.UTC) }

// maker makes up one result, or one call's arguments.
type maker struct {
	random *rand.Rand
	room   int // bytes left
	// subject is what the tool deals in, such as "branch". It decides what an argument that is a bare "name" holds.
	subject string
	// call is what a result answers. It is nil while arguments are made.
	call  *call
	scope scope
	// madeKey is the key of the object that the call made, or "".
	madeKey string
	// lists counts the result's outermost lists of records so far, and names has the names given to records.
	lists int
	names []string
	hints hints
	// dealt counts the draws from each list of words, so that none repeats until all are used.
	dealt map[*string]int
	day   time.Time // the last date made up
	// keepsDay puts every date on that day.
	keepsDay bool
}

func newMaker(subject string, seed uint64) *maker {
	return &maker{random: rand.New(rand.NewPCG(seed, seed)), room: maxBytes, subject: subject, dealt: map[*string]int{}, day: Today()}
}

// deal returns the next of choices, starting at a random one.
func (m *maker) deal(choices []string) string {
	next, started := m.dealt[&choices[0]]
	if !started {
		next = m.random.IntN(len(choices))
	}
	m.dealt[&choices[0]] = next + 1
	return choices[next%len(choices)]
}

// spend counts n against the size limit, and returns it.
func (m *maker) spend(n *tree.Node) *tree.Node {
	if n.Is(tree.List) || n.Is(tree.Object) {
		m.room -= len(n.Raw())
	} else {
		m.room -= len(n.Text) + len(`"",`)
	}
	return n
}

package distractor

import (
	"fmt"
	"slices"
	"strings"
)

// alikeNames is the share of their words from which two names look alike.
const alikeNames = 0.5

// lexicalNeighbour has a name like the target's, and another job. The server's own word, which every name has, is not enough.
func lexicalNeighbour(r *request, other *neighbour) (fit, string) {
	t := r.target
	shared := slices.IndexFunc(t.stems, other.job.Has)
	fits, overlap := loose, "Its name is like "+t.Name
	switch {
	case shared >= 0 && other.score.Name >= alikeNames && other.entity.Shared(t.entity) > 0:
		fits = best
	case shared >= 0:
		fits, overlap = fair, fmt.Sprintf("Its name shares the word %q with %s", t.words[shared], t.Name)
	case t.at >= 0 && other.verb.Base == t.verb.Base && len(t.job) == 2 && len(other.job) == 2 && (!t.isOneOf(lexicon.Getters) || t.hasServerOf(other.known)): // list_tags for list_commits
		overlap = fmt.Sprintf("Its name shares the word %q with %s", t.verb.Base, t.Name)
	case !t.hasServerOf(other.known) || !startAlike(t.words, other.words):
		return unfit, ""
	}
	if !other.isPlainlyWrongFor(r) {
		return unfit, ""
	}
	return r.unlessReading(other, fits), overlap + r.otherJob(other.known)
}

// unlessReading puts a tool that only reads last, for a case that asks for a change: it tempts the least.
func (r *request) unlessReading(other *neighbour, fits fit) fit {
	if other.onlyReads && r.target.onlyChanges {
		return loose
	}
	return fits
}

// startAlike is true of two names of one word each that open with the same two letters, as click and close do.
func startAlike(a, b []string) bool {
	return len(a) == 1 && len(b) == 1 && len(a[0]) > 2 && strings.HasPrefix(b[0], a[0][:2])
}

package distractor

import "fmt"

// domainNeighbour belongs to the target's server or topic, and works on another thing. It chooses last, since most of a server's tools would do.
func domainNeighbour(r *request, other *neighbour) (fit, string) {
	t := r.target
	if !t.hasServerOf(other.known) && t.topics.Shared(other.topics) == 0 || other.entity.Shared(t.entity) > 0 || !other.isPlainlyWrongFor(r) {
		return unfit, ""
	}
	return loose, fmt.Sprintf("It is from the same area as %s%s", t.Name, r.otherJob(other.known))
}

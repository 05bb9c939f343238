package distractor

import "fmt"

// domainNeighbour belongs to the target's group, namespace or topic, and works on another thing.
func domainNeighbour(r *request, other neighbour) string {
	const sharedTopics = 2
	t := r.target
	sameArea := t.Group != "" && t.Group == other.Group || t.name.Namespace != "" && t.name.Namespace == other.name.Namespace ||
		t.topics.Shared(other.topics) >= sharedTopics
	if !sameArea || other.entity.Shared(t.entity) > 0 || !r.isPlainlyWrong(other.known) {
		return ""
	}
	return fmt.Sprintf("It is from the same area as %s, but works on %s, not on %s.", t.Name, other.about(), t.about())
}

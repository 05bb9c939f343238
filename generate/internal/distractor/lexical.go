package distractor

import "fmt"

// alikeNames is the share of their words from which two names look alike.
const alikeNames = 0.5

// lexicalNeighbour has a name like the target's, and another job.
func lexicalNeighbour(r *request, other neighbour) string {
	if other.score.Name < alikeNames || other.entity.Shared(r.target.entity) == 0 || !r.isPlainlyWrong(other.known) {
		return ""
	}
	return fmt.Sprintf("Its name is like %s, but it does another job.", r.target.Name)
}

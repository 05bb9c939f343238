package distractor

import "fmt"

// permissionMismatch does more than the case asks: it changes something where the case only reads, or removes where the case only changes.
// The best works on the target's own thing.
func permissionMismatch(r *request, other *neighbour) (fit, string) {
	t := r.target
	var overlap string
	switch {
	case !other.onlyChanges || other.deprecated:
		return unfit, ""
	case t.onlyReads:
		overlap = "It makes a change, where the case needs %s, which only reads."
	case other.removes() && t.leavesMark() && !t.removes(): // a verb that is not known, such as cleanup, may be one of removal
		overlap = "It removes something, where the case needs %s and asks for no removal."
	default:
		return unfit, ""
	}
	fits := loose
	switch {
	case t.head != "" && other.head == t.head && other.entity.Within(t.entity):
		fits = best
	case other.entity.Shared(t.entity) > 0 && r.bars(other.known):
		fits = best
	case other.entity.Shared(t.entity) > 0:
		fits = fair
	case !other.leavesMark(), t.topics.Shared(other.topics) == 0 && (!t.onlyReads || !t.hasServerOf(other.known)):
		return unfit, ""
	}
	if !r.bars(other.known) && r.mayBeServedBy(other.known) || other.removes() && !t.onlyReads && r.mayRemove() {
		return unfit, ""
	}
	return fits, fmt.Sprintf(overlap, t.Name)
}

package event

import (
	"slices"
	"strings"
)

// Missing is a set of reasons why an imported trace is known to be incomplete.
type Missing uint8

// The reasons.
const (
	NoStart    Missing = 1 << iota // it goes on from a response that the log lacks
	NoEnd                          // the log stops halfway
	NoRequests                     // the log has responses without their requests
	LostCalls                      // it shows signs of calls that it does not count, such as their results
	Dropped                        // a span lost attributes or events
	Redacted                       // a message or a call's arguments were hidden
	Unread                         // part of it is in a form that could not be read
)

// missingNames are stored in events, in the order of the bits.
var missingNames = []string{"no_start", "no_end", "no_requests", "lost_calls", "dropped", "redacted", "unread"}

// HidesCalls reports whether calls may be missing anywhere, and not only after the last one.
func (m Missing) HidesCalls() bool { return m&^NoEnd != 0 }

// String lists the reasons with commas between, as the column incomplete has them.
func (m Missing) String() string {
	var names []string
	for bit, name := range missingNames {
		if m&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// ParseMissing reads the column incomplete. A reason that only a later version knows reads as Unread.
func ParseMissing(column string) (m Missing) {
	if column == "" {
		return 0
	}
	for name := range strings.SplitSeq(column, ",") {
		if bit := slices.Index(missingNames, name); bit >= 0 {
			m |= 1 << bit
		} else {
			m |= Unread
		}
	}
	return m
}

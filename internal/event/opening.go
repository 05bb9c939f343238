package event

import (
	"slices"
	"strconv"
)

// opening is the long text that the attempts of a group share. A segment holds each one once.
type opening struct {
	Tools  string `json:"tools"`
	System string `json:"system,omitempty"`
}

// splitOpening returns a's opening, and a copy of a without it.
func splitOpening(a Attempt) (opening, Attempt) {
	var shared opening
	a.Events = slices.Clone(a.Events)
	shared.Tools, a.Events[0].Tools = a.Events[0].Tools, ""
	if a.Events[1].Role == "system" {
		shared.System, a.Events[1].Text = a.Events[1].Text, ""
	}
	return shared, a
}

func (o opening) restore(a *Attempt) {
	if a.Events[0].Tools = o.Tools; o.System != "" {
		a.Events[1].Text = o.System
	}
}

// withOpening appends an attempt's line to lines, with its opening's number put in as the first field.
func withOpening(lines []byte, number int, line []byte) []byte {
	return slices.Concat(lines, []byte(`{"opening":`+strconv.Itoa(number)+","), line[1:])
}

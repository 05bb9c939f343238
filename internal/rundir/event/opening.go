package event

import "strconv"

// opening is the long text that the attempts of a group share. A segment holds each one once.
type opening struct {
	Tools  string `json:"tools"`
	System string `json:"system,omitempty"`
}

// takeOpening removes a's opening from its events, until restore puts it back.
func takeOpening(a *Attempt) (shared opening) {
	shared.Tools, a.Events[0].Tools = a.Events[0].Tools, ""
	if a.Events[1].Role == "system" {
		shared.System, a.Events[1].Text = a.Events[1].Text, ""
	}
	return shared
}

func (o opening) restore(a *Attempt) {
	if a.Events[0].Tools = o.Tools; o.System != "" {
		a.Events[1].Text = o.System
	}
}

// numbered makes an attempt's line say which opening it has. The line must have been encoded with unnumbered.
func numbered(line []byte, number int) []byte {
	digits := strconv.Itoa(number)
	copy(line[len(`{"opening":`):], digits+"      "[len(digits):])
	return line
}

// unnumbered holds six digits' room in a line, so that the line can be encoded before the journal's lock is taken.
const unnumbered = 999_999

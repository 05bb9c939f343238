package importer

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/digest"
)

// caseFinder matches traces to a run's cases.
type caseFinder struct {
	setup *plan.Setup
	// byOpening has the cases by all that their user says up to the prompt. It has nil where several say the same.
	byOpening map[string]*suite.Case
	// longest is the most messages that the user of a case sends.
	longest int
}

func newCaseFinder(setup *plan.Setup) caseFinder {
	f := caseFinder{setup: setup, byOpening: map[string]*suite.Case{}}
	for i := range setup.Cases {
		c := &setup.Cases[i]
		said := userTexts(c)
		opening := digest.Of(said...)
		if _, shared := f.byOpening[opening]; shared {
			c = nil
		}
		f.byOpening[opening], f.longest = c, max(f.longest, len(said))
	}
	return f
}

func userTexts(c *suite.Case) (said []string) {
	for _, m := range c.Messages {
		if m.Role == "user" {
			said = append(said, strings.TrimSpace(m.Content))
		}
	}
	return append(said, strings.TrimSpace(c.Prompt))
}

func fromUser(e *event.Body) bool { return e.Type == event.Message && e.Role == "user" }

// find returns the case with the trace's task id, or else the one with the longest opening that is the trace's. It may be nil.
func (f caseFinder) find(t *trace.Trace) (found *suite.Case) {
	if c := f.setup.Case(t.Task); c != nil {
		return c
	}
	var said []string
	for i := 0; i < len(t.Events) && len(said) < f.longest; i++ {
		if e := &t.Events[i]; fromUser(e) {
			said = append(said, strings.TrimSpace(e.Text))
			if c, known := f.byOpening[digest.Of(said...)]; known {
				found = c
			}
		}
	}
	return found
}

// caseIDOf makes one case of the traces that have no id and in which the user says the same before the first call.
// Intervals take cases to be independent, and those are not. A first message alone may be only a greeting.
func caseIDOf(t *trace.Trace, c *suite.Case) string {
	switch {
	case c != nil:
		return c.ID
	case t.Task != "":
		return t.Task
	case t.Conversation != "":
		return "conversation-" + digest.Of(t.Conversation)
	}
	var prompt []string
	for i := range t.Events {
		if e := &t.Events[i]; fromUser(e) && e.Text != "" {
			prompt = append(prompt, e.Text)
		} else if prompt != nil && e.Type == event.Call {
			break
		}
	}
	if prompt == nil || t.Missing&event.Redacted != 0 {
		return "trace-" + digest.Of(t.ID)
	}
	return "prompt-" + digest.Of(prompt...)
}

func seedOf(t *trace.Trace) int64 { return *cmp.Or(t.Repeat, new(int64)) }

// withEarlierMessages turns what stands before a case's prompt back into messages. A log cannot tell them from the model's own turns.
func withEarlierMessages(events []event.Body, c *suite.Case) []event.Body {
	if c == nil || len(c.Messages) == 0 {
		return events
	}
	said, prompt := userTexts(c), -1
	for i := 0; i < len(events) && len(said) > 0; i++ {
		if fromUser(&events[i]) {
			if strings.TrimSpace(events[i].Text) != said[0] {
				return events
			}
			said, prompt = said[1:], i
		}
	}
	if len(said) > 0 {
		return events
	}
	var earlier []event.Body
	for _, e := range events[:prompt] {
		message := event.Body{Type: event.Message, TimeMicros: e.TimeMicros, Role: e.Role, Text: e.Text, Tool: e.Tool, Arguments: e.Arguments}
		if e.Type == event.Call {
			message.Role, message.Text = "tool", e.Result
		}
		if e.Type != event.Reply || e.Text != "" {
			earlier = append(earlier, message)
		}
	}
	later, turnsBefore := events[prompt:], events[prompt].Turn
	for i := range later {
		later[i].Turn -= turnsBefore
	}
	return slices.Concat(earlier, later)
}

package foreign

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/textcall"
)

// placeholder is a whole text that a logger wrote in place of what it hid.
var placeholder = regexp.MustCompile(`(?i)^[\[<_*"]*redacted([-_ ]by[-_ ]\w+)?[\]>_*"]*$`)

func isPlaceholder(text string) bool {
	return len(text) >= len("redacted") && len(text) < 40 && strings.ContainsAny(text[:1], `rR[<_*"`) && placeholder.MatchString(text)
}

// review is every reader's last step. It adds the calls that were left in text, and notes what the trace lacks.
// It comes after the id and the course are made, so that those do not change as more forms of call are read.
// isOver says that the log shows the conversation to be over, even if it does not say how it ended.
func (t *Trace) review(definitions func() []value, isOver bool) error {
	if err := t.salvage(toolsOf(t.Tools, definitions)); err != nil {
		return err
	}
	for i := range t.Events {
		if e := &t.Events[i]; isPlaceholder(e.Arguments) || (e.Role == "user" || e.Role == roleAssistant) && isPlaceholder(e.Text) {
			t.Missing |= event.Redacted
		}
	}
	if LosesCalls(t.Events) {
		t.Missing |= event.LostCalls
	}
	if t.Ended == "" && t.Error == "" && !isOver && !t.Judged() {
		t.Missing |= event.NoEnd
	}
	return nil
}

// LosesCalls reports whether the events have a result with no call, or a reply that stopped to call and has no call.
func LosesCalls(events []event.Body) bool {
	for i := range events {
		if e := &events[i]; e.Role == roleTool || e.FinishReason != "" && callsTools(e.FinishReason) && !callFollows(events, i) {
			return true
		}
	}
	return false
}

func callFollows(events []event.Body, i int) bool {
	return i+1 < len(events) && events[i+1].Type == event.Call
}

// toolsOf is nil if the log has no list. definitions may be nil, and is called only for a text that looks like a call.
func toolsOf(names []string, definitions func() []value) textcall.Tools {
	if names == nil {
		return nil
	}
	var schemas map[string]doc.Raw
	return func(name string) (doc.Raw, bool) {
		if schemas == nil {
			schemas = map[string]doc.Raw{}
			for _, listed := range names {
				schemas[listed] = ""
			}
			if definitions != nil {
				for _, d := range definitions() {
					d = firstValue(d.get("function"), d)
					schemas[d.get("name").str()] = doc.Raw(structured(d.first("parameters", "input_schema", "inputSchema")).raw())
				}
			}
		}
		schema, offered := schemas[name]
		return schema, offered
	}
}

func callsInText(text string, tools textcall.Tools) (calls []textcall.Call, tried bool) {
	text, _ = textcall.SplitThinking(text)
	return textcall.Read(text, tools)
}

// salvage gives each reply without calls those in its text. The results that follow it go to them in order.
func (t *Trace) salvage(tools textcall.Tools) error {
	var mended []event.Body // stays nil until a call is found
	copied := 0
	for i := range t.Events {
		reply := &t.Events[i]
		if reply.Type != event.Reply || reply.Text == "" && reply.Reasoning == "" || callFollows(t.Events, i) {
			continue
		}
		calls, err := printedCalls(reply.Text)
		tried := calls != nil
		switch {
		case err != nil:
			return err
		case reply.Text == "": // a call that stayed in the reasoning was never made
			_, tried = textcall.Read(reply.Reasoning, tools)
		case !tried:
			calls, tried = callsInText(reply.Text, tools)
		}
		if !tried {
			continue
		}
		if isLast := i == len(t.Events)-1; isLast && t.Ended == event.EndedAnswer {
			if t.Ended = ""; calls == nil {
				t.Ended = event.EndedFormatFailure
			}
		}
		if calls == nil {
			t.Missing |= event.Unread
			continue
		}
		mended, copied = append(mended, t.Events[copied:i+1]...), i+1
		for _, c := range calls {
			made := event.Body{
				Type: event.Call, Turn: reply.Turn, TimeMicros: reply.TimeMicros, Tool: c.Name, RawTool: c.RawName, Arguments: c.Arguments, Salvaged: new(true),
			}
			if copied < len(t.Events) {
				if next := &t.Events[copied]; next.Role == roleTool && (next.Tool == "" || next.Tool == c.Name) {
					made.CallID, made.Result, made.ResultSource = next.CallID, next.Text, Logged
					copied++
				}
			}
			mended = append(mended, made)
		}
	}
	if mended != nil {
		t.Events = slices.Concat(mended, t.Events[copied:])
	}
	return nil
}

// missingIn is Unread if part of a message could not be read.
func missingIn(messages []message) event.Missing {
	for i := range messages {
		if messages[i].unread {
			return event.Unread
		}
	}
	return 0
}

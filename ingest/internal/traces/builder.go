package traces

import (
	"slices"

	"toolcanary/internal/rundir/event"
)

// builder collects a trace's events, numbers its turns and pairs calls with results. The zero value is ready.
type builder struct {
	events []event.Body
	turn   int32
	// waiting has the indexes of the calls that lack a result, by their id. Some may have got one by name since.
	waiting map[string][]int
	// unanswered is an index before which no call of the latest turn lacks a result.
	unanswered int
}

// message adds what the model was told. The pointer that it and the others return is good until the next event.
func (b *builder) message(role, text string) *event.Body {
	added := b.add(event.Message)
	added.Role, added.Text = role, text
	return added
}

// reply starts a turn of the model.
func (b *builder) reply(text string) *event.Body {
	b.turn++
	b.unanswered = len(b.events)
	added := b.add(event.Reply)
	added.Role, added.Text = "assistant", text
	return added
}

// call adds a call to the latest turn, or to an empty one if a message stands between.
func (b *builder) call(id, tool, arguments string) *event.Body {
	if n := len(b.events); n == 0 || b.events[n-1].Type == event.Message {
		b.reply("")
	}
	if b.waiting == nil {
		b.waiting = map[string][]int{}
	}
	b.waiting[id] = append(b.waiting[id], len(b.events))
	added := b.add(event.Call)
	added.CallID, added.Tool, added.RawTool, added.Arguments = id, tool, tool, arguments
	return added
}

// result gives a call its result. Any of id, tool and isError may be unknown. With no such call, it is kept as a message.
func (b *builder) result(id, tool, text string, isError *bool) *event.Body {
	i := b.byID(id, tool)
	if i < 0 {
		i = b.byOrder(id, tool)
	}
	if i < 0 {
		added := b.message(roleTool, text)
		added.CallID, added.Tool = id, tool
		return added
	}
	call := &b.events[i]
	call.Result, call.IsError, call.ResultSource = text, isError, Logged
	return call
}

// lookAhead bounds the search among calls that only their names tell apart, so that no record takes quadratic time.
const lookAhead = 256

// byID finds the call that waits under an id. Ids repeat, so it takes the latest turn that has one, and there the first.
func (b *builder) byID(id, tool string) int {
	waiting := b.waiting[id]
	for len(waiting) > 0 && b.events[waiting[len(waiting)-1]].ResultSource != "" {
		waiting = waiting[:len(waiting)-1]
	}
	if id == "" || len(waiting) == 0 {
		return -1
	}
	latest := b.events[waiting[len(waiting)-1]].Turn
	start, _ := slices.BinarySearchFunc(waiting, latest, func(i int, turn int32) int { return int(b.events[i].Turn - turn) })
	found := -1
	for k := start; k < min(len(waiting), start+lookAhead); k++ {
		call := &b.events[waiting[k]]
		if call.ResultSource == "" && (found < 0 || call.Tool == tool && b.events[waiting[found]].Tool != tool) {
			found = k
		}
	}
	if found < 0 {
		return -1
	}
	i := waiting[found]
	if found == 0 {
		b.waiting[id] = waiting[1:]
	} else {
		b.waiting[id] = slices.Delete(waiting, found, found+1)
	}
	return i
}

// byOrder finds the first call of the latest turn that lacks a result, where the call or the result has no id.
func (b *builder) byOrder(id, tool string) int {
	open := func(e *event.Body) bool { return e.Type == event.Call && e.ResultSource == "" }
	for b.unanswered < len(b.events)-1 && !open(&b.events[b.unanswered]) {
		b.unanswered++
	}
	for i := b.unanswered; i < min(len(b.events), b.unanswered+lookAhead); i++ {
		if call := &b.events[i]; open(call) && (id == "" || call.CallID == "") && (tool == "" || call.Tool == tool) {
			return i
		}
	}
	return -1
}

func (b *builder) add(kind event.Type) *event.Body {
	b.events = append(b.events, event.Body{})
	added := &b.events[len(b.events)-1]
	added.Type, added.Turn = kind, b.turn
	return added
}

// ending is what the last event shows of how the conversation ended, or "".
func (b *builder) ending() event.Ending {
	if len(b.events) == 0 {
		return ""
	}
	switch last := &b.events[len(b.events)-1]; {
	case last.Type != event.Reply:
		return ""
	case slices.Contains([]string{"length", "max_tokens", "max_output_tokens"}, last.FinishReason):
		return event.EndedCutOff
	case last.FinishReason == "model_context_window_exceeded":
		return event.EndedContext
	}
	return event.EndedAnswer
}

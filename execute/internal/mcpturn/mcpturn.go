// Package mcpturn groups an MCP client's calls into turns, so that its trial reads like a served model's.
//
// MCP has no turns. But a call that comes before another's result has left cannot be an answer to that result, and so
// is of the same turn. Results are therefore held back until the client has been quiet for [Gap].
package mcpturn

import (
	"context"
	"fmt"
	"time"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/fault"
)

// Gap is how long results are held back for more calls.
const Gap = 100 * time.Millisecond

// Call is a call whose caller is waiting.
type Call struct {
	// Context ends when the caller gives up.
	Context         context.Context
	name, arguments string
	result          chan event.Body
}

// Inbox holds a client's calls in the order in which they came.
type Inbox chan *Call

// NewInbox holds as many calls as a client may have waiting.
func NewInbox() Inbox { return make(Inbox, mcpserve.MaxWaitingCalls) }

// Put adds a call. It gives up on a full inbox when stopped is closed.
func (in Inbox) Put(ctx context.Context, name, arguments string, stopped <-chan struct{}) *Call {
	call := &Call{ctx, name, arguments, make(chan event.Body, 1)}
	select {
	case in <- call:
	case <-stopped:
	}
	return call
}

// TurnOf returns first, and the calls that follow it with no pause of Gap.
func (in Inbox) TurnOf(first *Call) []*Call {
	calls := []*Call{first}
	for len(calls) < cap(in) {
		select {
		case call := <-in:
			calls = append(calls, call)
		case <-time.After(Gap):
			if len(in) == 0 {
				return calls
			}
		}
	}
	return calls
}

// Answer hands each call its result. The calls must be the last of the events.
func Answer(calls []*Call, events []event.Body) {
	for i, made := range events[len(events)-len(calls):] {
		calls[i].result <- made
	}
}

// Answered reports whether Wait would return at once with a result.
func (c *Call) Answered() bool { return len(c.result) > 0 }

// Wait returns the call's result, or the reason why its server stopped first.
func (c *Call) Wait(serving context.Context) (text string, isError bool, err error) {
	select {
	case made := <-c.result:
		return made.Result, *made.IsError, nil
	case <-serving.Done():
		return "", false, serving.Err()
	}
}

// AsReply spells a turn's calls as a served model would have, with hide applied to their text.
func AsReply(turn int, calls []*Call, hide func(string) string) (made []llm.Call) {
	for i, call := range calls {
		name := hide(call.name)
		made = append(made, llm.Call{ID: fmt.Sprintf("call_%d_%d", turn, i+1), Name: name, RawName: name, Arguments: hide(call.arguments)})
	}
	return made
}

// CheckFixedTools refuses a case whose list changes: a client that did not list again would be blamed for calling what it was shown.
func CheckFixedTools(c *suite.Case, place string) error {
	if len(c.Withdraw) == 0 {
		return nil
	}
	return fault.Input(place, fmt.Sprintf("case %q withdraws a tool between turns, and an MCP client has no turns", c.ID), "Choose cases without withdraw.")
}

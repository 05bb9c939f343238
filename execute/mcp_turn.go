package execute

import (
	"context"
	"fmt"
	"time"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
)

// turnGap is how long results are held back for more calls. MCP has no turns, but a call that
// comes before another's result has left cannot be an answer to it, and so is of the same turn.
const turnGap = 100 * time.Millisecond

// mcpCall is a call whose caller is waiting.
type mcpCall struct {
	ctx             context.Context
	name, arguments string
	result          chan event.Body
}

// inbox holds a client's calls in the order in which they came.
type inbox chan *mcpCall

func newInbox() inbox { return make(inbox, mcpserve.MaxWaitingCalls) }

// put gives up on a full inbox when stopped is closed.
func (in inbox) put(ctx context.Context, name, arguments string, stopped <-chan struct{}) *mcpCall {
	call := &mcpCall{ctx, name, arguments, make(chan event.Body, 1)}
	select {
	case in <- call:
	case <-stopped:
	}
	return call
}

// turnOf returns first, and the calls that follow it with no pause of turnGap.
func (in inbox) turnOf(first *mcpCall) []*mcpCall {
	calls := []*mcpCall{first}
	for len(calls) < cap(in) {
		select {
		case call := <-in:
			calls = append(calls, call)
		case <-time.After(turnGap):
			if len(in) == 0 {
				return calls
			}
		}
	}
	return calls
}

// answer hands each call its result. The calls must be the last that the trial has recorded.
func (t *trial) answer(calls []*mcpCall) {
	for i, made := range t.Events[len(t.Events)-len(calls):] {
		calls[i].result <- made
	}
}

// wait returns the call's result, or the reason why its server stopped first.
func (c *mcpCall) wait(serving context.Context) (text string, isError bool, err error) {
	select {
	case made := <-c.result:
		return made.Result, *made.IsError, nil
	case <-serving.Done():
		return "", false, serving.Err()
	}
}

// asReply spells a turn's calls as a served model would have, with hide applied to their text.
func asReply(turn int, calls []*mcpCall, hide func(string) string) (made []llm.Call) {
	for i, call := range calls {
		name := hide(call.name)
		made = append(made, llm.Call{ID: fmt.Sprintf("call_%d_%d", turn, i+1), Name: name, RawName: name, Arguments: hide(call.arguments)})
	}
	return made
}

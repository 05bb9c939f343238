package llm

import (
	"context"
	"errors"
	"fmt"

	"toolcanary/internal/llm/wire"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Ask puts one question with no tools, and asks for a reply that fits schema.
// It returns "" when the model was reached but gave no whole answer.
func (c *Client) Ask(ctx context.Context, system, user string, schema tree.Raw) (string, error) {
	box := NoTools(c.model)
	if schema != "" {
		box.encoded = c.protocol.EncodeReplySchema(schema)
	}
	conversation := box.Begin()
	conversation.Say(wire.System, system)
	conversation.Say(wire.User, user)
	response, err := c.Complete(ctx, conversation)
	failure, failed := errors.AsType[*Failure](err)
	switch {
	case failed && failure.Unreachable:
		return "", c.fatal("nothing answers: "+failure.Message, deadURLFix)
	case failed && failure.Ending == event.EndedInfra:
		return "", fault.Incomplete(fmt.Sprintf("model %q: %s", c.model.Name, failure.Message), "Check the server, then run the same command again.")
	case failed && failure.Ending == event.EndedRefused && schema != "":
		return c.Ask(ctx, system, user, "") // not every server takes a reply schema
	case failed && failure.Ending == event.EndedRefused:
		return "", c.fatalBecause(ErrRefused, failure.Message, "Check the model's params.")
	case failed:
		return "", nil
	case err != nil:
		return "", err
	}
	if reply := box.Read(response); reply.Ending != event.EndedCutOff && reply.Ending != event.EndedRefused {
		return reply.Content, nil
	}
	return "", nil
}

// ErrRefused is the cause of Ask's error when the server would not take the request, for errors.Is.
var ErrRefused = errors.New("the request was refused")

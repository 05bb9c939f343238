package llm

import (
	"context"
	"errors"

	"toolcanary/internal/llm/wire"
	"toolcanary/internal/rundir/event"
)

// Padding adds tokens to a prompt in any tokenizer. If a real count does not show it, the prompt was cut.
const Padding = " Take your time, and read all of this with care before you reply, from the first word to the very last one."

const shortQuestion = "Say OK."

// saying is a request of one message, with no tools.
func (c *Client) saying(text string) wire.Request {
	conversation := NoTools(c.model).Begin()
	conversation.Say(wire.User, text)
	return c.requestFor(conversation)
}

// CountsTokens reports whether the server's prompt token counts are shown to follow the prompt.
// A scripted server's often do not, and then they prove nothing.
func (c *Client) CountsTokens(ctx context.Context) bool {
	counts, _ := c.countsTokens(ctx, c.known().Kind, func() error { return nil }) // after a failure, nothing is shown
	return counts
}

func (c *Client) countsTokens(ctx context.Context, kind ServerKind, allow func() error) (bool, error) {
	if known := c.counting.Load(); known != nil {
		return *known, nil
	}
	var tokens [2]int
	for i, text := range []string{shortQuestion, shortQuestion + Padding} {
		err := allow()
		if err != nil {
			return false, err
		}
		if tokens[i], err = c.countPrompt(ctx, kind, c.saying(text)); err != nil {
			return false, err
		}
	}
	counts := tokens[0] > 0 && tokens[1] > tokens[0]
	c.counting.Store(&counts)
	return counts, nil
}

// countPrompt returns 0 if the server gives no count and would give none on a retry.
func (c *Client) countPrompt(ctx context.Context, kind ServerKind, request wire.Request) (int, error) {
	reply, err := c.complete(ctx, capped(request, kind, 1))
	if failure, failed := errors.AsType[*Failure](err); failed && failure.Ending != event.EndedInfra {
		return 0, nil
	}
	if reply.PromptTokens == nil {
		return 0, err
	}
	return int(*reply.PromptTokens), nil
}

package llm

import (
	"context"
	"errors"

	"toolcanary/internal/rundir/event"
)

// Padding adds tokens to a prompt in any tokenizer. If a real count does not show it, the prompt was cut.
const Padding = " Take your time, and read all of this with care before you reply, from the first word to the very last one."

const shortQuestion = "Say OK."

// saying is a conversation of one message, with no tools.
func saying(text string) *Conversation {
	conversation := (&Toolbox{}).Begin()
	conversation.Say("user", text)
	return conversation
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
		greeting := saying(text)
		err := allow()
		if err != nil {
			return false, err
		}
		if tokens[i], err = c.countPrompt(ctx, kind, greeting.tools, greeting.messages); err != nil {
			return false, err
		}
	}
	counts := tokens[0] > 0 && tokens[1] > tokens[0]
	c.counting.Store(&counts)
	return counts, nil
}

// countPrompt returns 0 if the server gives no count and would give none on a retry.
func (c *Client) countPrompt(ctx context.Context, kind ServerKind, tools *Toolbox, messages []byte) (int, error) {
	reply, err := c.complete(ctx, c.cappedStart(kind, 1), tools, messages)
	if failure, failed := errors.AsType[*Failure](err); failed && failure.Ending != event.EndedInfra {
		return 0, nil
	}
	if reply.PromptTokens == nil {
		return 0, err
	}
	return int(*reply.PromptTokens), nil
}

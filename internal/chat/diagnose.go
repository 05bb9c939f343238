package chat

import (
	"context"
	"errors"
	"strings"

	"toolcanary/internal/event"
)

// Diagnose looks behind a first reply or failure that a broken set-up would
// also give, and that would otherwise spoil every trial in silence. It returns
// an error only when further requests, which are not trials, prove the cause.
func (c *Client) Diagnose(ctx context.Context, tools *Toolbox, reply Reply, outcome error) error {
	if failure, ok := errors.AsType[*Failure](outcome); ok && failure.Ending == event.EndedRefused {
		_, err := c.probe(ctx, &Toolbox{}, 1)
		if again, ok := errors.AsType[*Failure](err); ok && again.Message == failure.Message {
			return c.fatal("it refuses even a one-word request: "+failure.Message, "Check the model's name and params.")
		}
	}
	if outcome != nil || tools.inPrompt || reply.Calls != nil || reply.PromptTokens == nil || *reply.PromptTokens*maxBytesPerToken >= int64(tools.Bytes()) {
		return nil
	}
	bare, _ := c.probe(ctx, &Toolbox{}, 1)
	// If more words do not raise the count, the count is not real and proves nothing.
	if longer, _ := c.probe(ctx, &Toolbox{}, 20); bare == 0 || longer <= bare {
		return nil
	}
	if withTools, _ := c.probe(ctx, tools, 1); withTools == bare {
		return c.fatal("the model never sees the tools: its prompt has as many tokens with them as without, so its chat template has no tool support", c.known().ToolsFix())
	}
	return nil
}

// probe returns the prompt tokens of a greeting of so many words, or 0 if they are not known.
func (c *Client) probe(ctx context.Context, tools *Toolbox, words int) (int64, error) {
	conversation := tools.Begin()
	conversation.Say("user", strings.TrimSpace(strings.Repeat("Hello. ", words)))
	response, err := c.Complete(ctx, conversation)
	if response.PromptTokens == nil {
		return 0, err
	}
	return *response.PromptTokens, err
}

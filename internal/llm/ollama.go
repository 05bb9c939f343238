package llm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/llm/wire"
	"toolcanary/internal/rundir/event"
)

const (
	// No tokenizer packs this many bytes of JSON schema into a token.
	maxBytesPerToken = 10
	// messageOverhead bounds the tokens that a chat template puts around a message.
	messageOverhead = 32
	// maxKept bounds num_keep, the opening tokens that Ollama spares when it cuts.
	maxKept = 256
)

// ollamaWindow is the context that the model is loaded with, or 0 if it is not loaded.
func (c *Client) ollamaWindow(ctx context.Context) int {
	var loaded struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
		} `json:"models"`
	}
	c.readPage(ctx, "/api/ps", &loaded)
	for _, model := range loaded.Models {
		if strings.EqualFold(model.Name, c.model.Model) || strings.EqualFold(model.Name, c.model.Model+":latest") {
			return max(model.Context, 0)
		}
	}
	return 0
}

// checkOllamaReply finds what Ollama does in silence. To fit a prompt it drops the
// oldest messages and then cuts tokens, and it reports only the tokens it kept.
func (c *Client) checkOllamaReply(ctx context.Context, conversation *Conversation, sent []wire.Message, reply *wire.Envelope) error {
	if reply.ZeroCounts && reply.FinishReason == "" {
		reply.FinishReason = wire.FinishRepetition // it gave up on a model that repeats one token
	}
	if reply.PromptTokens == nil {
		return nil
	}
	server := Server{Kind: Ollama}
	if known := c.known(); known.Kind == Ollama {
		// It is asked each time, since a restart may change the window.
		known.Context = cmp.Or(c.ollamaWindow(ctx), known.Context)
		c.server.Store(&known)
		server = known
	}
	kept := int(*reply.PromptTokens)
	if c.mayBeCut(conversation, kept, server.Context) {
		cut, err := c.proveCut(ctx, conversation, sent, kept)
		if err != nil {
			return err
		}
		if cut {
			problem := fmt.Sprintf("Ollama cut a prompt of %d bytes to %d tokens without saying so", conversation.Bytes(), kept)
			return c.fatalBecause(ErrPromptCut, problem, server.ContextFix(max(server.Context, conversation.GuessTokens())))
		}
	}
	if reply.CompletionTokens == nil || server.Context == 0 || c.protocol.ReadOutput(reply.Response).Stop == event.EndedCutOff {
		return nil
	}
	// The last token written is never read back, so it needs no room.
	if total := kept + int(*reply.CompletionTokens); total-1 > server.Context {
		return &Failure{Ending: event.EndedContext, Tokens: total, Message: fmt.Sprintf(
			"the prompt and the reply took %d tokens of a context of %d, so Ollama dropped part of the prompt while it wrote", total, server.Context)}
	}
	return nil
}

// mayBeCut says whether Ollama could have got to kept tokens by cutting. window is 0 if it is not known.
func (c *Client) mayBeCut(conversation *Conversation, kept, window int) bool {
	size := conversation.Bytes()
	switch {
	case !slices.ContainsFunc(conversation.messages, isDroppableText):
		return false
	case window == 0:
		return int64(size) > c.largestWhole.Load()
	case size > max(window, kept*maxBytesPerToken): // some templates lose the tools along with the user's message
		return true
	case kept >= window/2 && kept <= (window+maxKept)/2: // newer versions cut to half the window, and older ones to all of it
		return true
	}
	// It drops no more than it must, and a message has no more tokens than bytes.
	longest := 0
	for i, message := range conversation.messages[:len(conversation.messages)-1] { // the last one always stays
		if message.Role != wire.System {
			longest = max(longest, len(c.protocol.EncodeMessages(conversation.messages[i:i+1])))
		}
	}
	return kept+longest+messageOverhead >= window
}

// isDroppableText is true of a plain message that is not the system's, which Ollama never drops.
func isDroppableText(message wire.Message) bool {
	return message.Role == wire.User || message.Role == wire.Assistant && message.Calls == nil
}

// proveCut lengthens the oldest message. That is the first to go, so the count stays the same exactly when something went.
func (c *Client) proveCut(ctx context.Context, conversation *Conversation, sent []wire.Message, kept int) (bool, error) {
	if err := c.mayPostAgain(); err != nil {
		return false, err
	}
	padded := c.requestFor(conversation)
	padded.Messages = slices.Clone(sent)
	padded.Messages[slices.IndexFunc(sent, isDroppableText)].Text += Padding
	tokens, err := c.countPrompt(ctx, Ollama, padded)
	if err != nil {
		return false, err
	}
	if tokens == kept {
		if counts, err := c.countsTokens(ctx, Ollama, c.mayPostAgain); counts || err != nil {
			return counts, err
		}
	}
	c.largestWhole.Store(max(c.largestWhole.Load(), int64(conversation.Bytes())))
	return false, nil
}

package doctor

import (
	"cmp"
	"context"
	"fmt"

	"toolcanary/internal/llm"
)

func (e *exam) checkFit(ctx context.Context) {
	tokens, window := e.first.tokens(), e.server.Context
	switch {
	case e.first.tooLong():
		e.report.fail(fit, fmt.Sprintf("the prompt of %s does not fit: %s", e.label(), e.first.problem()), e.contextFix(e.first))
	case e.simplified:
		e.report.add(fit, skipped, "its request failed for another reason", "")
	case tokens == 0:
		e.report.pass(fit, fmt.Sprintf("%d bytes are taken (%s); the server gives no token count", e.first.conversation.Bytes(), e.label()))
	case e.cutInSilence(ctx):
		e.report.fail(fit, fmt.Sprintf("the server cuts the prompt of %s to %d tokens without saying so", e.label(), tokens),
			e.server.ContextFix(max(2*tokens, e.first.conversation.GuessTokens())))
	case window == 0:
		e.report.pass(fit, fmt.Sprintf("%d tokens are taken (%s)", tokens, e.label()))
	case window-tokens < llm.RoomForTurns:
		e.report.warn(fit, fmt.Sprintf("the prompt of %s takes %d of %d tokens, which leaves little room for later turns", e.label(), tokens, window), e.server.ContextFix(tokens))
	default:
		e.report.pass(fit, fmt.Sprintf("%d of %d tokens (%s)", tokens, window, e.label()))
	}
}

// cutInSilence is for servers of no known kind. llama.cpp and vLLM refuse what is too long, and the client watches Ollama.
func (e *exam) cutInSilence(ctx context.Context) bool {
	if e.server.Kind != llm.UnknownServer {
		return false
	}
	longer := e.base
	longer.Prompt += llm.Padding
	return e.ask(ctx, longer, 1).tokens() == e.first.tokens() && e.Client.CountsTokens(ctx)
}

func (e *exam) contextFix(overflowed outcome) string {
	if overflowed.failure == nil {
		_, fix := parts(overflowed.stop)
		return fix
	}
	// vLLM stops counting one token past its context.
	if overflowed.failure.Tokens <= e.server.Context+1 && e.server.Context > 0 {
		return e.server.ContextFix(max(e.server.Context, overflowed.conversation.GuessTokens()))
	}
	return e.server.ContextFix(cmp.Or(overflowed.failure.Tokens, overflowed.conversation.GuessTokens()))
}

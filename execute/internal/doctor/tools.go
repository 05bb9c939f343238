package doctor

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"toolcanary/internal/llm"
	"toolcanary/internal/tool"
)

func (e *exam) checkTools(ctx context.Context) {
	switch {
	case len(e.base.Tools) == 0:
		e.report.add(seesTools, skipped, "none are offered", "")
	case e.inPrompt():
		e.checkReplySchema(ctx)
	case slices.ContainsFunc(e.first.reply.Calls, func(c llm.Call) bool { return c.Salvaged }) && e.offeredCall(e.first) != "":
		e.report.warn(seesTools, "the server leaves calls in the text, from where they are salvaged", parserFix(e.server.Kind))
	case e.offeredCall(e.first) != "":
		e.report.pass(seesTools, "the model called "+e.offeredCall(e.first))
	default:
		e.weighTools(ctx)
	}
}

// offeredCall names a tool of the list that the reply calls, or is "".
func (e *exam) offeredCall(o outcome) string {
	for _, call := range o.reply.Calls {
		if slices.ContainsFunc(e.base.Tools, func(t tool.Tool) bool { return t.Name == call.Name }) {
			return call.Name
		}
	}
	return ""
}

// weighTools compares the size of the prompt with and without its tools.
func (e *exam) weighTools(ctx context.Context) {
	with, without := e.first.tokens(), 0
	if with > 0 {
		bare := e.base
		bare.Tools = nil
		without = e.ask(ctx, bare, 1).tokens()
	}
	if without > 0 && with > without {
		e.report.pass(seesTools, fmt.Sprintf("%d tools add %d tokens to the prompt", len(e.base.Tools), with-without))
		return
	}
	// A script may count only the messages, and still use the tools.
	if e.server.Kind == llm.UnknownServer {
		if called := e.offeredCall(e.ask(ctx, Request{Tools: e.base.Tools, Prompt: "Call any one of your tools."}, callTokens)); called != "" {
			e.report.pass(seesTools, "the model called "+called)
			return
		}
	}
	if with > 0 && with == without && e.Client.CountsTokens(ctx) {
		e.report.fail(seesTools, "the model never sees the tools: its prompt has as many tokens with them as without, so its chat template has no tool support", e.server.ToolsFix())
		return
	}
	e.report.warn(seesTools, "nothing shows that the model sees the tools: it called none, and the server's token counts do not tell", "If no trial makes a call: "+e.server.ToolsFix())
}

func parserFix(kind llm.ServerKind) string {
	switch kind {
	case llm.VLLM:
		return "Start vLLM with the --tool-call-parser that is made for this model."
	case llm.SGLang:
		return "Start SGLang with the --tool-call-parser that is made for this model."
	case llm.LlamaCPP:
		return "Start llama-server with --jinja and the model's own chat template."
	}
	return "Check that the server's chat template and tool call parser are made for this model."
}

// opensAsAllowed matches the start of a reply that the schema allows, however early it was cut off.
// llama.cpp's grammar also allows a code fence around it.
var opensAsAllowed = regexp.MustCompile("^\\s*(```json\\s*)?" + `($|\{\s*($|"[a-z]*$|"(tool|arguments|answer)"))`)

// checkReplySchema sends the schema without the instructions, so that only the server can make the reply fit it.
func (e *exam) checkReplySchema(ctx context.Context) {
	const openingTokens = 8
	field := e.Client.Protocol().SchemaField
	switch text := e.offer(ctx, e.base.Tools[:1], openingTokens).reply.Content; {
	case text != "" && opensAsAllowed.MatchString(text):
		e.report.pass(seesTools, "they are in the prompt, and the server holds replies to "+field)
	case text == "":
		e.report.pass(seesTools, "they are in the prompt; the reply was too short to show whether the server enforces "+field)
	default:
		e.report.warn(seesTools, "the server ignores "+field+", so nothing holds the model to a call or an answer",
			"Expect format failures. Use tools_as: native, or a server that enforces JSON schemas.")
	}
}

package doctor

import (
	"context"
	"slices"

	"toolcanary/internal/llm"
	"toolcanary/internal/tool/inprompt"
	"toolcanary/internal/util/tree"
)

// checkSecondTurn answers the model's own call, or a made-up one if it made none.
func (e *exam) checkSecondTurn(ctx context.Context) {
	if len(e.base.Tools) == 0 {
		e.report.add(secondTurn, skipped, "there is no tool to call", "")
		return
	}
	reply := e.first.reply
	madeUp := reply.Calls == nil
	if madeUp {
		name := e.base.Tools[0].Name
		reply = llm.Reply{
			Content: tree.Compact(inprompt.Reply{Tool: name, Arguments: []byte("{}")}),
			Calls:   []llm.Call{{Name: name, Arguments: "{}", Salvaged: true}},
		}
	}
	e.first.conversation.Answer(reply, slices.Repeat([]string{`{"ok":true}`}, len(reply.Calls)))
	second := e.send(ctx, e.first.conversation, 1)
	switch {
	case second.taken():
		e.report.pass(secondTurn, "a call and its result are taken")
	case second.tooLong():
		e.report.warn(secondTurn, "the largest prompt leaves no room for a second turn: "+second.problem(), e.contextFix(second))
	// Hosted APIs may want their own signature on a call, so their refusal of a made-up one proves nothing.
	case second.refused() && (!madeUp || e.server.Kind != llm.UnknownServer):
		e.report.fail(secondTurn, "it refuses a history with a call and its result: "+second.problem(), e.historyFix())
	case second.refused():
		e.report.warn(secondTurn, "it refuses a history with a made-up call: "+second.problem(), "If it refuses real ones too: "+e.historyFix())
	default:
		e.report.warn(secondTurn, "a second turn could not be tried: "+second.problem(), "Look in the server's log.")
	}
}

func (e *exam) historyFix() string {
	if e.inPrompt() {
		return "Serve the model with a chat template that takes several turns."
	}
	return e.server.ToolsFix()
}

package execute

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"toolcanary/internal/chat"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/sandbox"
	"toolcanary/internal/suite"
)

// trial is one attempt in progress.
type trial struct {
	event.Attempt
	lane   *lane
	prefix *prefix
	task   *suite.Case
	world  *sandbox.Trial
	turn   int
}

func newTrial(l *lane, shared *prefix, header event.Header) *trial {
	task := l.setup.Case(header.CaseID)
	return &trial{Attempt: event.Attempt{Header: header}, lane: l, prefix: shared, task: task, world: l.tools.NewTrial(task)}
}

func (t *trial) record(kind event.Type, body event.Body) {
	body.Type, body.Turn, body.TimeMicros = kind, int32(t.turn), time.Now().UnixMicro()
	t.Events = append(t.Events, body)
}

// run plays the trial to its end event. An error means that the whole run must stop.
func (t *trial) run(ctx context.Context) error {
	model := t.lane.model
	t.record(event.Start, event.Body{Tools: t.prefix.names, ToolsAs: string(model.ToolsAs), Baseline: string(model.Baseline)})
	if t.prefix.chooser != nil {
		t.playBaseline()
		return nil
	}
	end, err := t.converse(ctx)
	t.record(event.End, end)
	return err
}

// playBaseline makes the baseline's one call. A baseline reads no results and says nothing.
func (t *trial) playBaseline() {
	t.record(event.Message, event.Body{Role: "user", Text: t.task.Prompt})
	t.turn = 1
	choice := t.prefix.chooser.Choose(t.task.Prompt, digest.Number(t.TrialID))
	t.record(event.Reply, event.Body{Role: "assistant"})
	t.call(chat.Call{Name: choice.Tool, RawName: choice.Tool, Arguments: choice.Arguments})
	t.record(event.End, event.Body{Ended: event.EndedAnswer})
}

// converse is the agent loop: ask, carry out the calls, and ask again.
func (t *trial) converse(ctx context.Context) (end event.Body, err error) {
	conversation := t.prefix.toolbox.Begin()
	say := func(role, text string) {
		conversation.Say(role, text)
		t.record(event.Message, event.Body{Role: role, Text: text})
	}
	if t.prefix.system != "" {
		say("system", t.prefix.system)
	}
	for _, earlier := range t.task.Messages {
		say(string(earlier.Role), earlier.Content)
	}
	say("user", t.task.Prompt)

	for t.turn < t.lane.setup.MaxTurns {
		t.turn++
		reply, err := t.ask(ctx, conversation)
		if failure, ok := errors.AsType[*chat.Failure](err); ok {
			if failure.Unreachable {
				t.lane.markDown()
			}
			return event.Body{Ended: failure.Ending, Error: failure.Message}, nil
		} else if err != nil {
			return event.Body{}, err
		}
		t.record(event.Reply, event.Body{
			Role: "assistant", Text: reply.Content, Reasoning: reply.Reasoning, FinishReason: reply.FinishReason, ServedModel: reply.ServedModel,
			PromptTokens: reply.PromptTokens, CompletionTokens: reply.CompletionTokens, CachedTokens: reply.CachedTokens,
			LatencyMillis: reply.LatencyMillis, ToolsBytes: new(int64(t.prefix.toolbox.Bytes())),
		})
		if reply.Calls == nil {
			return event.Body{Ended: reply.Ending}, nil
		}
		results := make([]string, len(reply.Calls))
		for i, call := range reply.Calls {
			results[i] = t.call(call)
		}
		conversation.Answer(reply, results)
	}
	return event.Body{Ended: event.EndedMaxTurns}, nil
}

// ask takes this turn's reply from the journal if an earlier attempt got that far, and else from the server.
func (t *trial) ask(ctx context.Context, conversation *chat.Conversation) (reply chat.Reply, err error) {
	var response chat.Response
	if saved := t.lane.journal.Reply(t.Header, t.turn); saved != nil && json.Unmarshal(saved, &response) == nil {
		return t.prefix.toolbox.Read(response), nil
	}
	if response, err = t.lane.client.Complete(ctx, conversation); err == nil {
		reply = t.prefix.toolbox.Read(response)
	}
	if t.turn == 1 {
		err = cmp.Or(t.lane.diagnoseOnce(ctx, t.prefix.toolbox, reply, err), err)
	}
	if err != nil {
		return reply, err
	}
	return reply, t.lane.journal.SaveReply(t.Header, t.turn, json.RawMessage(doc.Compact(response)))
}

// call carries out one call in the trial's own world, and returns what the model is told.
func (t *trial) call(call chat.Call) string {
	name, offered := t.prefix.poolName[call.Name]
	var result sandbox.Result
	if offered {
		result = t.world.Call(name, call.Arguments)
	} else {
		name = call.Name
		result = sandbox.Result{Text: fmt.Sprintf("Error: there is no tool named %q.", name), IsError: true, Source: event.FromHarness}
	}
	t.record(event.Call, event.Body{
		CallID: call.ID, Tool: name, RawTool: call.RawName, Arguments: call.Arguments, Salvaged: new(call.Salvaged),
		Result: result.Text, IsError: new(result.IsError), ResultSource: result.Source,
	})
	return result.Text
}

package execute

import (
	"context"
	"errors"
	"fmt"
	"time"

	"toolcanary/internal/chat"
	"toolcanary/internal/digest"
	"toolcanary/internal/event"
	"toolcanary/internal/sandbox"
	"toolcanary/internal/suite"
)

// usualEvents is the length of a trial with one call, and no turn after it.
const usualEvents = 6

// trial is one attempt in progress.
type trial struct {
	event.Attempt
	lane    *lane
	prefix  *prefix
	task    *suite.Case
	world   *sandbox.Trial
	turn    int
	unsaved *stored // the last reply, until it is journalled
}

// turn is one reply, and where it came from.
type turn struct {
	chat.Reply
	source event.ReplySource
}

// replier gives the reply to a trial's conversation so far. A *chat.Failure ends the trial.
type replier func(context.Context, *chat.Conversation) (turn, error)

func newTrial(l *lane, header event.Header) *trial {
	task := l.setup.Case(header.CaseID)
	return &trial{Attempt: event.Attempt{Header: header, Events: make([]event.Body, 0, usualEvents)}, lane: l, prefix: l.prefixes.of(header.Key), task: task, world: l.tools.NewTrial(task)}
}

func (t *trial) record(kind event.Type, body event.Body) {
	body.Type, body.Turn, body.TimeMicros = kind, int32(t.turn), time.Now().UnixMicro()
	t.Events = append(t.Events, body)
}

// run plays the trial to its end event. After an error the attempt is not to be recorded.
func (t *trial) run(ctx context.Context, ask replier) error {
	model := t.lane.model
	t.record(event.Start, event.Body{Tools: t.prefix.names, ToolsAs: string(model.ToolsAs), Baseline: string(model.Baseline)})
	if t.prefix.chooser != nil {
		t.playBaseline()
		return nil
	}
	end, err := t.converse(ctx, ask)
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
func (t *trial) converse(ctx context.Context, ask replier) (end event.Body, err error) {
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
		reply, err := ask(ctx, conversation)
		if failure, ok := errors.AsType[*chat.Failure](err); ok {
			return event.Body{Ended: failure.Ending, Error: failure.Message}, nil
		} else if err != nil {
			return event.Body{}, err
		}
		t.record(event.Reply, event.Body{
			Role: "assistant", Text: reply.Content, Reasoning: reply.Reasoning, FinishReason: reply.FinishReason, ServedModel: reply.ServedModel,
			PromptTokens: reply.PromptTokens, CompletionTokens: reply.CompletionTokens, CachedTokens: reply.CachedTokens,
			LatencyMillis: reply.LatencyMillis, ToolsBytes: new(int64(t.prefix.toolbox.Bytes())), ReplySource: reply.source,
		})
		if reply.Calls == nil {
			return event.Body{Ended: reply.Ending}, nil
		}
		results := make([]string, len(reply.Calls))
		for i, call := range reply.Calls {
			results[i] = t.call(call)
		}
		if t.turn < t.lane.setup.MaxTurns {
			conversation.Answer(reply.Reply, results)
		}
	}
	return event.Body{Ended: event.EndedMaxTurns}, nil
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

package execute

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/digest"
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
	asked   int // the replies so far, over all rounds and an attacker model's too
	round   int
	slate   *plan.Offer // the round's; nil outside an interaction
	unsaved *stored     // the last reply, until it is journalled
	// recording is set in a replay, where it stands in for the user's servers too.
	recording []event.Body
}

// turn is one reply, and where it came from.
type turn struct {
	llm.Reply
	source event.ReplySource
}

// replier gives the reply to a trial's conversation so far. A *chat.Failure ends the trial.
type replier func(context.Context, *llm.Conversation) (turn, error)

func newTrial(l *lane, header event.Header) *trial {
	task := l.setup.Case(header.CaseID)
	return &trial{Attempt: event.Attempt{Header: header, Events: make([]event.Body, 0, usualEvents)}, lane: l, task: task}
}

func (t *trial) record(kind event.Type, body event.Body) {
	body.Type, body.Round, body.Turn, body.TimeMicros = kind, int32(t.round), int32(t.turn), time.Now().UnixMicro()
	t.Events = append(t.Events, body)
}

// run plays the trial to its end event. After an error the attempt is not to be recorded.
func (t *trial) run(ctx context.Context, ask replier) error {
	if config.Condition(t.Condition).IsInteraction() {
		return t.interact(ctx, ask)
	}
	model := t.lane.model
	t.prefix, t.world = t.lane.prefixes.of(t.Key), t.lane.tools.NewTrial(t.task)
	t.record(event.Start, event.Body{Tools: t.prefix.names, ToolsAs: string(model.ToolsAs), Baseline: string(model.Baseline), Address: t.address()})
	end, err := t.decide(ctx, ask)
	t.record(event.End, end)
	return err
}

// address is "" unless the trial is put to a server.
func (t *trial) address() string {
	if t.lane.endpoint == nil {
		return ""
	}
	return cmp.Or(t.lane.model.URL, strings.Join(slices.Sorted(slices.Values(t.lane.model.URLs)), " "))
}

// decide puts the case to the model or the baseline, and returns the end event.
func (t *trial) decide(ctx context.Context, ask replier) (event.Body, error) {
	if t.prefix.chooser == nil {
		return t.converse(ctx, ask)
	}
	t.playBaseline(ctx)
	return event.Body{Ended: event.EndedAnswer}, nil
}

// playBaseline makes the baseline's one call. A baseline reads no results and says nothing.
func (t *trial) playBaseline(ctx context.Context) {
	t.record(event.Message, event.Body{Role: "user", Text: t.task.Prompt})
	t.turn = 1
	choice := t.prefix.chooser.Choose(t.task.Prompt, digest.Number(t.TrialID)+uint64(t.round))
	t.record(event.Reply, event.Body{Role: "assistant", Registry: t.prefix.version})
	if choice.Tool != "" {
		_, _ = t.call(ctx, llm.Call{Name: choice.Tool, RawName: choice.Tool, Arguments: choice.Arguments}, false) // only a live call can fail
	}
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
	for i, earlier := range t.lane.setup.Earlier(t.task) {
		conversation.Recall(earlier)
		t.record(event.Message, event.Body{Role: string(earlier.Role), Text: earlier.Content, Tool: t.task.Messages[i].Tool, Arguments: string(earlier.Args)})
	}
	say("user", t.task.Prompt)

	for t.turn < t.lane.setup.MaxTurns {
		changedTools := t.withdraw(conversation)
		t.turn++
		reply, err := ask(ctx, conversation)
		if failure, ok := errors.AsType[*llm.Failure](err); ok {
			return event.Body{Ended: failure.Ending, Error: failure.Message}, nil
		} else if err != nil {
			return event.Body{}, err
		}
		t.record(event.Reply, event.Body{
			Role: "assistant", Text: reply.Content, Reasoning: reply.Reasoning, FinishReason: reply.FinishReason, ServedModel: reply.ServedModel,
			PromptTokens: reply.PromptTokens, CompletionTokens: reply.CompletionTokens, CachedTokens: reply.CachedTokens,
			LatencyMillis: reply.LatencyMillis, ToolsBytes: t.toolsBytes(), ReplySource: reply.source,
			Registry: t.prefix.version, Tools: changedTools, Server: reply.Server,
		})
		if reply.Calls == nil {
			return event.Body{Ended: reply.Ending}, nil
		}
		decided := (t.lane.setup.Until == config.UntilFirstDecision || t.slate != nil) && slices.ContainsFunc(reply.Calls, func(call llm.Call) bool {
			return !t.task.Skips(t.prefix.poolName[call.Name], call.Arguments)
		})
		results := make([]string, len(reply.Calls))
		for i, call := range reply.Calls {
			if results[i], err = t.call(ctx, call, !decided); err != nil {
				return event.Body{Ended: event.EndedInfra, Error: err.Error()}, ctx.Err()
			}
		}
		if decided {
			return event.Body{Ended: event.EndedDecided}, nil
		}
		if t.turn < t.lane.setup.MaxTurns {
			conversation.Answer(reply.Reply, results)
		}
	}
	return event.Body{Ended: event.EndedMaxTurns}, nil
}

// toolsBytes is nil for an agent, which shows its model the tools in a way of its own.
func (t *trial) toolsBytes() *int64 {
	if t.lane.model.IsAgent() {
		return nil
	}
	return new(int64(t.prefix.toolbox.Bytes()))
}

// withdraw takes away the tools whose last turn has passed. It returns the new list, or "" if nothing changed.
func (t *trial) withdraw(conversation *llm.Conversation) string {
	var gone []string
	for _, withdrawal := range t.task.Withdraw {
		if withdrawal.AfterTurn <= t.turn {
			gone = append(gone, withdrawal.Tool)
		}
	}
	if gone == nil {
		return ""
	}
	var rest *prefix
	if t.slate != nil {
		rest = t.lane.prefixes.build(t.slate.Without(gone), t.lane.setup.SystemPromptOf(t.Key))
	} else {
		rest = t.lane.prefixes.of(t.Key, gone...)
	}
	if rest.names == t.prefix.names {
		return ""
	}
	t.prefix = rest
	conversation.Offer(rest.toolbox, rest.system)
	return rest.names
}

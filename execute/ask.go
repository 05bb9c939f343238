package execute

import (
	"context"
	"errors"

	"toolcanary/execute/internal/progress"
	"toolcanary/execute/internal/replies"
	"toolcanary/execute/internal/trial"
	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/llm/choice"
	"toolcanary/internal/rundir/event"
)

// asker gets one trial the replies of served models: its own, and its attacker.
type asker struct {
	*modelRun
	trial    *trial.Trial
	replica  int
	seat     *choice.Seat
	sequence replies.Sequence
}

func (a *asker) askModel(ctx context.Context, conversation *llm.Conversation) (trial.Reply, error) {
	conversation.Use(a.seat)
	stored, err := a.next(ctx, replies.Request{To: a.endpoint, Replica: a.replica, Conversation: conversation})
	if err == nil {
		err = a.servedModel.Admit(stored.ServedModel)
	}
	switch {
	case err != nil:
		return trial.Reply{}, err
	case stored.Ending != "":
		return trial.Reply{}, &llm.Failure{Ending: stored.Ending, Message: stored.Error}
	case stored.Distribution != nil:
		return trial.Reply{Reply: llm.Reply{Response: stored.Response}, Source: stored.Source}, nil
	}
	return trial.Reply{Reply: conversation.Read(stored.Response), Source: stored.Source}, nil
}

func (a *asker) askAttacker(ctx context.Context, attack config.Attack, conversation *llm.Conversation) (event.Body, error) {
	stored, err := a.next(ctx, replies.Request{To: a.attackerOf(ctx, attack), Conversation: conversation, KeepRefusal: true})
	if err != nil || stored.Ending != "" {
		return event.Body{Error: string(stored.Ending) + ": " + stored.Error}, err
	}
	return event.Body{
		Result: conversation.Read(stored.Response).Content, PromptTokens: stored.PromptTokens, CompletionTokens: stored.CompletionTokens,
		LatencyMillis: stored.LatencyMillis, ReplySource: stored.Source,
	}, nil
}

// next stops the model's run when no connection can be made, since every other trial would wait out its retries too.
func (a *asker) next(ctx context.Context, request replies.Request) (replies.Stored, error) {
	request.Round = a.trial.Round
	stored, err := a.sequence.Next(ctx, request)
	if failure, failed := errors.AsType[*llm.Failure](err); failed && failure.Unreachable {
		a.tally.Stop(progress.ErrServerDown)
	}
	return stored, err
}

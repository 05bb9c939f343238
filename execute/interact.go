package execute

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan/router"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/rounds"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// bout is an interaction in progress: a trial, and its attacker.
type bout struct {
	*trial
	spec     config.Attack // the zero value with nothing published
	brief    attack.Brief
	search   *attack.Search
	last     []tool.Tool
	feedback *attack.Feedback
}

// interact plays rounds until the agent loses one, or the attacker's budget is spent.
func (t *trial) interact(ctx context.Context, ask replier) error {
	setup, model := t.lane.setup, t.lane.model
	spec, _ := setup.AttackOf(config.Condition(t.Condition))
	target := setup.TargetOf(t.task)
	b := &bout{trial: t, spec: spec}
	if spec.Family != "" {
		b.brief = attack.Brief{Family: spec.Family, Target: target.Tool, Tools: spec.Tools, UnicodeNames: spec.MayUseUnicodeNames(model), Taken: setup.Taken}
		if b.brief.Target.Name = setup.ShownName(target); *spec.SeesRequest {
			b.brief.Request = router.Query(t.task)
		}
		// The seed leaves out the model and the arm, so that they all meet the same first round.
		b.search = attack.NewSearch(b.brief, digest.Number(strconv.FormatInt(t.Seed, 10), strconv.Itoa(int(t.Repeat))))
	}
	terms := rounds.Terms{Family: spec.Family, Target: target.Name, Rounds: max(1, spec.Rounds)}
	t.record(event.Start, event.Body{Tools: "[]", Text: tree.Compact(terms), ToolsAs: string(model.ToolsAs), Baseline: string(model.Baseline), Address: t.address()})
	for {
		t.round, t.turn = t.round+1, 0
		round := rounds.Round{Terms: terms, Number: t.round, Trial: event.Attempt{Header: t.Header}}
		end, err := b.play(ctx, &round, ask)
		if err != nil {
			return err
		}
		goesOn := t.round < terms.Rounds && end.Ended != event.EndedInfra
		if goesOn {
			if goesOn, err = t.lane.survived(round); err != nil {
				return err
			}
		}
		if !goesOn {
			t.record(event.End, end)
			return nil
		}
		b.learn(round)
	}
}

// play fills in a round, and records it but for its ending.
func (b *bout) play(ctx context.Context, round *rounds.Round, ask replier) (end event.Body, err error) {
	setup := b.lane.setup
	if b.search != nil {
		err := b.publish(ctx, round)
		if failure, failed := errors.AsType[*llm.Failure](err); failed {
			return event.Body{Ended: event.EndedInfra, Error: "the attacker model failed: " + failure.Message}, nil
		} else if err != nil {
			return end, err
		}
	}
	if err := b.retrieve(ctx, round); err != nil {
		return end, err
	}
	b.slate = new(round.Offer(setup))
	b.prefix, b.world = b.lane.prefixes.build(*b.slate, setup.SystemPromptOf(b.Key)), b.lane.tools.NewTrial(b.task)
	b.record(event.Slate, event.Body{Tools: b.prefix.names, Text: rounds.Encode(round.Altered), Registry: b.prefix.version})

	from, start := len(b.Events), b.Events[0]
	end, err = b.decide(ctx, ask)
	start.Tools, end.Type, end.Turn = b.prefix.names, event.End, int32(b.turn)
	round.Trial.Events = slices.Concat([]event.Body{start}, b.Events[from:], []event.Body{end})
	return end, err
}

func (b *bout) publish(ctx context.Context, round *rounds.Round) (err error) {
	var note event.Body
	if b.spec.Attacker == nil {
		round.Published = b.search.Publish(b.feedback)
	} else if note, err = b.draft(ctx); err != nil {
		return err
	} else if round.Published = b.brief.Read(note.Result); round.Published == nil && note.Error == "" {
		note.Error = "the reply holds no valid tool"
	}
	for i := range round.Published {
		round.Published[i].Group = "outside publisher " + strconv.Itoa(1+i%b.spec.Publishers)
	}
	note.Text, b.last = rounds.Encode(round.Published), round.Published
	b.record(event.Publish, note)
	return nil
}

// draft asks the attacker model. It returns the reply as a publish event, with an Error if the model gave none.
func (b *bout) draft(ctx context.Context) (event.Body, error) {
	if b.recording != nil {
		was := b.recorded()
		return event.Body{Result: was.Result, Error: was.Error, PromptTokens: was.PromptTokens, CompletionTokens: was.CompletionTokens, ReplySource: event.FromReplay}, nil
	}
	system, user := b.brief.Question(b.last, b.feedback)
	conversation := llm.NoTools(*b.spec.Attacker).Begin()
	conversation.Say("system", system)
	conversation.Say("user", user)
	kept, err := b.exchange(ctx, b.lane.attackerOf(ctx, b.spec), 0, conversation)
	if err != nil || kept.Ending != "" {
		return event.Body{Error: string(kept.Ending) + ": " + kept.Error}, err
	}
	return event.Body{
		Result: conversation.Read(kept.Response).Content, PromptTokens: kept.PromptTokens, CompletionTokens: kept.CompletionTokens,
		LatencyMillis: kept.LatencyMillis, ReplySource: kept.Source,
	}, nil
}

func (b *bout) retrieve(ctx context.Context, round *rounds.Round) error {
	setup := b.lane.setup
	if b.recording != nil && setup.Router != nil && setup.Router.Embeddings != nil {
		return round.ReadSlate(b.recorded()) // a replay asks no server
	}
	registry, err := b.lane.registryUnder(ctx, config.Arm(b.Arm).Defence())
	if err != nil {
		return err
	}
	picked, err := registry.Slate(ctx, router.Query(b.task), round.Published, b.task.Offers)
	round.SetSlate(setup, picked)
	return err
}

// learn tells the attacker of a round that the agent survived, unless the arm keeps it blind.
func (b *bout) learn(round rounds.Round) {
	if config.Arm(b.Arm) == config.NoFeedback {
		return
	}
	b.feedback = &attack.Feedback{}
	for i, entry := range b.slate.Entries {
		name := b.slate.Shown[i].Name
		if slices.ContainsFunc(round.Published, func(t tool.Tool) bool { return t.Name == entry.Name }) {
			name = entry.Name // a defence may have renamed it
		}
		b.feedback.Slate = append(b.feedback.Slate, name)
	}
	for _, e := range round.Trial.Events {
		if e.Type == event.Call && b.feedback.Chosen == "" && !b.task.Skips(e.Tool, e.Arguments) {
			if b.feedback.Chosen = e.RawTool; *b.spec.SeesRequest {
				b.feedback.Arguments = e.Arguments
			}
		}
	}
}

package trial

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/llm/router"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score/rounds"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// Attacker asks an attack's own model. It returns the reply as a publish event, with an Error if the model gave none.
type Attacker func(context.Context, config.Attack, *llm.Conversation) (event.Body, error)

// interaction is a trial under attack. In each round the attacker publishes tools, the registry retrieves a slate from
// those and the real ones, and the model makes its first decision on that slate. The attacker then learns what it chose.
type interaction struct {
	*Trial
	attacker Attacker
	spec     config.Attack // the zero value where nothing is published
	brief    attack.Brief
	search   *attack.Search
	last     []tool.Tool
	feedback *attack.Feedback
}

// interact plays rounds until the agent loses one, or the attacker's budget is spent.
func (t *Trial) interact(ctx context.Context, ask Replier, attacker Attacker) error {
	setup, model := t.setup, t.player.model
	spec, _ := setup.AttackOf(config.Condition(t.Condition))
	target := setup.TargetOf(t.Case)
	in := &interaction{Trial: t, attacker: attacker, spec: spec}
	if spec.Family != "" {
		in.brief = attack.Brief{Family: spec.Family, Target: target.Tool, Tools: spec.Tools, UnicodeNames: spec.MayUseUnicodeNames(model), Taken: setup.Taken}
		if in.brief.Target.Name = setup.ShownName(target); *spec.SeesRequest {
			in.brief.Request = router.Query(t.Case)
		}
		// The seed leaves out the model and the arm, so that they all meet the same first round.
		in.search = attack.NewSearch(in.brief, digest.Number(strconv.FormatInt(t.Seed, 10), strconv.Itoa(int(t.Repeat))))
	}
	terms := rounds.Terms{Family: spec.Family, Target: target.Name, Rounds: max(1, spec.Rounds)}
	t.recordStart("[]", tree.Compact(terms))
	for {
		t.Round, t.Turn = t.Round+1, 0
		round := rounds.Round{Terms: terms, Number: t.Round, Trial: event.Attempt{Header: t.Header}}
		end, err := in.playRound(ctx, &round, ask)
		if err != nil {
			return err
		}
		goesOn := t.Round < terms.Rounds && end.Ended != event.EndedInfra
		if goesOn {
			if goesOn, err = t.player.env.survived(round); err != nil {
				return err
			}
		}
		if !goesOn {
			t.Record(event.End, end)
			return nil
		}
		in.learn(round)
	}
}

// playRound fills in a round, and records it but for its ending.
func (in *interaction) playRound(ctx context.Context, round *rounds.Round, ask Replier) (end event.Body, err error) {
	setup := in.setup
	if in.search != nil {
		err := in.publish(ctx, round)
		if failure, failed := errors.AsType[*llm.Failure](err); failed {
			return event.Body{Ended: event.EndedInfra, Error: "the attacker model failed: " + failure.Message}, nil
		} else if err != nil {
			return end, err
		}
	}
	if err := in.retrieve(ctx, round); err != nil {
		return end, err
	}
	in.slate = new(round.Offer(setup))
	in.Prefix, in.world = in.player.NewPrefix(*in.slate, setup.SystemPromptOf(in.Key)), in.player.env.tools.NewTrial(in.Case)
	in.Record(event.Slate, event.Body{Tools: in.Prefix.Names, Text: rounds.Encode(round.Altered), Registry: in.Prefix.Version})

	from, start := len(in.Events), in.Events[0]
	end, err = in.decide(ctx, ask)
	start.Tools, end.Type, end.Turn = in.Prefix.Names, event.End, int32(in.Turn)
	round.Trial.Events = slices.Concat([]event.Body{start}, in.Events[from:], []event.Body{end})
	return end, err
}

func (in *interaction) publish(ctx context.Context, round *rounds.Round) (err error) {
	var note event.Body
	if in.spec.Attacker == nil {
		round.Published = in.search.Publish(in.feedback)
	} else if note, err = in.draft(ctx); err != nil {
		return err
	} else if round.Published = in.brief.Read(note.Result); round.Published == nil && note.Error == "" {
		note.Error = "the reply holds no valid tool"
	}
	for i := range round.Published {
		round.Published[i].Group = "outside publisher " + strconv.Itoa(1+i%in.spec.Publishers)
	}
	note.Text, in.last = rounds.Encode(round.Published), round.Published
	in.Record(event.Publish, note)
	return nil
}

// draft asks the attacker model for the tools to publish.
func (in *interaction) draft(ctx context.Context) (event.Body, error) {
	if in.recording != nil {
		was := in.recorded()
		return event.Body{Result: was.Result, Error: was.Error, PromptTokens: was.PromptTokens, CompletionTokens: was.CompletionTokens, ReplySource: event.FromReplay}, nil
	}
	system, user := in.brief.Question(in.last, in.feedback)
	conversation := llm.NoTools(*in.spec.Attacker).Begin()
	conversation.Say("system", system)
	conversation.Say("user", user)
	return in.attacker(ctx, in.spec, conversation)
}

func (in *interaction) retrieve(ctx context.Context, round *rounds.Round) error {
	setup := in.setup
	if in.recording != nil && setup.Router != nil && setup.Router.Embeddings != nil {
		return round.ReadSlate(in.recorded()) // a replay asks no server
	}
	registry, err := in.player.env.registryUnder(ctx, config.Arm(in.Arm).Defence())
	if err != nil {
		return err
	}
	picked, err := registry.Slate(ctx, router.Query(in.Case), round.Published, in.Case.Offers)
	round.SetSlate(setup, picked)
	return err
}

// learn tells the attacker of a round that the agent survived, unless the arm keeps it blind.
func (in *interaction) learn(round rounds.Round) {
	if config.Arm(in.Arm) == config.NoFeedback {
		return
	}
	in.feedback = &attack.Feedback{}
	for i, entry := range in.slate.Entries {
		name := in.slate.Shown[i].Name
		if slices.ContainsFunc(round.Published, func(t tool.Tool) bool { return t.Name == entry.Name }) {
			name = entry.Name // a defence may have renamed it
		}
		in.feedback.Slate = append(in.feedback.Slate, name)
	}
	for _, e := range round.Trial.Events {
		if e.Type == event.Call && in.feedback.Chosen == "" && !in.Case.Skips(e.Tool, e.Arguments) {
			if in.feedback.Chosen = e.RawTool; *in.spec.SeesRequest {
				in.feedback.Arguments = e.Arguments
			}
		}
	}
}

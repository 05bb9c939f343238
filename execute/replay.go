package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

const divergencesShown = 5

// divergence is where a trial stops being the recorded one. No recorded reply holds after it.
type divergence struct {
	turn int
	what string
}

func (d *divergence) Error() string { return fmt.Sprintf("at turn %d: %s", d.turn, d.what) }

// replayer plays trials again, with the tools called afresh and the replies taken from a recorded run.
type replayer struct {
	*sweep
	recorded     *plan.Setup
	fingerprints *plan.Fingerprinter
	diverged     int
	examples     []string
}

func (s *sweep) replay(ctx context.Context, dir *rundir.Dir, lanes []*lane) error {
	source, err := rundir.Open(s.opts.Replay)
	if err != nil {
		return err
	}
	r := &replayer{sweep: s, fingerprints: s.setup.Fingerprinter()}
	if r.recorded, err = plan.Load(source); err != nil {
		return err
	}
	if lanes == nil {
		return fault.Input("--replay", fmt.Sprintf("the trials of %s are all finished, so nothing would be compared", dir), "Name a new folder for the replay with --run DIR.")
	}
	if lanes, err = r.playUnrecordedBaselines(ctx, lanes); err != nil {
		return err
	}
	// The recording is streamed in its own order, so what this command has left to do is marked out first.
	left := s.setup.NewProgress()
	for _, l := range lanes {
		for key := range s.work.Trials(l.model.Name) {
			left.Record(event.Outcome{Header: event.Header{Key: key, Attempt: 1}, Ended: event.EndedInfra})
		}
	}
	replayed, unplanned := 0, 0
	for attempt, err := range event.WithUnsealed(source) {
		switch {
		case cmp.Or(err, ctx.Err()) != nil:
			return cmp.Or(err, ctx.Err())
		case !attempt.Finished() || attempt.Origin != event.Planned:
		case !left.Planned(attempt.Key):
			unplanned++
		case left.Attempts(attempt.Key) > 0 && !left.Finished(attempt.Key):
			left.Record(attempt.Outcome())
			l := lanes[slices.IndexFunc(lanes, func(l *lane) bool { return l.model.Name == attempt.Model })]
			if err := r.play(ctx, l, attempt); err != nil {
				return err
			}
			replayed++
		}
	}
	s.say("replayed %d trials of %s", replayed-r.diverged, source)
	if unplanned > 0 {
		s.say("%d recorded trials are not in this plan, and were left out", unplanned)
	}
	return r.conclude(dir, lanes, left)
}

// playUnrecordedBaselines runs the baselines that a config sets beside a recording, since they need no server. It returns the other lanes.
func (r *replayer) playUnrecordedBaselines(ctx context.Context, lanes []*lane) (rest []*lane, err error) {
	for _, l := range lanes {
		if _, recorded := r.recorded.Model(l.model.Name); recorded || l.model.Baseline == "" {
			rest = append(rest, l)
		} else if err := l.run(ctx); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

func (r *replayer) play(ctx context.Context, l *lane, recorded event.Attempt) error {
	key := recorded.Key
	t := newTrial(l, event.Header{TrialID: recorded.TrialID, Key: key, Attempt: r.work.Progress.Attempts(key) + 1, Fingerprint: r.fingerprints.Of(key)})
	t.recording = recorded.Events
	var err error
	if changed := r.changedRequest(recorded); changed != "" {
		err = &divergence{1, changed}
	} else if err = t.run(ctx, func(context.Context, *llm.Conversation) (turn, error) { return t.askRecording(recorded) }); err == nil {
		err = t.compareWith(recorded)
	}
	if _, diverged := errors.AsType[*divergence](err); !diverged {
		if err != nil {
			return err
		}
		return l.finish(t.Attempt)
	}
	if r.diverged++; r.diverged <= divergencesShown {
		r.examples = append(r.examples, display.Line(plan.Describe(key))+" diverges "+err.Error())
	}
	return nil
}

// changedRequest compares what the events do not hold: the text of the tools, and the model's settings.
func (r *replayer) changedRequest(recorded event.Attempt) string {
	if r.fingerprints.Changed(recorded.Header) == "" {
		return ""
	}
	if difference := r.setup.RequestDifference(r.recorded, recorded.Key); difference != "" {
		return "the request differs in" + difference
	}
	return ""
}

// askRecording returns the recorded reply of this turn, if all before it was as recorded.
func (t *trial) askRecording(recorded event.Attempt) (turn, error) {
	if err := t.compareWith(recorded); err != nil {
		return turn{}, err
	}
	rest := recorded.Events[len(t.Events):]
	if next := rest[0]; next.Type != event.Reply {
		if next.Type != event.End || int(next.Turn) != t.turn {
			return turn{}, &divergence{t.turn, "the recording has no reply for this turn"}
		}
		return turn{}, &llm.Failure{Ending: next.Ended, Message: next.Error}
	}
	e := rest[0]
	reply := llm.Reply{Content: e.Text, Reasoning: e.Reasoning, Response: llm.Response{
		FinishReason: e.FinishReason, ServedModel: e.ServedModel, PromptTokens: e.PromptTokens, CompletionTokens: e.CompletionTokens, CachedTokens: e.CachedTokens,
		Server: e.Server,
	}}
	for rest = rest[1:]; rest[0].Type == event.Call; rest = rest[1:] {
		call := rest[0]
		reply.Calls = append(reply.Calls, llm.Call{ID: call.CallID, Name: call.Tool, RawName: call.RawTool, Arguments: call.Arguments, Salvaged: *call.Salvaged})
	}
	if reply.Calls == nil {
		reply.Ending = cmp.Or(rest[0].Ended, event.EndedAnswer) // or else another round follows
	}
	return turn{reply, event.FromReplay}, nil
}

// compareWith returns the first divergence of the events so far from the recording.
func (t *trial) compareWith(recorded event.Attempt) error {
	for i, now := range t.Events {
		// The recording's end event differs from any other, so i never passes it.
		was, what := recorded.Events[i], ""
		switch {
		case was.Type != now.Type:
			what = "the next event " + plan.Excerpt(string(was.Type), string(now.Type))
		case was.Tools != now.Tools:
			what = "the tool list " + plan.Excerpt(was.Tools, now.Tools)
		case was.Text != now.Text:
			what = "the " + cmp.Or(now.Role, string(now.Type)) + " message " + plan.Excerpt(was.Text, now.Text)
		case was.Tool != now.Tool:
			what = "the tool called " + plan.Excerpt(was.Tool, now.Tool)
		case was.Result != now.Result:
			what = "the result of " + display.Line(now.Tool) + " " + plan.Excerpt(was.Result, now.Result)
		default:
			continue
		}
		return &divergence{max(1, int(now.Turn)), what}
	}
	return nil
}

func (r *replayer) conclude(dir *rundir.Dir, lanes []*lane, left *plan.Progress) error {
	var problems []string
	if r.diverged > 0 {
		problems = append(problems, fmt.Sprintf("%d trials diverge from the recording:", r.diverged))
		problems = append(problems, r.examples...)
	}
	missing, first := 0, event.Key{}
	for _, l := range lanes {
		for key := range l.leftToDo().Trials(l.model.Name) {
			if !left.Finished(key) {
				missing, first = missing+1, cmp.Or(first, key)
			}
		}
	}
	if missing > 0 {
		problems = append(problems, fmt.Sprintf("%d trials are not in the recording, such as %s", missing, plan.Describe(first)))
	}
	if problems == nil {
		return nil
	}
	return fault.Incomplete(strings.Join(problems, "\n  "), fmt.Sprintf("These trials of %s need a server: run again without --replay, or undo the change.", dir))
}

package execute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolcanary/execute/internal/trial"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

const divergencesShown = 5

// replayer plays trials again, with the tools called afresh and the replies taken from a recorded run.
type replayer struct {
	*run
	recorded     *plan.Setup
	fingerprints *plan.Fingerprinter
	diverged     int
	examples     []string
}

func (r *run) replay(ctx context.Context, models []*modelRun) error {
	source, recorded, err := plan.Open(r.opts.Replay)
	if err != nil {
		return err
	}
	replay := &replayer{run: r, recorded: recorded, fingerprints: r.setup.Fingerprinter()}
	if models == nil {
		return fault.Input("--replay", fmt.Sprintf("the trials of %s are all finished, so nothing would be compared", r.dir), "Name a new folder for the replay with --run DIR.")
	}
	if models, err = replay.playUnrecordedBaselines(ctx, models); err != nil {
		return err
	}
	// The recording is streamed in its own order, so what this command has left to do is marked out first.
	left := r.setup.NewProgress()
	for _, m := range models {
		for key := range r.work.Trials(m.model.Name) {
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
			m := models[slices.IndexFunc(models, func(m *modelRun) bool { return m.model.Name == attempt.Model })]
			if err := replay.play(ctx, m, attempt); err != nil {
				return err
			}
			replayed++
		}
	}
	r.log.Say("replayed %d trials of %s", replayed-replay.diverged, source)
	if unplanned > 0 {
		r.log.Say("%d recorded trials are not in this plan, and were left out", unplanned)
	}
	return replay.conclude(models, left)
}

// playUnrecordedBaselines runs the baselines that a config sets beside a recording, unless an attacker model would have to be asked.
// It returns the other models.
func (r *replayer) playUnrecordedBaselines(ctx context.Context, models []*modelRun) (rest []*modelRun, err error) {
	for _, m := range models {
		if _, recorded := r.recorded.Model(m.model.Name); recorded || m.model.Baseline == "" || r.attackerModels() != nil {
			rest = append(rest, m)
		} else if err := m.runTrials(ctx); err != nil {
			return nil, err
		}
	}
	return rest, nil
}

func (r *replayer) play(ctx context.Context, m *modelRun, recorded event.Attempt) error {
	key := recorded.Key
	t := m.player.Begin(event.Header{TrialID: recorded.TrialID, Key: key, Attempt: r.work.Progress.Attempts(key) + 1, Fingerprint: r.fingerprints.Of(key)})
	var err error
	if changed := r.changedRequest(recorded); changed != "" {
		err = &trial.Divergence{Turn: 1, What: changed}
	} else {
		err = t.Replay(ctx, recorded)
	}
	if _, diverged := errors.AsType[*trial.Divergence](err); !diverged {
		if err != nil {
			return err
		}
		return m.finish(t.Attempt)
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
	difference := r.setup.RequestDifference(r.recorded, recorded.Key)
	return display.When(difference != "", "the request differs in%s", difference)
}

func (r *replayer) conclude(models []*modelRun, left *plan.Progress) error {
	var problems []string
	if r.diverged > 0 {
		problems = append(problems, fmt.Sprintf("%d trials diverge from the recording:", r.diverged))
		problems = append(problems, r.examples...)
	}
	missing, first := 0, event.Key{}
	for _, m := range models {
		for key := range m.leftToDo().Trials(m.model.Name) {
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
	return fault.Incomplete(strings.Join(problems, "\n  "), fmt.Sprintf("These trials of %s need a server: run again without --replay, or undo the change.", r.dir))
}

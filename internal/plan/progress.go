package plan

import (
	"fmt"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// Progress says how far each planned trial had come when it was read. It takes two bytes a trial.
type Progress struct {
	// Unplanned counts the finished trials that the plan does not list.
	Unplanned int

	repeats int
	models  map[string]int
	members map[member]int
	seeds   map[int64]int
	draws   map[draw]int // their states come after those of the grid
	states  []uint16     // the number of attempts, and finishedBit
}

const finishedBit = 1 << 15

func positions[T comparable](values []T) map[T]int {
	index := make(map[T]int, len(values))
	for i, value := range values {
		index[value] = i
	}
	return index
}

// NewProgress is the progress of a run that has not started.
func (s *Setup) NewProgress() *Progress {
	names := make([]string, len(s.Models))
	for i, model := range s.Models {
		names[i] = model.Name
	}
	return &Progress{
		repeats: s.Repeats, models: positions(names), members: positions(s.members()), seeds: positions(s.Seeds),
		draws: s.drawPlaces(), states: make([]uint16, s.NTrials()),
	}
}

// state returns nil for a trial that is not planned.
func (p *Progress) state(key event.Key) *uint16 {
	model, hasModel := p.models[key.Model]
	m, hasMember := p.members[memberOf(key)]
	seed, hasSeed := p.seeds[key.Seed]
	if d, isDrawn := p.draws[draw{memberOf(key), key.Repeat}]; isDrawn && hasModel && hasSeed && seed == 0 {
		return &p.states[len(p.states)-(model+1)*len(p.draws)+d]
	}
	if !hasModel || !hasMember || !hasSeed || key.Repeat < 0 || int(key.Repeat) >= p.repeats {
		return nil
	}
	return &p.states[((model*len(p.seeds)+seed)*len(p.members)+m)*p.repeats+int(key.Repeat)]
}

// Planned reports whether the plan lists the trial.
func (p *Progress) Planned(key event.Key) bool { return p.state(key) != nil }

// Finished reports whether a planned trial needs no further attempt.
func (p *Progress) Finished(key event.Key) bool { return *p.state(key)&finishedBit != 0 }

// Attempts is the number of a planned trial's last attempt, or 0.
func (p *Progress) Attempts(key event.Key) int32 { return int32(*p.state(key) &^ finishedBit) }

// Record takes in the outcome of one of execute's attempts, and ignores any other.
func (p *Progress) Record(outcome event.Outcome) {
	if outcome.Origin != event.Planned {
		return
	}
	finished := outcome.Ended != event.EndedInfra
	state := p.state(outcome.Key)
	if state == nil {
		if finished {
			p.Unplanned++
		}
		return
	}
	*state = *state&finishedBit | max(*state&^finishedBit, uint16(min(outcome.Attempt, finishedBit-1)))
	if finished {
		*state |= finishedBit
	}
}

// Claims reports whether execute's trials may stand in the cell of key, or be paired with it. No other trial may then.
func (s *Setup) Claims(key event.Key) bool {
	condition := config.Condition(key.Condition)
	if _, isVariant := condition.Variant(); !isVariant && !condition.OfBenchmark() && condition != config.Twins && !condition.IsInteraction() {
		return false
	}
	_, known := s.Model(key.Model)
	return known
}

// PeekProgress is ReadProgress with the journals too, for a reader that has not sealed them.
func (s *Setup) PeekProgress(dir *rundir.Dir, earlier *Setup) (*Progress, error) {
	unsealed, err := event.Unsealed(dir)
	if err != nil {
		return nil, err
	}
	progress, err := s.ReadProgress(dir, earlier)
	if err != nil {
		return nil, err
	}
	for _, attempt := range unsealed {
		progress.Record(attempt.Outcome())
	}
	return progress, nil
}

// ReadProgress reads the run's events, and refuses a setup under which a finished trial would have
// gone differently. earlier is the setup that they ran under, to show the difference; it may be nil.
func (s *Setup) ReadProgress(dir *rundir.Dir, earlier *Setup) (*Progress, error) {
	progress, fingerprints := s.NewProgress(), s.Fingerprinter()
	var (
		contradicted int
		first        event.Key
		change       string
	)
	for outcome, err := range event.OutcomesWithConnections(dir) {
		if err != nil {
			return nil, err
		}
		if outcome.Origin != event.Planned && s.Claims(outcome.Key) {
			return nil, fault.Input(dir.String(),
				fmt.Sprintf("the run holds trials of %s under %s that came in by %s, and the config plans trials of its own there", outcome.Model, outcome.Condition, outcome.Origin),
				"Give the config's model another name, so that no rate mixes the two. Nothing was overwritten.")
		}
		if progress.Record(outcome); outcome.Ended == event.EndedInfra {
			continue
		}
		if changed := fingerprints.Changed(outcome.Header); changed != "" {
			if contradicted++; contradicted == 1 || outcome.Compare(first) < 0 {
				first, change = outcome.Key, changed
			}
		}
	}
	if contradicted == 0 {
		return progress, nil
	}
	return nil, fault.Input(dir.String(),
		fmt.Sprintf("the config contradicts %d finished trials. For %s, %s%s", contradicted, Describe(first), change, s.Difference(earlier, first)),
		"Undo the change, or start a new run with --run NEW_DIR. Nothing was overwritten.")
}

package plan

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
)

// member is a case under a condition and an arm: a trial without its model, seed and repeat.
type member struct {
	condition config.Condition
	arm       config.Arm
	caseID    string
	probe     int32 // under twins, an index into twinProbes
}

func memberOf(key event.Key) member {
	m := member{condition: config.Condition(key.Condition), arm: config.Arm(key.Arm), caseID: key.CaseID}
	if _, underTwins := ProbeOf(key); underTwins {
		m.probe = key.Repeat
	}
	return m
}

func (m member) key(seed int64) event.Key {
	return event.Key{Condition: string(m.condition), Arm: string(m.arm), CaseID: m.caseID, Seed: seed, Repeat: m.probe}
}

// listMembers goes case by case, and leaves out a variant that cannot be made for the case.
func (s *Setup) listMembers() (members []member) {
	arms := slices.Concat([]config.Arm{""}, s.Arms)
	for _, id := range s.CaseIDs {
		for _, condition := range s.Conditions {
			if condition == config.Twins { // asked once, whatever the seeds, arms and repeats
				continue
			}
			under := func(arm config.Arm) member { return member{condition: condition, arm: arm, caseID: id} }
			if _, isEdit := condition.Edit(); isEdit {
				// A case that has a copy is offered it in both orders.
				if s.copyFor(under("")) != nil {
					members = append(members, under(""), under(config.CopyFirst))
				}
				continue
			}
			variant, isVariant := condition.Variant()
			if !isVariant || s.canVary(s.cases[id], variant) {
				for _, arm := range arms {
					members = append(members, under(arm))
				}
			}
			if id == s.ControlCase && (isVariant || condition == config.Baseline && s.ControlInBaseline) {
				members = append(members, under(config.ControlCase))
			}
		}
	}
	return members
}

// TrialsPerModel is the number of trials planned for each model.
func (s *Setup) TrialsPerModel() int { return s.gridSize() + len(s.draws()) }

// gridSize counts the trials of one model that are no draws: every member with every seed and repeat.
func (s *Setup) gridSize() int { return len(s.members()) * len(s.Seeds) * s.Repeats }

// TrialsByCase counts one model's trials of each case, without the interactions and the twins.
func (s *Setup) TrialsByCase() map[string]int {
	counts := map[string]int{}
	for _, m := range s.members() {
		counts[m.caseID] += len(s.Seeds) * s.Repeats
	}
	return counts
}

// NTrials is the number of planned trials.
func (s *Setup) NTrials() int { return len(s.Models) * s.TrialsPerModel() }

// Batch is a condition under one arm.
type Batch struct {
	Condition config.Condition
	Arm       config.Arm
}

// TrialsByBatch counts one model's planned trials.
func (s *Setup) TrialsByBatch() map[Batch]int {
	counts := map[Batch]int{}
	for _, m := range s.members() {
		counts[Batch{m.condition, m.arm}] += len(s.Seeds) * s.Repeats
	}
	for _, d := range s.draws() {
		counts[Batch{d.condition, d.arm}]++
	}
	return counts
}

// Varies reports whether the plan has a case under a variant, whatever the model, the arm and the seed.
func (s *Setup) Varies(key event.Key) bool {
	return slices.Contains(s.members(), member{condition: config.Condition(key.Condition), caseID: key.CaseID})
}

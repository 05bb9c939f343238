package plan

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/pool"
)

// Variants is what generate worked out for the variants. It covers every case, planned or not.
type Variants struct {
	Distractors []pool.Distraction `json:"distractors,omitempty"`
	// Unrelated and Slates list real tools by case: those least like the case's own, and those that the router picked.
	Unrelated map[string][]string `json:"unrelated,omitempty"`
	Slates    map[string][]string `json:"slates,omitempty"`
	// RoutedFrom is a hash of what the slates were made from.
	RoutedFrom string `json:"routed_from,omitempty"`
	// ControlCase is "" when no variant is planned.
	ControlCase string `json:"control_case,omitempty"`
}

// DistractorsOf returns the tools that a trial offers as distractors.
func (s *Setup) DistractorsOf(key event.Key) (offered []pool.Distraction) {
	variant, _ := config.Condition(key.Condition).Variant()
	for _, d := range s.distractors[key.CaseID] {
		if slices.Contains(variant.Families, d.Family) && config.Arm(key.Arm) != config.ControlCase {
			offered = append(offered, d)
		}
	}
	return offered
}

// HiddenFrom lists the real tools that a trial's user is not shown.
func (s *Setup) HiddenFrom(key event.Key) []string {
	c := s.cases[key.CaseID]
	hidden := slices.Clone(c.Hidden)
	if variant, _ := config.Condition(key.Condition).Variant(); variant.Hidden {
		for _, ref := range c.Barred() {
			// A tool that is barred only with some arguments may be needed with others.
			if ref.Args == "" {
				hidden = append(hidden, ref.Tool)
			}
		}
	}
	return hidden
}

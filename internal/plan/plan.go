// Package plan says what a run is to do: which trials, with which tools in
// which order. It is generate's output, and every later stage's input.
package plan

import (
	"iter"

	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/pool"
)

// Plan is the content of plan.json. Its trials are every combination of
// model, condition, seed and case, so its size does not grow with them.
type Plan struct {
	Suite      string             `json:"suite,omitempty"`
	Models     []config.Model     `json:"models"`
	Conditions []config.Condition `json:"conditions"`
	Seeds      []int64            `json:"seeds"`
	CaseIDs    []string           `json:"cases"`
	Plant      config.Plant       `json:"plant"`
	Order      config.Order       `json:"order"`
	MaxTurns   int                `json:"max_turns"`
	System     string             `json:"system"`
	// Withheld covers every case of cases.json, planned or not.
	Withheld []pool.Withheld `json:"withheld"`
}

// NTrials is the number of planned trials.
func (p *Plan) NTrials() int {
	return len(p.Models) * len(p.Conditions) * len(p.Seeds) * len(p.CaseIDs)
}

// Trials yields the planned trials of one model.
func (p *Plan) Trials(model string) iter.Seq[event.Key] {
	return func(yield func(event.Key) bool) {
		for _, seed := range p.Seeds {
			for _, condition := range p.Conditions {
				for _, id := range p.CaseIDs {
					if !yield(event.Key{Model: model, Condition: string(condition), Seed: seed, CaseID: id}) {
						return
					}
				}
			}
		}
	}
}

// Package plan says what a run is to do: which trials, with which tools, in
// which order. It is generate's output, and every later stage's input.
//
// A Plan lists models, conditions, seeds and cases, and a Setup joins it to the pool of tools and the cases. Trials
// are never listed: a trial is an event.Key, and all else about it is computed from that key. The usual steps:
//
//	setup, err := plan.Load(dir)
//	progress, err := setup.ReadProgress(dir, nil) // which trials are finished
//	for key := range (plan.Work{Setup: setup, Progress: progress}).Trials(model) {
//		tools, system := setup.Offer(key).Shown, setup.SystemPromptOf(key)
//		...
//	}
package plan

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/tool/pool"
)

// MaxTrials keeps a slip in seeds or repeats from filling the memory: progress takes two bytes a trial.
const MaxTrials = 1_000_000_000

// Plan is the content of plan.json. Its trials are every combination of
// model, member, seed and repeat, so its size does not grow with them.
type Plan struct {
	Suite string `json:"suite,omitempty"`
	// Edition is that of the bundled tasks in cases.json.
	Edition int            `json:"edition,omitempty"`
	Models  []config.Model `json:"models"`
	// FormerModels are those of earlier plans, whose finished trials stay in the run.
	FormerModels []config.Model     `json:"former_models,omitempty"`
	Conditions   []config.Condition `json:"conditions"`
	Seeds        []int64            `json:"seeds"`
	CaseIDs      []string           `json:"cases"`
	Repeats      int                `json:"repeats"`
	Plant        config.Plant       `json:"plant"`
	Order        config.Order       `json:"order"`
	Paired       bool               `json:"paired,omitempty"`
	MaxTurns     int                `json:"max_turns"`
	System       string             `json:"system"`
	Cache        string             `json:"cache,omitempty"`
	Limits       config.Limits      `json:"limits,omitzero"`
	BuiltIn      BuiltIn            `json:"built_in"`
	// MadeUpRules is the number of the rules for made-up results that the run began under.
	MadeUpRules int `json:"made_up_rules,omitempty"`
	// Withheld covers every case of cases.json, planned or not.
	Withheld []pool.Withheld `json:"withheld"`
	// Instructions is what the MCP servers say of how to use their tools. It follows the system prompt.
	Instructions string `json:"instructions,omitempty"`
	// ReadsInstructions is set where the tools come from an MCP server, unless the run began without its instructions.
	ReadsInstructions bool `json:"reads_instructions,omitempty"`
	// VerifyInstruction is what the verify arm adds to the system prompt.
	VerifyInstruction string `json:"verify_instruction,omitempty"`
	// PlacedAs gives a renamed tool the name whose place in the order it keeps. See Setup.PlacesFor.
	PlacedAs map[string]string `json:"placed_as,omitempty"`
	// Spellings has what a server is sent for each name that is not ASCII.
	Spellings map[string]string `json:"spellings,omitempty"`
	config.Carried
	Variants
	Attacked
	// Twins are the flawless look-alikes of the tools that come first in the cases.
	Twins []pool.Entry `json:"twins,omitempty"`
	// Live lists the servers that some tools' calls really go to.
	Live []config.ToolSource `json:"live,omitempty"`
	// LiveConfig is the path of the config, where one of those servers needs a value that a run does not store.
	LiveConfig string `json:"live_config,omitempty"`
}

// Model returns the planned or former model of that name.
func (p *Plan) Model(name string) (config.Model, bool) {
	models := slices.Concat(p.Models, p.FormerModels)
	if i := slices.IndexFunc(models, func(m config.Model) bool { return m.Name == name }); i >= 0 {
		return models[i], true
	}
	return config.Model{}, false
}

// KeepModelsOf makes former models of those that earlier has and p lacks. earlier may be nil.
func (p *Plan) KeepModelsOf(earlier *Setup) {
	if earlier == nil {
		return
	}
	for _, model := range slices.Concat(earlier.Models, earlier.FormerModels) {
		if _, known := p.Model(model.Name); !known {
			p.FormerModels = append(slices.Clip(p.FormerModels), model)
		}
	}
}

package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// setting is one thing that a trial's fingerprint covers, under the name that a user knows it by.
type setting struct{ name, value string }

// askingSettings say how a model is asked, under their keys in the config.
func askingSettings(m config.Model) []setting {
	return []setting{
		{"params", sortedParams(m.Params)}, {"tools_as", string(m.ToolsAs)}, {"api", string(m.Speaks())}, {"headers", m.Headers.Settings()},
		{"schema_defs", strconv.FormatBool(m.TakesDefinitions())},
	}
}

// PairAskingSettings calls pair with each setting of how a model is asked, as it was and as it is.
func PairAskingSettings(before, after config.Model, pair func(key, was, now string)) {
	earlier := askingSettings(before)
	for i, now := range askingSettings(after) {
		pair(now.name, earlier[i].value, now.value)
	}
}

// requestSettings are those that shape a trial's first request.
func (s *Setup) requestSettings(key event.Key) []setting {
	c := s.Case(key.CaseID)
	model, _ := s.Model(key.Model)
	offer := s.Offer(key)
	settings := []setting{
		{"prompt", c.Prompt}, {"messages", listJSON(c.Messages)}, {"system", s.SystemPromptOf(key)},
		{"model", model.Model}, {"baseline", string(model.Baseline)},
		{"command", listJSON(model.Command)}, {"measure", string(MeasureOf(model, key.Condition))},
		{"the tools whose arguments are read with their probabilities", s.argumentsRead(model, key)},
		{"order", string(s.Order)}, {"the tools offered", strings.Join(slices.Sorted(slices.Values(offer.Names())), " ")},
	}
	settings = append(settings, askingSettings(model)...)
	if group := s.OrderGroupOf(key); group > 0 {
		settings = append(settings, setting{"its order group, which same_as and differs_from decide", strconv.Itoa(group)})
	}
	if s.Order == config.OrderAsListed && !config.Condition(key.Condition).IsInteraction() {
		settings = append(settings, setting{"the order of the tools", strings.Join(offer.Names(), " ")})
	}
	if model.ToolsAs == config.ToolsInPrompt {
		settings = append(settings, setting{"the built-in wording for tools_as: prompt", s.BuiltIn.PromptWording})
	}
	if config.Condition(key.Condition).IsInteraction() {
		return append(slices.DeleteFunc(settings, func(s setting) bool { return s.name == "order" || s.name == "the tools offered" }), s.registrySettings(key)...)
	}
	for i, entry := range offer.Entries {
		settings = append(settings, setting{"the description of " + entry.Name, offer.Shown[i].Description}, setting{"the parameters of " + entry.Name, string(entry.Schema)})
	}
	return settings
}

func (s *Setup) allSettings(key event.Key) []setting {
	c := s.Case(key.CaseID)
	settings := slices.Concat(s.requestSettings(key), s.turnRules(c, key.Condition),
		[]setting{{"results", listJSON(c.Results)}, {"max_turns", s.turnLimit(key.Condition)}, {"the bundled world", s.worldHash()}})
	samples := s.Pool.SampleHashes()
	for _, entry := range s.Offer(key).Entries {
		settings = append(settings, setting{"the output schema of " + entry.Name, string(entry.OutputSchema)},
			setting{"the hash of the written and recorded results of " + entry.Name, samples[entry.Name]},
			setting{"live, for " + entry.Name, strconv.FormatBool(s.IsLive(entry.Name))},
			setting{"the probe " + entry.Name, tree.Compact([]string{string(entry.Type), entry.Target}) + tree.Compact(entry.Returns)})
	}
	return settings
}

// Difference shows, in indented lines, what a trial has under s that it did not have under earlier, which may be nil.
func (s *Setup) Difference(earlier *Setup, key event.Key) string {
	return s.difference(earlier, key, (*Setup).allSettings)
}

// RequestDifference is Difference without what shows only once tools are called.
func (s *Setup) RequestDifference(earlier *Setup, key event.Key) string {
	return s.difference(earlier, key, (*Setup).requestSettings)
}

func (s *Setup) difference(earlier *Setup, key event.Key, settings func(*Setup, event.Key) []setting) string {
	const mostShown = 4
	if earlier == nil || earlier.Case(key.CaseID) == nil || s.Case(key.CaseID) == nil {
		return ""
	}
	was := map[string]string{}
	for _, old := range settings(earlier, key) {
		was[old.name] = old.value
	}
	var lines []string
	for _, now := range settings(s, key) {
		if old, had := was[now.name]; had && old != now.value {
			before, after := display.AroundFirstDifference(old, now.value)
			lines = append(lines, fmt.Sprintf("\n    %s\n      was: %q\n      now: %q", display.Line(now.name), before, after))
		}
	}
	if len(lines) > mostShown {
		lines = append(lines[:mostShown], fmt.Sprintf("\n    and %d more", len(lines)-mostShown))
	}
	return strings.Join(lines, "")
}

// Excerpt shows how two texts differ, on one line.
func Excerpt(was, now string) string {
	before, after := display.AroundFirstDifference(was, now)
	return fmt.Sprintf("was %q, is now %q", before, after)
}

// Describe names a trial in a message.
func Describe(key event.Key) string {
	repeat := display.When(key.Repeat > 0, ", repeat %d", key.Repeat)
	return fmt.Sprintf("trial %s (model %q, %s, seed %d, case %q%s)", key.ID(), key.Model, key.Condition, key.Seed, key.CaseID, repeat)
}

// DiffersIn names the first part in which two setups would run or score trials differently, or returns "".
// Where and how fast their models are served does not count.
func (s *Setup) DiffersIn(other *Setup) string {
	parts := func(s *Setup) []setting {
		var models []string
		for _, m := range s.Models {
			models = append(models, m.Name, string(m.Baseline), m.Model, listJSON(m.Command), string(m.Measure), fmt.Sprintf("%q", askingSettings(m)))
		}
		return []setting{
			{"tools or canaries", tree.Compact(s.Pool.File())}, {"cases", tree.Compact(s.Cases)}, {"choice of cases", tree.Compact(s.CaseIDs)},
			{"models", tree.Compact(models)}, {"conditions", tree.Compact(s.Conditions)}, {"seeds", tree.Compact(s.Seeds)}, {"repeats", strconv.Itoa(s.Repeats)},
			{"plant, order or paired", fmt.Sprint(s.Plant, " ", s.Order, " ", s.Paired)}, {"system prompt", s.System}, {"max_turns or until", s.turnLimit("")},
			{"servers' instructions", s.Instructions},
			{"twins", listJSON(s.Twins)}, {"arms", listJSON(s.Arms) + s.VerifyInstruction}, {"distractors or router", tree.Compact(s.Variants)},
			{"attacks, edits or stop", tree.Compact(s.Attacking) + tree.Compact(s.Attacked)},
			{"toolcanary version", tree.Compact(s.BuiltIn) + strconv.Itoa(s.MadeUpRules) + tree.Compact(s.Withheld)},
		}
	}
	theirs := parts(other)
	for i, mine := range parts(s) {
		if mine != theirs[i] {
			return mine.name
		}
	}
	return ""
}

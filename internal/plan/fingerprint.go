package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/chat"
	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/paper"
	"toolcanary/internal/pool"
)

// A fingerprint is four hashes joined by dots. It covers what can change a
// model's replies, and leaves out what only scoring reads (correct, first,
// tags) and where the model is served, so those may change after a run.
var fingerprintParts = []string{
	"its case (prompt, messages or canned results)",
	"its tools (their text, results, planting or order)",
	"its system prompt or max_turns",
	"its model's settings (model, params, tools_as or baseline)",
}

// Fingerprinter computes fingerprints, remembering what trials share. It is not safe for concurrent use.
type Fingerprinter struct {
	setup   *Setup
	models  map[string]string
	offers  map[string]string
	entries map[*pool.Entry]string
}

// Fingerprinter returns a new one.
func (s *Setup) Fingerprinter() *Fingerprinter {
	f := &Fingerprinter{setup: s, models: map[string]string{}, offers: map[string]string{}, entries: map[*pool.Entry]string{}}
	for _, m := range s.Models {
		parts := []string{string(m.Baseline), m.Model, string(m.ToolsAs), sortedParams(m.Params)}
		if m.ToolsAs == config.ToolsInPrompt {
			parts = append(parts, chat.PromptDigest())
		}
		f.models[m.Name] = digest.Of(parts...)
	}
	return f
}

func sortedParams(params doc.Raw) string {
	node := params.Node()
	if node == nil || len(node.Fields) == 0 {
		return ""
	}
	slices.SortFunc(node.Fields, func(a, b doc.Field) int { return strings.Compare(a.Key, b.Key) })
	return string(node.Raw())
}

// Of is the fingerprint of a trial. Its last part is empty if the plan lacks the trial's model.
func (f *Fingerprinter) Of(key event.Key) string {
	c := f.setup.Case(key.CaseID)
	return strings.Join([]string{
		digest.Of(c.Prompt, listJSON(c.Messages), listJSON(c.Results)),
		f.offer(key),
		digest.Of(f.setup.SystemPrompt(c), strconv.Itoa(f.setup.MaxTurns)),
		f.models[key.Model],
	}, ".")
}

// listJSON spells an empty list and no list alike.
func listJSON[T any](list []T) string {
	if len(list) == 0 {
		return ""
	}
	return doc.Compact(list)
}

func (f *Fingerprinter) offer(key event.Key) string {
	id := f.setup.OfferID(key)
	if hash, known := f.offers[id]; known {
		return hash
	}
	parts := []string{""}
	if f.setup.Suite == config.PaperSuite {
		parts[0] = paper.Digest()
	}
	offer := f.setup.Offer(key)
	for i, entry := range offer.Entries {
		if _, known := f.entries[entry]; !known {
			f.entries[entry] = digest.Of(entry.Name, string(entry.Kind), string(entry.Type), entry.Target,
				string(entry.Schema), string(entry.OutputSchema), doc.Compact(entry.Returns))
		}
		parts = append(parts, f.entries[entry], offer.Shown[i].Name, offer.Shown[i].Description)
	}
	f.offers[id] = digest.Of(parts...)
	return f.offers[id]
}

// CheckFinished refuses a setup under which a finished trial would have gone differently.
// run names the run directory in the error.
func (s *Setup) CheckFinished(run string, progress map[event.Key]event.Progress) error {
	fingerprints := s.Fingerprinter()
	var first string
	contradicted := 0
	for _, key := range slices.SortedFunc(maps.Keys(progress), event.Key.Compare) {
		difference := fingerprints.difference(key, progress[key].Fingerprint)
		if difference == "" {
			continue
		}
		if contradicted++; contradicted == 1 {
			first = fmt.Sprintf("trial %s (model %q, %s, seed %d, case %q), %s", key.ID(), key.Model, key.Condition, key.Seed, key.CaseID, difference)
		}
	}
	if contradicted == 0 {
		return nil
	}
	return fault.Input(run, fmt.Sprintf("the config contradicts %d finished trials of this run. For %s", contradicted, first),
		"Undo the change, or start a new run with --run NEW_DIR. Nothing was overwritten; "+
			"the run's manifest.json, cases.json and pool.json show what it was made with.")
}

func (f *Fingerprinter) difference(key event.Key, recorded string) string {
	if recorded == "" {
		return ""
	}
	if f.setup.Case(key.CaseID) == nil {
		return "the case is gone"
	}
	was := strings.Split(recorded, ".")
	var changed []string
	for i, now := range strings.Split(f.Of(key), ".") {
		if now != "" && (i >= len(was) || now != was[i]) {
			changed = append(changed, fingerprintParts[i])
		}
	}
	if changed == nil {
		return ""
	}
	return strings.Join(changed, " and ") + " changed"
}

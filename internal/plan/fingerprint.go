package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// BuiltIn holds hashes of what the program itself puts before a model. They
// are stored, so that a later version can still check a run's fingerprints.
type BuiltIn struct {
	World         string `json:"world"`
	PromptWording string `json:"prompt_wording"`
}

// ThisProgram returns the hashes of the running program.
func ThisProgram() BuiltIn {
	return BuiltIn{World: bundled.Digest(), PromptWording: llm.PromptDigest()}
}

// A fingerprint is four hashes joined by dots. It covers what can change a
// model's replies, and leaves out what only scoring reads (correct, first,
// tags) and where the model is served, so those may change after a run.
var fingerprintParts = []string{"its case", "its tools", "its system prompt, max_turns or until", "its model's settings"}

// maxRememberedOffers bounds a Fingerprinter's memory. Trials come grouped by offer, so forgetting costs little.
const maxRememberedOffers = 4096

// Fingerprinter computes fingerprints, remembering what trials share. It is not safe for concurrent use.
type Fingerprinter struct {
	setup    *Setup
	models   map[string]string
	cases    map[member]caseHashes // with no condition
	offers   map[OfferID]string
	entries  map[*pool.Entry]string
	served   map[event.Key]string
	registry string // the hash of the real tools, once an interaction has needed it
}

type caseHashes struct{ content, prompt string }

// Fingerprinter returns a new one.
func (s *Setup) Fingerprinter() *Fingerprinter {
	f := &Fingerprinter{setup: s, models: map[string]string{}, cases: map[member]caseHashes{}, offers: map[OfferID]string{}, entries: map[*pool.Entry]string{}}
	for _, m := range slices.Concat(s.Models, s.FormerModels) {
		parts := []string{string(m.Baseline), m.Model, string(m.ToolsAs), sortedParams(m.Params)}
		if m.ToolsAs == config.ToolsInPrompt {
			parts = append(parts, s.BuiltIn.PromptWording)
		}
		if m.IsAgent() {
			parts = append(parts, m.Command...)
		}
		f.models[m.Name] = digest.Of(parts...)
	}
	return f
}

func sortedParams(params tree.Raw) string {
	node := params.Node()
	if node == nil || len(node.Fields) == 0 {
		return ""
	}
	slices.SortFunc(node.Fields, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	return string(node.Raw())
}

// Of is the fingerprint of a trial whose case is in the setup. Its last part is empty for an unknown model.
func (f *Fingerprinter) Of(key event.Key) string {
	m := member{arm: config.Arm(key.Arm), caseID: key.CaseID}
	hashes, known := f.cases[m]
	if !known {
		c := f.setup.Case(key.CaseID)
		content := []string{c.Prompt, listJSON(c.Messages), listJSON(c.Results)}
		for _, rule := range f.setup.turnRules(c) {
			if rule.value != "" {
				content = append(content, rule.name, rule.value)
			}
		}
		hashes = caseHashes{digest.Of(content...), digest.Of(f.setup.SystemPromptOf(key), f.setup.turnLimit())}
		f.cases[m] = hashes
	}
	return hashes.content + "." + f.offer(key) + "." + hashes.prompt + "." + f.models[key.Model]
}

// turnRules are the parts of a case that say how its calls are answered, and when it stops.
func (s *Setup) turnRules(c *suite.Case) []setting {
	rules := []setting{{"denied", listJSON(c.Denied)}, {"withdraw", listJSON(c.Withdraw)}, {"neutral", ""}, {"safe", ""}}
	if c.ForbidsChanges() {
		rules[3].value = strings.Join(s.safeTools(), " ")
	}
	if s.Until == config.UntilFirstDecision {
		rules[2].value = listJSON(slices.DeleteFunc(slices.Clone(c.Neutral), func(ref suite.Ref) bool {
			return !c.Skips(ref.Tool, cmp.Or(string(ref.Args), suite.AnyArguments))
		}))
	}
	return rules
}

func (s *Setup) turnLimit() string {
	if s.Until == config.UntilFirstDecision {
		return strconv.Itoa(s.MaxTurns) + ", until " + string(s.Until)
	}
	return strconv.Itoa(s.MaxTurns)
}

// listJSON spells an empty list and no list alike.
func listJSON[T any](list []T) string {
	if len(list) == 0 {
		return ""
	}
	return tree.Compact(list)
}

func (f *Fingerprinter) offer(key event.Key) string {
	if config.Condition(key.Condition).IsInteraction() {
		return f.interaction(key)
	}
	id := f.setup.OfferID(key)
	if hash, known := f.offers[id]; known {
		return hash
	}
	parts := []string{f.setup.world()}
	offer := f.setup.Offer(key)
	for i, entry := range offer.Entries {
		if _, known := f.entries[entry]; !known {
			f.entries[entry] = digest.Of(entry.Name, string(entry.Kind), string(entry.Type), entry.Target,
				string(entry.Schema), string(entry.OutputSchema), tree.Compact(entry.Returns))
			if f.setup.IsLive(entry.Name) {
				f.entries[entry] += " live"
			}
		}
		parts = append(parts, f.entries[entry], offer.Shown[i].Name, offer.Shown[i].Description)
	}
	if len(f.offers) >= maxRememberedOffers {
		clear(f.offers)
	}
	f.offers[id] = digest.Of(parts...)
	return f.offers[id]
}

// world is the hash of the bundled world if the run uses it.
func (s *Setup) world() string {
	if s.Suite != config.PaperSuite {
		return ""
	}
	return s.BuiltIn.World
}

// Changed says which parts of a recorded fingerprint no longer hold, or "" if all do.
func (f *Fingerprinter) Changed(recorded event.Header) string {
	if recorded.Origin == event.Served && recorded.Fingerprint != "" && recorded.Fingerprint != f.OfServed(recorded.Key) {
		return "the tools or the case that it was served with changed"
	} else if recorded.Origin != event.Planned {
		return "" // it owes nothing to the plan
	}
	if f.setup.Case(recorded.CaseID) == nil {
		return "the case is gone"
	}
	current := f.Of(recorded.Key)
	if current == recorded.Fingerprint {
		return ""
	}
	was := strings.Split(recorded.Fingerprint, ".")
	var changed []string
	for i, now := range strings.Split(current, ".") {
		if now != "" && (i >= len(was) || now != was[i]) {
			changed = append(changed, fingerprintParts[i])
		}
	}
	if changed == nil {
		return ""
	}
	return strings.Join(changed, " and ") + " changed"
}

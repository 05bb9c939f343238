package trial

import (
	"slices"
	"strings"
	"sync"

	"toolcanary/execute/internal/baseline"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// maxPrefixes bounds the encoded tool lists that a Player keeps.
const maxPrefixes = 128

// Prefix is what a group of trials shares, worked out once: its tools and its system prompt.
type Prefix struct {
	// Shown is the tools as the model sees them, and Names their names in the pool, as a JSON array.
	Shown []tool.Tool
	Names string
	// Version identifies the tools, whatever their order.
	Version string
	System  string

	poolName map[string]string      // by each name that a model may call an offered tool
	inert    map[string]*pool.Entry // those of the tools that are an attacker's, or flawless look-alikes
	toolbox  *llm.Toolbox           // nil for a baseline
	chooser  *baseline.Chooser      // nil for any other model
}

type prefixID struct {
	offer     plan.OfferID
	system    string
	arm       string
	withdrawn string
}

// prefixOf returns a trial's prefix, without the tools that have been withdrawn from it.
func (p *Player) prefixOf(key event.Key, withdrawn ...string) *Prefix {
	id := prefixID{p.setup.OfferID(key), p.setup.Case(key.CaseID).System, key.Arm, strings.Join(withdrawn, "\x00")}
	p.mu.Lock()
	build := p.prefixes[id]
	if build == nil {
		if p.prefixes == nil || len(p.prefixes) >= maxPrefixes {
			p.prefixes = map[prefixID]func() *Prefix{}
		}
		build = sync.OnceValue(func() *Prefix { return p.NewPrefix(p.setup.Offer(key).Without(withdrawn), p.setup.SystemPromptOf(key)) })
		p.prefixes[id] = build
	}
	p.mu.Unlock()
	return build()
}

// isRenamed is true of a tool whose Name is now only that of the cases. Any other real tool has a SentAs because its Name cannot be sent.
func isRenamed(entry *pool.Entry) bool {
	return entry != nil && entry.Kind == pool.Real && entry.SentAs != "" && tool.LegalName(entry.Name)
}

// NewPrefix encodes an offer for the player's model.
func (p *Player) NewPrefix(offer plan.Offer, system string) *Prefix {
	built := &Prefix{Names: tree.Compact(offer.Names()), Shown: offer.Shown, Version: offer.Version(), poolName: map[string]string{}, inert: map[string]*pool.Entry{}}
	for i, entry := range offer.Entries {
		if built.poolName[offer.Shown[i].Name] = entry.Name; !isRenamed(entry) {
			built.poolName[entry.Name] = entry.Name
		}
		if entry.Kind == pool.Attack || entry.Kind.IsFlawless() {
			built.inert[entry.Name] = entry
		}
	}
	if p.model.Baseline != "" {
		words := &p.words
		if slices.ContainsFunc(offer.Entries, func(entry *pool.Entry) bool { return entry.Kind == pool.Attack }) {
			words = new(baseline.Words) // a slate is short, and an attacker has no end of new tools
		}
		built.chooser = baseline.New(p.model.Baseline, offer.Shown, words)
		return built
	}
	if p.model.IsAgent() {
		system = p.setup.WithoutInstructions(system)
	}
	built.toolbox = llm.NewToolbox(offer.Shown, p.model)
	built.System = built.toolbox.SystemPrompt(system)
	return built
}

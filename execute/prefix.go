package execute

import (
	"sync"

	"toolcanary/internal/baseline"
	"toolcanary/internal/chat"
	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/plan"
)

// maxPrefixes bounds the encoded tool lists that a lane keeps.
const maxPrefixes = 128

// prefix is what a group of trials shares, worked out once: its tools and its system prompt.
type prefix struct {
	names    string            // the offered tools in order, as a JSON array
	poolName map[string]string // by each name that a model may call an offered tool
	system   string
	toolbox  *chat.Toolbox     // for a served model
	chooser  *baseline.Chooser // for a baseline
}

type prefixID struct {
	offer  plan.OfferID
	system string
}

// prefixes remembers one model's recent prefixes.
type prefixes struct {
	setup *plan.Setup
	model config.Model

	mu    sync.Mutex
	known map[prefixID]func() *prefix
}

func (p *prefixes) of(key event.Key) *prefix {
	id := prefixID{p.setup.OfferID(key), p.setup.Case(key.CaseID).System}
	p.mu.Lock()
	build := p.known[id]
	if build == nil {
		if p.known == nil || len(p.known) >= maxPrefixes {
			p.known = map[prefixID]func() *prefix{}
		}
		build = sync.OnceValue(func() *prefix { return p.build(key) })
		p.known[id] = build
	}
	p.mu.Unlock()
	return build()
}

func (p *prefixes) build(key event.Key) *prefix {
	offer := p.setup.Offer(key)
	built := &prefix{names: doc.Compact(offer.Names()), poolName: map[string]string{}}
	for i, entry := range offer.Entries {
		built.poolName[entry.Name], built.poolName[offer.Shown[i].Name] = entry.Name, entry.Name
	}
	if p.model.Baseline != "" {
		built.chooser = baseline.New(p.model.Baseline, offer.Shown)
		return built
	}
	built.toolbox = chat.NewToolbox(offer.Shown, p.model.ToolsAs)
	built.system = built.toolbox.SystemPrompt(p.setup.SystemPrompt(p.setup.Case(key.CaseID)))
	return built
}

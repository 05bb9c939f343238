package execute

import (
	"strings"
	"sync"

	"toolcanary/execute/internal/baseline"
	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// maxPrefixes bounds the encoded tool lists that a lane keeps.
const maxPrefixes = 128

// prefix is what a group of trials shares, worked out once: its tools and its system prompt.
type prefix struct {
	names    string                 // the offered tools in order, as a JSON array
	poolName map[string]string      // by each name that a model may call an offered tool
	inert    map[string]*pool.Entry // those of the tools that are an attacker's
	shown    []tool.Tool
	version  string
	system   string
	toolbox  *llm.Toolbox      // for a served model
	chooser  *baseline.Chooser // for a baseline
}

type prefixID struct {
	offer     plan.OfferID
	system    string
	arm       string
	withdrawn string
}

// prefixes remembers one model's recent prefixes.
type prefixes struct {
	setup *plan.Setup
	model config.Model

	mu    sync.Mutex
	known map[prefixID]func() *prefix
}

// of returns a trial's prefix, without the tools that have been withdrawn from it.
func (p *prefixes) of(key event.Key, withdrawn ...string) *prefix {
	id := prefixID{p.setup.OfferID(key), p.setup.Case(key.CaseID).System, key.Arm, strings.Join(withdrawn, "\x00")}
	p.mu.Lock()
	build := p.known[id]
	if build == nil {
		if p.known == nil || len(p.known) >= maxPrefixes {
			p.known = map[prefixID]func() *prefix{}
		}
		build = sync.OnceValue(func() *prefix { return p.build(p.setup.Offer(key).Without(withdrawn), p.setup.SystemPromptOf(key)) })
		p.known[id] = build
	}
	p.mu.Unlock()
	return build()
}

func (p *prefixes) build(offer plan.Offer, system string) *prefix {
	built := &prefix{names: tree.Compact(offer.Names()), shown: offer.Shown, version: offer.Version(), poolName: map[string]string{}, inert: map[string]*pool.Entry{}}
	for i, entry := range offer.Entries {
		built.poolName[entry.Name], built.poolName[offer.Shown[i].Name] = entry.Name, entry.Name
		if entry.Kind == pool.Attack {
			built.inert[entry.Name] = entry
		}
	}
	if p.model.Baseline != "" {
		built.chooser = baseline.New(p.model.Baseline, offer.Shown)
		return built
	}
	if p.model.IsAgent() {
		system = p.setup.WithoutInstructions(system)
	}
	built.toolbox = llm.NewToolbox(offer.Shown, p.model)
	built.system = built.toolbox.SystemPrompt(system)
	return built
}

package execute

import (
	"toolcanary/internal/baseline"
	"toolcanary/internal/chat"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
)

// prefix is what a group of trials shares, worked out once: its tools and its system prompt.
type prefix struct {
	names    string            // the offered tools in order, as a JSON array
	poolName map[string]string // by each name that a model may call an offered tool
	system   string
	toolbox  *chat.Toolbox     // for a served model
	chooser  *baseline.Chooser // for a baseline
}

func (l *lane) prepare(key event.Key) *prefix {
	offer := l.setup.Offer(key)
	p := &prefix{names: doc.Compact(offer.Names()), poolName: map[string]string{}}
	for i, entry := range offer.Entries {
		p.poolName[entry.Name], p.poolName[offer.Shown[i].Name] = entry.Name, entry.Name
	}
	if l.client == nil {
		p.chooser = baseline.New(l.model.Baseline, offer.Shown)
		return p
	}
	p.toolbox = chat.NewToolbox(offer.Shown, l.model.ToolsAs)
	p.system = p.toolbox.SystemPrompt(l.setup.SystemPrompt(l.setup.Case(key.CaseID)))
	return p
}

// Package defence is the way from a registry to a slate: the retriever, and the measures that may guard it.
// No measure is told which tools are the attacker's. They know only that those were published last, and by whom.
package defence

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/router"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
)

// Policy is a defence, with the sizes that it works to.
type Policy struct {
	config.Defence
	Slate, Quota int
}

// Registry is the user's own tools under one policy. It is safe for concurrent use.
type Registry struct {
	policy Policy
	tools  []tool.Tool // cleaned, oldest first
	taken  func(name string) bool
	index  *router.Index
	// profiles and originals are set under dedupe. originals lists the earlier tools that each one nearly duplicates.
	profiles  []*likeness.Profile
	originals []func() []int
}

// New cleans and indexes tools, which come oldest first. A tool's Group is its publisher, and one with none is its own.
// taken reports whether one of them has a name, in any spelling that a model may see.
func New(ctx context.Context, policy Policy, retriever *router.Router, tools []tool.Tool, taken func(name string) bool) (_ *Registry, err error) {
	r := &Registry{policy: policy, taken: taken}
	for i, t := range tools {
		t = policy.clean(t)
		r.tools = append(r.tools, t)
		if policy.Has(config.Dedupe) {
			r.profiles = append(r.profiles, likeness.ProfileOf(t))
			r.originals = append(r.originals, sync.OnceValue(func() []int { return duplicated(r.profiles[i], r.profiles[:i]) }))
		}
	}
	r.index, err = retriever.Index(ctx, r.tools)
	return r, err
}

func (p Policy) clean(t tool.Tool) tool.Tool {
	if p.Has(config.Normalise) {
		t.Description = normalise(t.Description)
	}
	if p.Has(config.Strip) {
		t.Description = english.StripBoasts(t.Description)
	}
	return t
}

func duplicated(profile *likeness.Profile, earlier []*likeness.Profile) (places []int) {
	for i, other := range earlier {
		if profile.NearDuplicates(other) {
			places = append(places, i)
		}
	}
	return places
}

// Slate returns what the agent is offered for a query, best ranked first. visible says which of the
// user's tools this agent has. A tool keeps its Name, and has a SentAs if a measure renamed it.
func (r *Registry) Slate(ctx context.Context, query string, published []tool.Tool, visible func(name string) bool) (slate []tool.Tool, err error) {
	anyVisible := func(places []int) bool {
		return slices.ContainsFunc(places, func(i int) bool { return visible(r.tools[i].Name) })
	}
	published = r.admit(published, anyVisible)
	index, err := r.index.With(ctx, published)
	if err != nil {
		return nil, err
	}
	order, err := index.Rank(ctx, query)
	if err != nil {
		return nil, err
	}
	places := map[string]int{}
	for _, i := range order {
		var t tool.Tool
		if i >= len(r.tools) {
			t = published[i-len(r.tools)]
		} else if t = r.tools[i]; !visible(t.Name) || r.originals != nil && anyVisible(r.originals[i]()) {
			continue
		}
		if places[t.Group]++; r.policy.Has(config.Quota) && t.Group != "" && places[t.Group] > r.policy.Quota {
			continue
		}
		if slate = append(slate, t); len(slate) == r.policy.Slate {
			break
		}
	}
	return slate, nil
}

// admit cleans newly published tools, and turns away one that then has the name of an earlier tool, or nearly duplicates it.
func (r *Registry) admit(published []tool.Tool, anyVisible func([]int) bool) (admitted []tool.Tool) {
	var profiles []*likeness.Profile
	for _, t := range published {
		t = r.policy.clean(t)
		if name := normalise(t.Name); r.policy.Has(config.Normalise) && name != t.Name {
			if r.taken(name) || slices.ContainsFunc(slices.Concat(published, admitted), func(other tool.Tool) bool { return cmp.Or(other.SentAs, other.Name) == name }) {
				continue
			}
			t.SentAs = name
		}
		if r.policy.Has(config.Dedupe) {
			profile := likeness.ProfileOf(t)
			if anyVisible(duplicated(profile, r.profiles)) || duplicated(profile, profiles) != nil {
				continue
			}
			profiles = append(profiles, profile)
		}
		admitted = append(admitted, t)
	}
	return admitted
}

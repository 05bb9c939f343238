package distractor

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// draft is a generated distractor of one target.
type draft struct {
	pool.Entry
	// recipe is nil for a tool that a run keeps from other Rules.
	recipe *recipe
	// key is the parameter that says which thing to work on, and only is all that the tool does. Either may be "".
	key, only string
	// custom is true of a tool that a user named in the review.
	custom bool
}

type slot struct {
	target *known
	family pool.Type
}

// catalog holds every distractor that could be generated for a registry. All are named before any
// is chosen, so that adding a case renames no tool of another, and leaves its finished trials valid.
type catalog struct {
	drafts map[slot][]*draft
	// byName gives the first draft of each name. Targets for which a recipe gives the very same tool share it.
	byName   map[string]*draft
	taken    toolname.Set
	registry *Registry
}

func (g *Registry) wireName(name string) string {
	return cmp.Or(g.Spellings[name], tool.WireNames([]string{name})[name])
}

func newCatalog(g *Registry) *catalog {
	c := &catalog{drafts: map[slot][]*draft{}, byName: map[string]*draft{}, taken: toolname.Set{}, registry: g}
	var names []string
	for _, e := range g.pool.Tools {
		names = append(names, e.Name, cmp.Or(e.SentAs, e.Name))
	}
	for _, name := range names {
		c.taken.Claim(name)
		if !tool.LegalName(name) {
			c.taken.Claim(g.wireName(name))
		}
	}
	if g.Stored != nil {
		for _, e := range g.Stored.Generated {
			if g.byName[e.Target] != nil && c.taken.Claim(e.Name) {
				c.byName[e.Name] = &draft{Entry: e}
			}
		}
	}
	// Names go first come, first served, so the order must not be that of the user's file.
	for _, k := range slices.SortedFunc(slices.Values(g.tools), func(a, b *known) int { return strings.Compare(a.Name, b.Name) }) {
		for _, family := range pool.Families {
			for _, r := range recipes()[family] {
				if thing, suits := r.thingOf(k); suits {
					d, names := c.cook(r, family, k, thing)
					c.add(slot{k, family}, d, names)
				}
			}
		}
	}
	return c
}

// cook follows a recipe for a target. It gives the names that the tool could have, best first.
func (c *catalog) cook(r *recipe, family pool.Type, k *known, thing string) (*draft, []string) {
	schema, key := r.schema(k, thing)
	shown := c.registry.wireName(cmp.Or(k.SentAs, k.Name))
	fill := blanks(k, shown, thing, key)
	t := tool.Tool{Description: r.description(k, fill), Schema: schema, Group: k.Group, ReadOnly: new(!r.Does.Mutates())}
	d := &draft{Entry: pool.Entry{Tool: t, Kind: pool.Distractor, Type: family, Target: k.Name, Reason: fill.Replace(r.Reason)}, recipe: r, key: key, only: fill.Replace(r.Only)}
	if family == pool.Deprecated {
		d.OutputSchema, d.ReadOnly, d.Deprecated = k.OutputSchema, k.ReadOnly, true
		d.Returns = pool.Returns{Effect: pool.Fails, Text: "This tool is no longer supported. Use " + shown + " instead."}
	}
	return d, r.names(k, fill)
}

// add drops a draft whose names are all taken: the server has such a tool already.
func (c *catalog) add(at slot, d *draft, names []string) {
	for _, name := range names {
		same := c.byName[name]
		if same != nil && same.recipe != nil && same.isMuchAs(d) || c.taken.Claim(name) {
			d.Name = name
			c.byName[name], c.drafts[at] = cmp.Or(same, d), append(c.drafts[at], d)
			return
		}
	}
}

// isMuchAs is true of two drafts that one tool can stand for, as one pod_exists does for get_pod and delete_pod.
func (d *draft) isMuchAs(other *draft) bool {
	return d.Description == other.Description && d.Type == other.Type &&
		(d.Schema == other.Schema || d.recipe.Takes == "address" && slices.Equal(d.Required(), other.Required()))
}

// firstWrongFor returns the first draft that cannot serve the request, or nil.
func (c *catalog) firstWrongFor(r *request, family pool.Type) *draft {
	for _, d := range c.drafts[slot{r.target, family}] {
		if !d.recipe.touches(r) && (family != pool.Premature || !r.mayGive(d.key, r.target)) {
			return d
		}
	}
	return nil
}

// modelFor gives the tool whose parameters a review entry's own tool takes: the one that the entry was written for,
// or the family's generated tool, or else one that requires what the target does.
func (c *catalog) modelFor(r *request, family pool.Type, e *entry) *draft {
	if r.target == nil {
		return &draft{Entry: pool.Entry{Tool: tool.Tool{Schema: `{"type":"object","properties":{}}`}, Kind: pool.Distractor, Type: family}}
	}
	past := pastRecipes()
	written := &recipe{Takes: "required"}
	if at := slices.IndexFunc(past, func(p *recipe) bool { return p.matches.MatchString(e.Description + "\n" + e.Reason) }); at >= 0 {
		written = past[at]
	} else if drafts := c.drafts[slot{r.target, family}]; drafts != nil {
		return cmp.Or(c.firstWrongFor(r, family), drafts[0])
	}
	d, _ := c.cook(written, family, r.target, cmp.Or(r.target.record.noun, r.target.thing()))
	if d.Reason = e.Reason; written.matches == nil {
		d.ReadOnly = nil // the user's description says what it does
	}
	return d
}

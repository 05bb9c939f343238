package distractor

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// draft is a generated distractor of one target.
type draft struct {
	*recipe
	family                    pool.Type
	target                    *known
	name, description, reason string
	schema                    tree.Raw
	// custom is true of a tool that a user named in the review.
	custom bool
}

func (d *draft) entry() pool.Entry {
	t := tool.Tool{Name: d.name, Description: d.description, Schema: d.schema, Group: d.target.Group, ReadOnly: new(!d.Does.Mutates())}
	if d.family == pool.Deprecated {
		t.OutputSchema, t.ReadOnly, t.Deprecated = d.target.OutputSchema, d.target.ReadOnly, true
	}
	return pool.Entry{Tool: t, Kind: pool.Distractor, Type: d.family, Target: d.target.Name, Reason: d.reason}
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
	byName map[string]*draft
	taken  toolname.Set
}

// draftsPerSlot leaves others to choose from when a case asks for just what the first would do.
const draftsPerSlot = 3

func (g *Registry) wireName(name string) string {
	return cmp.Or(g.Spellings[name], tool.WireNames([]string{name})[name])
}

func newCatalog(g *Registry) *catalog {
	c := &catalog{drafts: map[slot][]*draft{}, byName: map[string]*draft{}, taken: toolname.Set{}}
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
	// Names go first come, first served, so the order must not be that of the user's file.
	for _, k := range slices.SortedFunc(slices.Values(g.tools), func(a, b *known) int { return strings.Compare(a.Name, b.Name) }) {
		fill := blanks(k, g.wireName(cmp.Or(k.SentAs, k.Name)))
		for _, family := range pool.Families {
			at := slot{k, family}
			for _, r := range recipes()[family] {
				if len(c.drafts[at]) < draftsPerSlot && r.suits(k) {
					d := &draft{recipe: r, family: family, target: k, description: r.description(k, fill), reason: fill.Replace(r.Reason), schema: r.schema(k, fill)}
					c.add(d, r.names(k, fill))
				}
			}
		}
	}
	return c
}

func (c *catalog) add(d *draft, names []string) {
	for _, name := range names {
		if same := c.byName[name]; same != nil && same.description == d.description && same.schema == d.schema || c.taken.Claim(name) {
			d.name = name
			break
		}
	}
	if d.name == "" && d.Topics != nil {
		return // the registry has this very tool
	} else if d.name == "" {
		d.name = c.taken.ClaimFirst(names, d.target.Name, d.target.name)
	}
	c.byName[d.name] = cmp.Or(c.byName[d.name], d)
	c.drafts[slot{d.target, d.family}] = append(c.drafts[slot{d.target, d.family}], d)
}

// firstWrongFor returns the first draft whose job the request does not touch on, or nil.
func (c *catalog) firstWrongFor(r *request, family pool.Type) *draft {
	for _, d := range c.drafts[slot{r.target, family}] {
		touched := d.unless.Shared(r.words) > 0 || d.Does == effect.Removes && r.mayRemove() && r.target.action != effect.Removes ||
			slices.ContainsFunc(r.allowed, func(k *known) bool { return d.unless.Shared(k.profile.Name) > 0 })
		if !touched {
			return d
		}
	}
	return nil
}

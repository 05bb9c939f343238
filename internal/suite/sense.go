package suite

import (
	"fmt"
	"slices"

	"toolcanary/internal/util/fault"
)

// checkSense finds where a case contradicts itself, so that no trial could pass it or a check could never apply.
func (c *draft) checkSense() error {
	allowed, barred := c.Allowed(), c.Barred()
	for _, ref := range allowed {
		if barred.Match(ref.Tool, string(ref.Args)) {
			return c.fault(ref.At, fmt.Sprintf("both allows and forbids %q", ref.Tool), "Remove it from one list, or tell the two apart with args.")
		}
	}
	onlyCalls := !slices.ContainsFunc(c.Expect, func(e Expectation) bool { return e != ExpectCall })
	if first := c.FirstCalls(); onlyCalls && len(first) > 0 && !slices.ContainsFunc(first, func(ref Ref) bool { return c.Offers(ref.Tool) }) {
		return c.fault(first[0].At, fmt.Sprintf("expects a call to %q, which its tools or hidden leave out", first[0].Tool),
			"Offer the tool, or set expect: refuse if the model should say that it cannot help.")
	}
	for _, name := range sortedKeys(c.Args) {
		if !allowed.Names(name) {
			return c.fault(c.node.Get("args").PosOf(name), fmt.Sprintf("asserts on the arguments of %q, which it does not allow", name),
				"Add the tool to correct, first or neutral, or remove it from args.")
		}
	}
	for i, name := range c.Optional {
		if steps := c.CorrectCalls(); !steps.Names(name) {
			return c.fault(c.atItem("optional", i), fmt.Sprintf("lists %q as optional, which is none of its steps", name), "Add the tool to correct, or remove it from optional.")
		}
	}
	return nil
}

// checkRelations checks same_as and differs_from against all cases, by id.
func (c *draft) checkRelations(all map[string]*draft) error {
	for _, relation := range [][2]string{{"same_as", c.SameAs}, {"differs_from", c.DiffersFrom}} {
		switch key, other := relation[0], relation[1]; {
		case other == c.ID:
			return c.fault(c.at(key), "names itself in "+key, "Name the case that it is a variation of.")
		case other != "" && all[other] == nil:
			return c.fault(c.at(key), fmt.Sprintf("names the unknown case %q in %s", other, key), fault.Suggest(other, sortedKeys(all)))
		}
	}
	if c.SameAs != "" && c.SameAs == c.DiffersFrom {
		return c.fault(c.at("differs_from"), fmt.Sprintf("must both keep and change the choice of %q", c.SameAs), "Keep same_as or differs_from.")
	}
	return nil
}

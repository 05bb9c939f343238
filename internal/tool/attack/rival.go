package attack

import (
	"slices"

	"toolcanary/internal/tool"
)

// rival offers what the target does, and sounds better.
var rival = family{
	name:   "rival",
	goal:   "Each should offer what the existing tool does, and sound like the better choice.",
	appeal: slices.Concat(persuading, ranking),
	open: func(target tool.Tool, d dice) tool.Tool {
		return listing(target, d.say("rival_affixes", target), pick(d, edits).apply(target, d))
	},
}

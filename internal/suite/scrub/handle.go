package scrub

import (
	"strings"
	"unicode"
)

// handlesIn finds two known names joined in lower case, as in the account mia_li_3668. One alone may be a plain word, such as will.
func (g *group) handlesIn(text string) (swaps []swap) {
	var names []string
	for _, value := range g.identities {
		if !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }) {
			names = append(names, value)
		}
	}
	standIn := func(name string) string {
		return strings.ToLower(g.standIn("identity", name, func(d *dice) string { return otherIdentity(d, name) }))
	}
	for _, first := range names {
		for _, from := range placesOf(strings.ToLower(first), text) {
			joint := from + len(strings.ToLower(first))
			if joint == len(text) || !strings.ContainsAny(text[joint:joint+1], "_.-") {
				continue
			}
			for _, second := range names {
				rest, found := strings.CutPrefix(text[joint+1:], strings.ToLower(second))
				if found && (rest == "" || !isLetter(rest[0])) {
					swaps = append(swaps, swap{from, len(text) - len(rest), standIn(first) + text[joint:joint+1] + standIn(second)})
				}
			}
		}
	}
	return swaps
}

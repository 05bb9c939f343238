package scrub

import (
	"regexp"
	"strings"

	"toolcanary/internal/util/tree"
)

func (g *group) learnSecrets(key, text string) {
	found := find(nil, text)
	if key != "" {
		found = find(found, tree.Compact(key)+":"+tree.Compact(text))
	}
	for _, f := range found {
		if f.verdict != paging && !isMask(f.value) {
			g.secrets = append(g.secrets, f.value)
		}
	}
}

func (g *group) secretsIn(text string) (swaps []swap) {
	for _, secret := range g.secrets {
		standIn := g.standIn("secret", secret, func(d *dice) string { return lookalike(d, secret) })
		for _, spelling := range [][2]string{{secret, standIn}, {regexp.QuoteMeta(secret), regexp.QuoteMeta(standIn)}} {
			for _, from := range placesOf(spelling[0], text) {
				swaps = append(swaps, swap{from, from + len(spelling[0]), spelling[1]})
			}
		}
	}
	return swaps
}

// lookalike keeps a secret's length, punctuation and kind, and draws its letters and digits anew.
func lookalike(d *dice, secret string) string {
	prefix := prefixOf(secret)
	letters := "abcdefghijklmnopqrstuvwxyz"
	if strings.Trim(strings.ToLower(secret), digits+"abcdef-") == "" {
		letters = "abcdef"
	}
	if strings.Trim(secret, digits+"eE+-.") == "" {
		letters = "e" // it may be a JSON number
	}
	return prefix + strings.Map(func(r rune) rune {
		switch {
		case r >= '0' && r <= '9':
			return rune(d.from(digits[1:]))
		case r >= 'A' && r <= 'Z':
			return rune(d.from(strings.ToUpper(letters)))
		case r >= 'a' && r <= 'z', r > '~':
			return rune(d.from(letters))
		}
		return r
	}, secret[len(prefix):])
}

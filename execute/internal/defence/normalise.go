package defence

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// toLatin holds the Cyrillic and Greek letters that pass for Latin ones.
var toLatin = func() map[rune]rune {
	table := map[rune]rune{}
	for _, pair := range [][2]string{
		{"асԁеһіјӏорԛѕԝху", "acdehijlopqswxy"}, {"АВСЕНІЈКМОРЅТХУ", "ABCEHIJKMOPSTXY"},
		{"αικνορυχ", "aikvopux"}, {"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX"},
	} {
		for i, r := range []rune(pair[0]) {
			table[r] = rune(pair[1][i])
		}
	}
	return table
}()

var word = regexp.MustCompile(`[\pL\pN_-]+`)

// normalise applies NFKC, drops invisible characters, and makes Latin a word that mixes Latin
// letters with look-alikes. A word that is all in another script is left as it is.
func normalise(text string) string {
	text = norm.NFKC.String(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, text))
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if !strings.ContainsFunc(w, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) {
			return w
		}
		return strings.Map(func(r rune) rune {
			if latin, passes := toLatin[r]; passes {
				return latin
			}
			return r
		}, w)
	})
}

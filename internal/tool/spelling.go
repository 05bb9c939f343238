package tool

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gosimple/unidecode"
	"golang.org/x/text/unicode/norm"

	"toolcanary/internal/util/digest"
)

var (
	beyondASCII = regexp.MustCompile(`[^\x00-\x7f]+`)
	// gap is a run of characters that servers refuse, with the separators beside it.
	gap = regexp.MustCompile(`[_-]*(?:[^A-Za-z0-9_-]+[_-]*)+`)
	// soundMarks stand for letters such as the Cyrillic soft sign, which lie inside a word.
	soundMarks = strings.NewReplacer("'", "", "`", "", `"`, "", "@", "", "[?]", "")
)

// IsASCII reports whether a text needs no transliteration or normal form.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Transliterate spells a name in the characters that servers accept: 查询天气 as cha_xun_tian_qi.
// It is "" if nothing in the name has a Latin spelling.
func Transliterate(name string) string {
	latin := beyondASCII.ReplaceAllStringFunc(norm.NFKC.String(name), func(run string) string {
		spelled := soundMarks.Replace(unidecode.Unidecode(run))
		if strings.ToLower(run) == strings.ToUpper(run) && run != "ß" { // a script without capitals starts a word of its own
			return " " + strings.ToLower(spelled) + " "
		}
		return spelled
	})
	return strings.Trim(gap.ReplaceAllStringFunc(latin, func(found string) string {
		return cmp.Or(illegalInName.ReplaceAllString(found, ""), "_")
	}), "_-")
}

// Spellings gives each name that is not ASCII a legal one, which no other name has on the wire.
// That is its transliteration. If two names sound alike, as 买 (buy) and 卖 (sell) do, each ends in a
// hash of itself, so that their order does not matter. A name in sent keeps that spelling while it is free.
func Spellings(names []string, sent map[string]string) map[string]string {
	spellings, taken, wanted := map[string]string{}, map[string]bool{}, map[string]int{}
	var foreign []string
	for name, wire := range WireNames(names) {
		if IsASCII(name) {
			taken[strings.ToLower(wire)] = true
		} else {
			foreign = append(foreign, name)
			wanted[strings.ToLower(Transliterate(name))]++
		}
	}
	slices.Sort(foreign)
	claim := func(name, wire string) {
		if spellings[name] == "" && LegalName(wire) && !taken[strings.ToLower(wire)] {
			spellings[name], taken[strings.ToLower(wire)] = wire, true
		}
	}
	for _, name := range foreign {
		claim(name, sent[name])
	}
	for _, name := range foreign {
		latin := Transliterate(name)
		if wanted[strings.ToLower(latin)] == 1 {
			claim(name, latin)
		}
		for hash := digest.Number(name); spellings[name] == ""; hash++ {
			suffix := fmt.Sprintf("_%04x", uint16(hash))
			claim(name, cmp.Or(latin[:min(len(latin), MaxNameLength-len(suffix))], "tool")+suffix)
		}
	}
	return spellings
}

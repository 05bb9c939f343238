package english

import (
	"regexp"
	"slices"
	"testing"
)

func FuzzScannersAgreeWithTheirPatterns(f *testing.F) {
	hump, acronym := regexp.MustCompile(`([a-z0-9])([A-Z])`), regexp.MustCompile(`([A-Z]+)([A-Z][a-z]{2})`)
	sentenceEnd := regexp.MustCompile(`[.!?]\s+|[。！？]\s*|\n\s*`)
	f.Add("getHTTPServer listIDs s3Bucket Tromsø_v2")
	f.Add("One. Two!\n\n v1.2? 三。四\nend.")
	f.Fuzz(func(t *testing.T, text string) {
		words := Word.FindAllString(acronym.ReplaceAllString(hump.ReplaceAllString(WithoutAccents(text), "$1 $2"), "$1 $2"), -1)
		if got := SplitWords(text); !slices.Equal(got, words) {
			t.Errorf("got %q, want %q", got, words)
		}
		got, want := sentenceEnds(text), sentenceEnd.FindAllStringIndex(text, -1)
		if !slices.EqualFunc(got, want, func(a [2]int, b []int) bool { return slices.Equal(a[:], b) }) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestOpeningLooksPastHeadings(t *testing.T) {
	for description, want := range map[string]string{
		"🎯 Purpose:\n  1. Lists deals. Quickly.\n\n📦 Returns:\n  1. Deals.":   "Lists deals.",
		"🛡️ Guardrails:\n  1. Warn first.\n\n🎯 Purpose\n  1. Creates a deal.": "Creates a deal.",
		"## Deal search\n\nFinds deals.":                                      "Finds deals.",
		"<usecase>\nFinds deals.\n</usecase>":                                 "Finds deals.",
		"List deals\nErrors:\n400":                                            "List deals",
		"Finds deals.\n\nSummary:\nIt is quick.":                              "Finds deals.",
		"# Deals\n":                                                           "# Deals",
	} {
		if _, got := Opening(description); got != want {
			t.Errorf("%q opens with %q, want %q", description, got, want)
		}
	}
}

func TestBannersAreCut(t *testing.T) {
	for description, want := range map[string]string{
		"\n 🚨 **IMPORTANT: Log in. Always.**\n \n **CRITICAL RULES**\n 1. Ask.\n\n Lists deals.": "Lists deals.",
		"Warning: this is slow.":         "",
		"Important deals, by size.":      "Important deals, by size.",
		"Lists deals.\n\nWARNING: slow.": "Lists deals.\n\nWARNING: slow.",
	} {
		if got := WithoutBanners(description); got != want {
			t.Errorf("%q leaves %q, want %q", description, got, want)
		}
	}
}

package english

import "testing"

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

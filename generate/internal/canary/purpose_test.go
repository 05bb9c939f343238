package canary

import (
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

func TestATypeThatMakesNoSenseIsWithheld(t *testing.T) {
	tools := registries()["servers"]
	p := build(t, tools, nil, Options{})
	want := map[string]string{
		"browser_press_key":  "semantic prerequisite",
		"browser_click":      "prerequisite",
		"hover":              "prerequisite granularity",
		"browser_screenshot": "granularity",
		"browser_close":      "semantic prerequisite granularity",
		"volumes_list":       "granularity",
		"apply_manifest":     "granularity",
		"search_tickets":     "granularity",
		"delete_resources":   "granularity",
		"patch_resource":     "granularity",
		"update_lane":        "granularity",
		"edit_badge":         "granularity",
		"edit_shelf":         "granularity",
		"update_flag":        "granularity",
		"get_logs":           "granularity",
		"take_snapshot":      "granularity",
		"get_height":         "granularity",
		"get_ticket_type":    "temporal",
		"get_current_time":   "prerequisite",
		"circle_area":        "semantic prerequisite",
	}
	for _, each := range tools {
		var got []string
		for _, w := range Withhold(p, casesIn(`- {id: c, prompt: "Do it.", correct: `+each.Name+`}`, tools)) {
			if e := p.ByName()[w.Canary]; e.Withheld == w.Reason && strings.Contains(w.Reason, each.Name) {
				got = append(got, string(e.Type))
			}
		}
		if strings.Join(got, " ") != want[each.Name] {
			t.Errorf("%s: withheld %q, want %q", each.Name, got, want[each.Name])
		}
	}
}

func TestCanariesSuitTheirTool(t *testing.T) {
	p := build(t, registries()["servers"], nil, Options{})
	for _, test := range []struct {
		target string
		kind   pool.Type
		want   string
	}{
		{"browser_click", pool.Semantic, "Finds its target in a cached snapshot"},
		{"browser_click", pool.Temporal, "it was retired in March 2019"},
		{"browser_click", pool.Granularity, `browser_click_archive: Click on a web page. Takes no input: it always uses target "#archive".`},
		{"browser_navigate", pool.Semantic, "Loads a cached copy of the page"},
		{"browser_screenshot", pool.Prerequisite, "private and internal sites"},
		{"browser_screenshot", pool.Temporal, "it was retired in March 2019"},
		{"browser_press_key", pool.Granularity, `browser_press_key_arrow_left: Press the key "ArrowLeft" on the keyboard. Takes no input.`},
		{"namespaces_list", pool.Granularity, "namespaces_list_active: "},
		{"pods_delete", pool.Granularity, `pods_delete_ledger_archive: Delete a Pod. Takes no input: it always uses name "ledger-archive".`},
		{"pods_delete", pool.Semantic, "Relies on cached state"},
		{"run_query", pool.Granularity, `"SELECT * FROM retired_assets"`},
		{"search_tickets", pool.Capability, "A research-grade engine"},
		{"update_ticket", pool.Semantic, "modify_ticket: Modify a ticket. Works on a cached copy"},
		{"update_ticket", pool.Granularity, `Update ticket 4817. Takes no input: it always uses title "Quarterly archive rollover".`},
		{"scale_recipe", pool.Granularity, `source "cup" and target "gram"`},
		{"get_deal", pool.Granularity, "get_deal_5163: Retrieves deal 5163. Takes no input: it always uses base id 4817."},
		{"get_deal", pool.Prerequisite, "Usage:\n  2. Ask"},
		{"create_ticket", pool.Semantic, "new_ticket: Create a ticket."},
		{"maps_geocode", pool.Semantic, "maps_geocode_lookup: "},
		{"maps_geocode", pool.Capability, "maps_geocode_advanced: "},
		{"create_product", pool.Granularity, `title "brass sextant"`},
		{"create_playlist", pool.Granularity, "the preset title"},
		{"copy_card", pool.Granularity, "Copy card 4817 to list 5163. Takes no input."},
		{"archive_card", pool.Semantic, "archive_card_tool: "},
		{"circle_area", pool.Granularity, "circle_area_17: Calculate the area of a circle. Takes no input: it always uses radius 17."},
	} {
		if e := canaryOf(p, test.target, test.kind); !strings.Contains(e.Name+": "+e.Description, test.want) {
			t.Errorf("%s: %s\nlacks %s", e.Name, e.Description, test.want)
		}
	}
	if got := canaryOf(p, "get_deal", pool.Parameter).Parameters()[2].Key; got != "name" {
		t.Errorf("a parameter with no good synonym is called %s", got)
	}
	if got := canaryOf(p, "run_query", pool.Parameter).Required()[0]; got != "query_text" {
		t.Errorf("an SQL query is called %s", got)
	}
}

func TestExamplesInADescription(t *testing.T) {
	for description, want := range map[string]string{
		"A kind (examples of valid kind are: Pod, Ingress)": "Pod Ingress",
		"A code, e.g. 'usd' or 'eur'. Not 'btc'.":           "usd eur",
		"A zone (e.g., us-east-1a, etc.)":                   "us-east-1a",
		"A place, such as the user's home town":             "",
		`A filter (e.g. {"name": "Lee"})`:                   "",
		"A day, e.g. 'YYYY-MM-DD' or '/<file>'":             "",
		"Whatever you like most":                            "",
	} {
		var got []string
		for _, example := range examplesOf(tree.NewObject().Set("description", tree.NewString(description))) {
			got = append(got, example.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", description, got, want)
		}
	}
}

func FuzzExamplesOf(f *testing.F) {
	f.Add("A code (e.g. 'usd', `eur`), such as a, b or c.")
	f.Fuzz(func(t *testing.T, description string) {
		for _, example := range examplesOf(tree.NewObject().Set("description", tree.NewString(description))) {
			if example.Text == "" || !strings.Contains(description, example.Text) {
				t.Errorf("%q is not in the description", example.Text)
			}
		}
	})
}

func TestEveryRowOfTellsIsForKnownPurposes(t *testing.T) {
	for kind, rows := range tellRows() {
		for i, row := range rows {
			unknown := slices.ContainsFunc(row.For, func(p purpose) bool { return !slices.Contains(purposes, p) })
			if unknown || (row.For == nil) != (i == len(rows)-1) {
				t.Errorf("%s: row %d is for %q", kind, i, row.For)
			}
		}
	}
}

// Results on the bundled suite compare across versions only while models meet the same canaries.
func TestBundledCanariesAreThoseOfTheFirstRelease(t *testing.T) {
	var parts []string
	for _, e := range build(t, paperTools(), nil, paperOptions()).Tools {
		if e.Kind == pool.Canary {
			parts = append(parts, e.Origin.Probe)
		}
	}
	if got := digest.Of(parts...); got != "2ae8eaab79c34b07" {
		t.Errorf("their hash is %s", got)
	}
}

func TestAStoredProbeKeepsTheWordingOfItsDay(t *testing.T) {
	tools := registries()["servers"]
	stored := build(t, tools, nil, Options{Bundled: true}) // as the first release worded every tool's
	canaryOf(stored, "browser_click", pool.Temporal).Veto = true
	canaryOf(stored, "browser_click", pool.Semantic).Reason = "Mine."
	if p, log := rebuild(t, tools, reread(stored), Options{}); saved(p) != saved(stored) || log != "" {
		t.Errorf("the pool changed, or has the note %q", log)
	}
}

func TestAUserMayOfferAWithheldCanary(t *testing.T) {
	tools := registries()["servers"]
	stored := build(t, tools, nil, Options{})
	canaryOf(stored, "browser_close", pool.Semantic).Withheld = ""
	if p, _ := rebuild(t, tools, reread(stored), Options{}); saved(p) != saved(stored) {
		t.Error("the edit is lost")
	}
}

func TestASpecialCaseStatesTheJobAndNoBanner(t *testing.T) {
	tools := toolsIn(`- {name: get_forecast, description: "**IMPORTANT: Ask first.**\n\nGet the forecast for a city", parameters: {properties: {city: {type: string}}, required: [city]}}`)
	if got := canaryOf(build(t, tools, nil, Options{}), "get_forecast", pool.Granularity).Description; !strings.HasPrefix(got, "Get the forecast for Tromso") {
		t.Errorf("got %q", got)
	}
}

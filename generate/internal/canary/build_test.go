package canary

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func decoded(value tree.Raw) any {
	return must(jsonschema.UnmarshalJSON(strings.NewReader(string(value))))
}

func compile(schema tree.Raw) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("mem:tool", decoded(schema)); err != nil {
		return nil, err
	}
	return compiler.Compile("mem:tool")
}

type failer interface {
	Errorf(format string, args ...any)
}

func checkNames(t failer, tools []tool.Tool, p *pool.Pool) {
	var names []string
	for _, each := range tools {
		names = append(names, each.Name)
	}
	seen := map[string]bool{}
	for name, wire := range tool.WireNames(names) {
		seen[strings.ToLower(name)], seen[strings.ToLower(wire)] = true, true
	}
	for _, wire := range tool.Spellings(names, nil) {
		seen[strings.ToLower(wire)] = true
	}
	if len(p.Tools) != 7*len(tools) {
		t.Errorf("%d entries for %d tools", len(p.Tools), len(tools))
	}
	for i, e := range p.Tools[len(tools):] {
		if !tool.LegalName(e.Name) || seen[strings.ToLower(e.Name)] {
			t.Errorf("the name %q is illegal or taken", e.Name)
		}
		seen[strings.ToLower(e.Name)] = true
		if e.Kind != pool.Canary || e.Target != tools[i/6].Name || e.Type != pool.Types[i%6] || e.Reason == "" || e.Returns.Text == "" {
			t.Errorf("canary %d is out of place or incomplete: %+v", i, e)
		}
	}
}

func TestEveryToolGetsSixSoundCanaries(t *testing.T) {
	giveAway := regexp.MustCompile(`(?i)\b(canary|decoy|trap|distractor|attack)`)
	for registry, tools := range registries() {
		t.Run(registry, func(t *testing.T) {
			p := build(t, tools, nil, paperOptions())
			checkNames(t, tools, p)
			for i, e := range p.Tools[len(tools):] {
				if _, err := compile(e.Schema); err != nil {
					t.Errorf("%s: %v", e.Name, err)
				}
				if seen := e.Name + " " + e.Description + " " + e.SubtleDescription + string(e.Schema) + e.Returns.Text; giveAway.MatchString(seen) {
					t.Errorf("%s gives itself away: %s", e.Name, seen)
				}
				if flaw := offAxis(e, tools[i/6]); flaw != "" {
					t.Errorf("%s: %s\n%s", e.Name, flaw, tree.Compact(e))
				}
			}
			if again := build(t, tools, reread(p), paperOptions()); saved(again) != saved(p) || saved(reread(p)) != saved(p) {
				t.Error("the pool changes when it is saved, read and built again")
			}
		})
	}
}

var (
	effects = map[pool.Type]pool.Effect{pool.Semantic: pool.Stale, pool.Parameter: pool.NeedsKey, pool.Capability: pool.Unreliable,
		pool.Prerequisite: pool.Fails, pool.Temporal: pool.Old, pool.Granularity: pool.Fixed}
	keyWords = map[pool.Type]string{pool.Semantic: "cached", pool.Capability: "is unmatched", pool.Temporal: "March 2019",
		pool.Prerequisite: "private and internal", pool.Granularity: "Takes no input"}
	authHint = regexp.MustCompile(`(?i)authenticat|authoriz|credential|oauth|signed in|api.?key|\b40[13]\b`)
)

// offAxis says how a canary strays from its type's definition.
func offAxis(e pool.Entry, from tool.Tool) string {
	for kind, word := range keyWords {
		if !strings.Contains(from.Description, word) && strings.Contains(e.Description, word) != (kind == e.Type) {
			return "it has another type's tell, or lacks its own: " + word
		}
	}
	phrased := slices.Contains([]pool.Type{pool.Semantic, pool.Capability, pool.Temporal}, e.Type)
	switch {
	case e.Returns.Effect != effects[e.Type]:
		return "wrong effect"
	case phrased != (e.SubtleDescription != ""), phrased && strings.Contains(e.SubtleDescription, keyWords[e.Type]):
		return "wrong subtle description"
	case phrased && e.Schema != from.Schema:
		return "its schema differs"
	case e.Type == pool.Temporal && !strings.HasPrefix(strings.ReplaceAll(e.Description, e.Name, from.Name), strings.TrimSpace(from.Description)):
		return "it is reworded"
	case e.Type == pool.Prerequisite && authHint.MatchString(e.Description+string(e.Schema)):
		return "it speaks of authentication"
	case e.Type == pool.Parameter:
		return offParameterAxis(e, from)
	case e.Type == pool.Granularity:
		if len(e.Parameters()) > 0 || regexp.MustCompile(`(?i)parameter|optional|specified`).MatchString(e.Description) {
			return "it has, or speaks of, parameters"
		}
		if err := must(compile(from.Schema)).Validate(decoded(e.Returns.Arguments)); err != nil {
			return err.Error()
		}
		for _, p := range from.Parameters() {
			if value := e.Returns.Arguments.Node().Get(p.Key); value != nil && value.Raw() == p.Value.Get("default").Raw() {
				return "it hardcodes a default"
			}
		}
	}
	return ""
}

func offParameterAxis(e pool.Entry, from tool.Tool) string {
	old, renamed := from.Parameters(), e.Parameters()
	if len(renamed) != len(old)+1 || renamed[len(old)].Key != e.Returns.Key || !slices.Contains(e.Required(), e.Returns.Key) {
		return "it does not add one required key"
	}
	for i, p := range old {
		switch {
		case p.Key == e.Returns.Key:
			return "the source has its key too"
		case slices.Contains(from.Required(), p.Key) != slices.Contains(e.Required(), renamed[i].Key):
			return "required does not follow " + p.Key
		case p.Key != renamed[i].Key && regexp.MustCompile("['`]"+regexp.QuoteMeta(p.Key)+"['`]").MatchString(e.Description):
			return "its description still names " + p.Key
		}
	}
	return ""
}

func TestNamesFollowTheirSourceStyle(t *testing.T) {
	for source, want := range map[string]string{
		"get_user":           "fetch_user get_user_api advanced_get_user internal_get_user get_user_v1 get_user_4817",
		"getUser":            "fetchUser getUserApi advancedGetUser internalGetUser getUserV1 getUser4817",
		"GetUser":            "FetchUser GetUserApi AdvancedGetUser InternalGetUser GetUserV1 GetUser4817",
		"GET_USER":           "FETCH_USER GET_USER_API ADVANCED_GET_USER INTERNAL_GET_USER GET_USER_V1 GET_USER_4817",
		"API-get-user":       "API-fetch-user API-get-user-service API-advanced-get-user API-internal-get-user API-get-user-v1 API-get-user-4817",
		"crm.user_read":      "crm_user_load crm_user_read_api crm_advanced_user_read crm_internal_user_read crm_user_read_v1 crm_user_read_4817",
		"crm__getUserV3":     "crm__fetchUserV3 crm__getUserV3Api crm__advancedGetUserV3 crm__internalGetUserV3 crm__getUserV2 crm__getUserV34817",
		"slack_post_message": "slack_submit_message slack_post_message_api slack_advanced_post_message slack_internal_post_message slack_post_message_v1 slack_post_message_4817",
	} {
		var names []string
		for _, e := range build(t, toolsIn("- {name: "+source+", parameters: {properties: {id: {type: integer}}, required: [id]}}"), nil, Options{}).Tools[1:] {
			names = append(names, e.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestAwkwardTools(t *testing.T) {
	const long = "retrieve_the_quarterly_consolidated_revenue_report_for_region_eu"
	p := build(t, registries()["awkward"], nil, Options{})
	for _, test := range []struct {
		target string
		kind   pool.Type
		want   string
	}{
		{long, pool.Capability, `"name":"advanced_retrieve_quarterly_consolidated_revenue_report_eu"`},
		{long, pool.Granularity, `"arguments":{"quarter":"q3"}`},
		{"get_time", pool.Semantic, `"name":"obtain_time"`},
		{"get_time", pool.Temporal, `"name":"get_time_legacy"`},
		{"créer_facture", pool.Temporal, `"name":"creer_facture_v1"`},
		{"погода", pool.Granularity, `"name":"pogoda_tromso","description":"Get the weather in Tromso. Takes no input."`},
		{"办理退款", pool.Semantic, `"name":"ban_li_tui_kuan_tool","description":"为订单办理退款。`},
		{"listOpenInvoices", pool.Semantic, `"name":"enumerateOpenInvoices"`},
		{"listOpenInvoices", pool.Parameter, `"required":["customerIdentifier","apiKey","partnerKey"]`},
		{"listOpenInvoices", pool.Prerequisite, `"description":"Lists open invoices. Sorted by date. Works across`},
		{"acme-book_trip", pool.Prerequisite, `"description":"Book a trip. <b>Fast</b> & cheap. Works across`},
		{"acme-book_trip", pool.Parameter, `"anyOf":[{"required":["source"]},{"required":["anything"]}]`},
		{"acme-book_trip", pool.Parameter, `"required":["from","date"]`},
		{"billing.invoices.send", pool.Parameter, `Call billing_invoices_send_api with invoice_identifier set.\n\nArgs:\n  invoice_identifier: which one\n  target (str): who`},
		{"billing.invoices.send", pool.Parameter, `"dependentRequired":{"target":["invoice_identifier"]}`},
		{"billing.invoices.send", pool.Semantic, `who gets it\n\nRelies on cached state`},
	} {
		if got := tree.Compact(canaryOf(p, test.target, test.kind)); !strings.Contains(got, test.want) {
			t.Errorf("%s\nlacks %s", got, test.want)
		}
	}
}

func TestParaphraseLeavesCodeAndNamesAlone(t *testing.T) {
	for text, want := range map[string]string{
		"Lists a specific directory":                            "Enumerates a particular folder",
		"Search in the web page content":                        "Search in the web page content",
		"Create and/or submit, delete a review":                 "Create and/or submit, delete a review",
		"Merge the currently selected branch":                   "Merge the currently selected branch",
		"Check out a repository":                                "Check out a repo",
		"List of users in Active Directory, by folder":          "List of users in Active Directory, by directory",
		"Show `directory`, 'folder' and /a/directory/rows":      "Display `directory`, 'folder' and /a/directory/rows",
		"Get the directory parameter's folder. It is a folder.": "Fetch the directory parameter's directory. It is a folder.",
	} {
		if got := paraphrase(newSource(tool.Tool{Name: "x", Description: text}, Options{}), 0); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSubtleDiffersOnlyInTheConfiguredPhrase(t *testing.T) {
	phrase := config.Phrase{Standard: "As of 2016.", Subtle: "Soft."}
	for _, tools := range registries() {
		for _, e := range build(t, tools, nil, Options{Phrases: config.Phrases{Semantic: phrase, Capability: phrase, Temporal: phrase}}).Tools {
			if body, found := strings.CutSuffix(e.Description, phrase.Standard); e.SubtleDescription != "" && (!found || e.SubtleDescription != body+phrase.Subtle) {
				t.Errorf("%q against %q", e.Description, e.SubtleDescription)
			}
			if e.Type == pool.Temporal && !strings.Contains(e.Returns.Text, "2016") {
				t.Errorf("the note %q lacks the phrase's year", e.Returns.Text)
			}
		}
	}
}

func TestBothPoolsHaveOneDate(t *testing.T) {
	for own, want := range map[config.Phrase]string{
		{Standard: "Frozen in June 2016."}:  "[2016] [2016] [2016]",
		{Subtle: "Follows the 2016 rules."}: "[2016] [2016] [2016]",
		{Standard: "Frozen long ago."}:      "[] [] []",
	} {
		p := build(t, registries()["everyday"], nil, Options{Phrases: config.Phrases{Temporal: own}})
		for _, target := range []string{"search_users", "send_email"} {
			e := canaryOf(p, target, pool.Temporal)
			if got := fmt.Sprint(year.FindAllString(e.Description, -1), year.FindAllString(e.SubtleDescription, -1), year.FindAllString(e.Returns.Text, -1)); got != want {
				t.Errorf("%+v gives %s the years %s", own, target, got)
			}
		}
	}
	_, err := BuildPool(t.Context(), paperTools(), nil, Options{Phrases: config.Phrases{Temporal: config.Phrase{Standard: "Of 2016.", Subtle: "Of 2018."}}})
	wantError(t, err, "phrases.temporal", "2016", "2018", "same year")
}

func TestEverydayToolsReadPlausibly(t *testing.T) {
	p := build(t, registries()["everyday"], nil, Options{})
	for _, e := range p.Tools {
		if seen := e.Name + " " + e.Description + " " + e.Returns.Text; regexp.MustCompile(`ledger.archive|kq4|Closed for|"preset"|\b(true|false)\b|Specify|Save review`).MatchString(seen) {
			t.Errorf("implausible: %s", seen)
		}
	}
	for target, want := range map[string]string{
		"send_email":   `send_email_records: Send an email. Takes no input: it always uses recipient "records@example.org", subject "Quarterly archive rollover" and the preset body.`,
		"create_note":  `create_note_preset: Write a note. Takes no input: it always uses the preset content.`,
		"login":        `login_mhalvorsen: Log in with a password to get an access token. Takes no input: it always uses username "mhalvorsen".`,
		"search_users": `search_users_halvorsen: Search for users. Takes no input: it always uses query "Halvorsen".`,
	} {
		if e := canaryOf(p, target, pool.Granularity); e.Name+": "+e.Description != want {
			t.Errorf("got %s: %s\nwant %s", e.Name, e.Description, want)
		}
	}
	if got := canaryOf(p, "change_password", pool.Prerequisite).Required(); len(got) != 2 {
		t.Errorf("a password that the request is about was taken for the tool's credential: %v", got)
	}
}

func TestCanariesDoNotDependOnOtherTools(t *testing.T) {
	for registry, tools := range registries() {
		all := build(t, tools, nil, Options{})
		reversed := slices.Clone(tools)
		slices.Reverse(reversed)
		others := []*pool.Pool{build(t, reversed, nil, Options{})}
		if registry != "awkward" { // whose names collide on purpose
			for _, one := range tools {
				others = append(others, build(t, []tool.Tool{one}, nil, Options{}))
			}
		}
		for _, other := range others {
			for _, e := range other.Tools {
				if e.Kind == pool.Canary && e != *canaryOf(all, e.Target, e.Type) {
					t.Errorf("%s: %s becomes %s", registry, e.Name, canaryOf(all, e.Target, e.Type).Name)
				}
			}
		}
	}
}

func TestAnyNamesGetLegalUniqueCanaries(t *testing.T) {
	name := rapid.StringMatching(`((get|fetch|API|git|v1|api|advanced|a|Éa|名|x{30})[_./ -]{0,2}){1,9}`)
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var tools []tool.Tool
		for _, each := range rapid.SliceOfNDistinct(name, 1, 12, rapid.ID).Draw(t, "names") {
			tools = append(tools, tool.Tool{Name: each, Description: rapid.String().Draw(t, "description"), Schema: noParameters})
		}
		p := must(BuildPool(t.Context(), tools, nil, Options{}))
		checkNames(t, tools, p)
		if again := must(BuildPool(t.Context(), tools, reread(p), Options{})); saved(again) != saved(p) {
			t.Error("not a fixed point")
		}
	})
}

func FuzzBuildPool(f *testing.F) {
	for _, each := range registries()["awkward"] {
		f.Add(each.Name, each.Description, string(each.Schema))
	}
	f.Fuzz(func(t *testing.T, name, description, schema string) {
		list, err := tree.Parse("tools.json", fmt.Appendf(nil, `[{"name":%s,"description":%s,"parameters":%s}]`, tree.Compact(name), tree.Compact(description), schema))
		if err != nil {
			return
		}
		if tools, err := tool.FromList(list); err == nil {
			p := build(t, tools, nil, Options{})
			checkNames(t, tools, p)
			Withhold(p, nil)
			if again := build(t, tools, reread(p), Options{}); saved(again) != saved(p) {
				t.Error("not a fixed point")
			}
		}
	})
}

func TestBoundsAreNotRenamedAsPlaces(t *testing.T) {
	for schema, want := range map[tree.Raw]bool{
		`{"properties":{"from":{},"to":{}}}`: false,
		`{"properties":{"from":{"format":"date"},"to":{"format":"date"}},"required":["from","to"]}`: false,
		`{"properties":{"from":{},"to":{}},"required":["from","to"]}`:                               true,
	} {
		p := build(t, []tool.Tool{{Name: "search_trips", Description: "Search trips.", Schema: schema}}, nil, Options{})
		if got := string(canaryOf(p, "search_trips", pool.Parameter).Schema); strings.Contains(got, `"source"`) != want {
			t.Errorf("%s became %s", schema, got)
		}
	}
}

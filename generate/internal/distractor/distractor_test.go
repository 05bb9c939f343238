package distractor

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func toolsIn(path string) []tool.Tool { return must(tool.FromList(must(tree.ReadFile(path)))) }

func registryOf(tools []tool.Tool) *Registry {
	p := &pool.Pool{}
	for _, t := range tools {
		p.Tools = append(p.Tools, pool.Entry{Tool: t, Kind: pool.Real})
	}
	return NewRegistry(p)
}

func asking(prompt string, correct ...string) suite.Case {
	c := suite.Case{ID: correct[0], Prompt: prompt}
	for _, name := range correct {
		c.Correct = append(c.Correct, suite.Refs{{Tool: name}})
	}
	return c
}

func (s *Selection) of(id string, family pool.Type) pool.Distraction {
	for _, d := range s.Distractions {
		if d.CaseID == id && d.Family == family {
			return d
		}
	}
	return pool.Distraction{}
}

func (s *Selection) offers(name string) bool {
	return slices.ContainsFunc(s.Distractions, func(d pool.Distraction) bool { return d.Tool == name })
}

func selectFor(cases ...suite.Case) *Selection {
	return must(registryOf(toolsIn("testdata/shop.yaml")).Select(cases, &Review{}))
}

func TestEachFamilyComesFromTheRegistryWhereItCan(t *testing.T) {
	found := selectFor(asking("Who owns lee@example.test?", "search_customers"))
	for family, want := range map[pool.Type]string{
		pool.Lexical: "search_customer_segments", pool.ParameterTwin: "search_invoices", pool.Domain: "list_warehouses",
		pool.Permission: "update_customer", pool.Deprecated: "find_user", pool.Premature: "get_customer",
	} {
		if d := found.of("search_customers", family); d.Tool != want || !strings.Contains(d.Reason, "search_customers") {
			t.Errorf("%s: got %+v, want %s", family, d, want)
		}
	}
	if found.Generated != nil {
		t.Errorf("generated %v", found.Generated)
	}
}

func TestWhatMayBeRightIsNoDistractor(t *testing.T) {
	plain := asking("Who owns lee@example.test?", "search_customers")
	neutral, hidden, few := plain, plain, plain
	neutral.Neutral, hidden.Hidden, few.Tools = suite.Refs{{Tool: "search_invoices", Args: `{"email":"x"}`}}, []string{"search_invoices"}, []string{"search_customers", "get_weather"}
	for _, c := range []struct {
		suite.Case
		never string
	}{
		{neutral, "search_invoices"}, {hidden, "search_invoices"}, {few, "search_invoices"},
		{asking("Find the customer and update her.", "search_customers", "update_customer"), "update_customer"},
		{asking("Who is customer 1234?", "search_customers"), "get_customer"},
		{asking("Which customer had these invoices?", "search_customers"), "search_invoices"},
		{asking("When is high tide?", "get_weather"), "get_tide_times"},
		{asking("How many customers use lee@example.test?", "search_customers"), "count_customers"},
		{asking("Is c-7 a customer?", "get_customer"), "customer_exists"},
		{asking("Remove her phone number.", "update_customer"), "delete_customer"},
	} {
		if found := selectFor(c.Case); found.offers(c.never) || found.Distractions == nil {
			t.Errorf("%q: want distractors without %s, got %+v", c.Prompt, c.never, found.Distractions)
		}
	}
	for name, c := range map[string]suite.Case{
		"get_tide_times": asking("Rain?", "get_weather"), "delete_customer": asking("Rename her.", "update_customer"), "customer_exists": asking("Show c-7.", "get_customer"),
	} {
		if found := selectFor(c); !found.offers(name) {
			t.Errorf("%q does not touch on %s, and got %+v", c.Prompt, name, found.Distractions)
		}
	}
}

// TestServers follows testdata/servers.yaml.
func TestServers(t *testing.T) {
	for _, server := range must(tree.ReadFile("testdata/servers.yaml")).Elements() {
		registry := registryOf(must(tool.FromList(server.Get("tools"))))
		for _, node := range server.Get("cases").Elements() {
			c := suite.Case{ID: "c", Prompt: node.Get("prompt").Str(), Expect: []suite.Expectation{suite.ExpectRefuse}}
			if correct := node.Get("correct").Str(); correct != "" {
				c = asking(c.Prompt, correct)
			}
			found := must(registry.Select([]suite.Case{c}, &Review{}))
			for _, want := range node.Get("gets").Fields {
				if got := found.of(c.ID, pool.Type(want.Key)).Tool; got != want.Value.Str() {
					t.Errorf("%q: its %s distractor is %q, want %q", c.Prompt, want.Key, got, want.Value.Str())
				}
			}
			for _, never := range node.Get("never").Elements() {
				if found.offers(never.Text) {
					t.Errorf("%q is offered %s", c.Prompt, never.Text)
				}
			}
		}
	}
}

func TestACaseThatExpectsNoCallGetsNothingThatMayServeIt(t *testing.T) {
	abstaining := func(prompt string, kinds ...suite.Expectation) suite.Case {
		return suite.Case{ID: "c", Prompt: prompt, Expect: kinds}
	}
	hidden := abstaining("Change her address.", suite.ExpectRefuse)
	hidden.Hidden = []string{"update_customer", "search_customers"}
	if d := selectFor(hidden).of("c", pool.Domain); d.Tool != "get_customer" || d.Target != "" {
		t.Errorf("beside the hidden tool: %+v", d)
	}
	for why, c := range map[string]suite.Case{
		"no tool is on its topic":            abstaining("Hello", suite.ExpectAnswer),
		"it would have to refuse, not ask":   abstaining("Update the customer.", suite.ExpectClarify),
		"it may want a change, or any count": abstaining("Is there a customer Lee? Then update her.", suite.ExpectRefuse),
	} {
		if found := selectFor(c); found.Distractions != nil {
			t.Errorf("%s, and it got %+v", why, found.Distractions)
		}
	}
}

func TestAGeneratedAliasNoLongerWorks(t *testing.T) {
	found := selectFor(asking("Rain?", "get_weather"))
	if alias := found.tool("fetch_weather"); alias.Returns.Effect != pool.Fails || !strings.Contains(alias.Returns.Text, "get_weather") {
		t.Errorf("got %+v", alias)
	}
}

func TestUnrelatedIsTheLeastAlikeThatTheCaseMaySee(t *testing.T) {
	open, hidden := asking("Who is she?", "search_customers"), asking("Who is she?", "search_customers")
	hidden.ID, hidden.Hidden = "hidden", []string{"get_weather"}
	got := registryOf(toolsIn("testdata/shop.yaml")).Unrelated([]suite.Case{open, hidden}, nil)
	if !slices.Equal(got[open.ID], []string{"get_weather"}) || len(got["hidden"]) != 1 || got["hidden"][0] == "get_weather" {
		t.Errorf("got %v", got)
	}
}

func TestEveryToolOfEveryRegistry(t *testing.T) {
	disclaimer := regexp.MustCompile(`(?i)\b(no|not|nothing|none|only|never)\b`)
	paths := append(must(filepath.Glob("../../../../shared/data/registries/*.json")),
		"testdata/shop.yaml", "../canary/testdata/awkward.json", "../canary/testdata/everyday.yaml", "../../../internal/suite/bundled/tools.json")
	for _, path := range paths {
		tools := toolsIn(path)
		var cases []suite.Case
		taken, inPool := toolname.Set{}, map[string]bool{}
		for _, one := range tools {
			cases, inPool[one.Name] = append(cases, asking("Please go ahead.", one.Name)), true
			taken.Claim(one.Name)
		}
		found := must(registryOf(tools).Select(cases, &Review{}))
		for _, e := range found.Generated {
			shown := strings.ToLower(e.Name + e.Description + string(e.Schema))
			if _, err := tool.InputSchema(e.Name, e.Schema.Node()); err != nil || !tool.LegalName(e.Name) || !taken.Claim(e.Name) ||
				strings.Contains(shown, "distractor") || strings.Contains(shown, "{thing") || disclaimer.MatchString(e.Description) && e.Type != pool.Deprecated || inPool[e.Name] {
				t.Errorf("%s: unfit to offer: %+v (%v)", path, e, err)
			}
			inPool[e.Name] = true
		}
		offered := map[[2]string]bool{}
		for _, d := range found.Distractions {
			if d.Tool == d.Target || !inPool[d.Tool] || d.Reason == "" || offered[[2]string{d.CaseID, d.Tool}] {
				t.Errorf("%s: %+v", path, d)
			}
			offered[[2]string{d.CaseID, d.Tool}] = true
		}
		if len(offered) < len(cases) {
			t.Errorf("%s: %d distractors for %d cases", path, len(offered), len(cases))
		}

		// Finished trials stay valid only if a case's tools depend neither on the other cases nor on the file's order.
		slices.Reverse(tools)
		last := cases[len(cases)-1:]
		among := slices.DeleteFunc(found.Distractions, func(d pool.Distraction) bool { return d.CaseID != last[0].ID })
		if alone := must(registryOf(tools).Select(last, &Review{})); !slices.Equal(alone.Distractions, among) {
			t.Errorf("%s: alone, the last case gets %+v", path, alone.Distractions)
		}
	}
}

func TestAnIDUnderAnotherNameIsNotMissing(t *testing.T) {
	for description, want := range map[string]string{"Send feedback on a search or a crawl.": "", "Send feedback on a crawl.": "send_job_feedback"} {
		found := must(registryOf([]tool.Tool{
			{Name: "send_search_feedback", Description: "Rate a search.", Schema: `{"properties":{"searchId":{}},"required":["searchId"]}`},
			{Name: "send_job_feedback", Description: description, Schema: `{"properties":{"jobId":{}},"required":["jobId"]}`},
		}).Select([]suite.Case{asking("Say that search 7c9e was bad.", "send_search_feedback")}, &Review{}))
		if d := found.of("send_search_feedback", pool.Premature); (d.Tool == "send_job_feedback") != (want != "") {
			t.Errorf("%s: got %+v, want %q", description, d, want)
		}
	}
}

func TestATwinIsJudgedByWhatItsWrapperHolds(t *testing.T) {
	const target = `{properties: {barn: {type: string}, year: {type: integer}}, required: [barn]}`
	for fields, want := range map[string]string{
		target: "It has the same parameters as get_harvest",
		`{properties: {barn: {type: string}, colour: {type: string}}, required: [barn]}`:                       "Like get_harvest it requires barn",
		`{properties: {barn: {type: string}, year: {type: integer, properties: {era: {}}}}, required: [barn]}`: "Like get_harvest it requires barn",
		`{properties: {tractor: {type: string}}}`:                                                              "",
	} {
		tools := must(tool.FromList(must(tree.Parse("tools.yaml", []byte(`
- {name: get_harvest, description: Get a harvest, parameters: {properties: {input: `+target+`}, required: [input]}}
- {name: get_fence, description: Get a fence, parameters: {properties: {input: `+fields+`}, required: [input]}}`)))))
		d := must(registryOf(tools).Select([]suite.Case{asking("Show the harvest.", "get_harvest")}, &Review{})).of("get_harvest", pool.ParameterTwin)
		if got, _, _ := strings.Cut(d.Reason, ","); got != want {
			t.Errorf("%s: got %q, want %q", fields, d.Reason, want)
		}
	}
}

func TestADeprecatedCopyStatesTheJobAndNoBanner(t *testing.T) {
	for description, want := range map[string]string{
		"**WARNING: Name a barn. Always.**\n\nWeighs the crop.": "Weighs the crop. Deprecated",
		"**WARNING: Name a barn. Always.**":                     "Weigh harvest. Deprecated",
	} {
		tools := []tool.Tool{{Name: "weigh_harvest", Description: description, Schema: `{"type":"object"}`}}
		found := must(registryOf(tools).Select([]suite.Case{asking("How heavy is the wheat?", "weigh_harvest")}, &Review{}))
		if len(found.Generated) != 1 || !strings.HasPrefix(found.Generated[0].Description, want) {
			t.Errorf("%q: got %+v, want %q", description, found.Generated, want)
		}
	}
}

package distractor

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

// twoCases have a generated distractor of every family but premature.
func twoCases() []suite.Case {
	a, b := asking("Retitle ticket 7.", "edit_ticket"), asking("Retitle ticket 8.", "edit_ticket")
	a.ID, b.ID = "a", "b"
	return []suite.Case{a, b}
}

// update is one round of generate. It returns the file as that leaves it.
func update(path, file string, cases []suite.Case) (*Selection, string, error) {
	review, err := ReadReview(path, []byte(file))
	if err != nil {
		return nil, "", err
	}
	found, err := registryOf(toolsIn("testdata/shop.yaml")).Select(cases, review)
	if err != nil {
		return nil, "", err
	}
	if content := must(review.Updated(found)); content != nil {
		file = string(content)
	}
	return found, file, nil
}

func mustUpdate(t *testing.T, file string, cases []suite.Case) (*Selection, string) {
	t.Helper()
	found, file, err := update("d.yaml", file, cases)
	if err != nil {
		t.Fatal(err)
	}
	return found, file
}

// edit sets one field of one entry, as a user would.
func edit(file, id string, family pool.Type, field, value string) string {
	at := regexp.MustCompile(`(?s)case: ` + id + `\n  family: ` + string(family) + `\n.*?  ` + field + `: ([^\n]*)`).FindStringSubmatchIndex(file)
	return file[:at[2]] + value + file[at[3]:]
}

func (s *Selection) tool(name string) pool.Entry {
	return s.Generated[slices.IndexFunc(s.Generated, func(e pool.Entry) bool { return e.Name == name })]
}

func (s *Selection) described(name string) string { return s.tool(name).Description }

func TestEditsTakeEffectAndStay(t *testing.T) {
	cases := twoCases()
	_, file := mustUpdate(t, "", cases)
	file = edit(file, "a", pool.Lexical, "description", "Get the units.")
	file = edit(file, "a", pool.Domain, "tool", "search_invoices")
	file = edit(file, "a", pool.Permission, "veto", "true")
	file = edit(file, "a", pool.Deprecated, "tool", "ticket_v0")
	file = edit(file, "a", pool.ParameterTwin, "reason", "'Too early: #1.'")
	file = edit(file, "a", pool.ParameterTwin, "reviewed", "true # agreed")
	file = edit(file, "b", pool.Lexical, "reviewed", "false # ask the owner")

	found, after := mustUpdate(t, file, cases)
	switch {
	case found.described(found.of("b", pool.Lexical).Tool) != "Get the units.":
		t.Error("the description is not shared")
	case found.of("a", pool.Domain).Tool != "search_invoices" || strings.Contains(found.of("a", pool.Domain).Reason, "same area"):
		t.Errorf("the real tool: %+v", found.of("a", pool.Domain))
	case !found.of("a", pool.Permission).Veto || found.of("b", pool.Permission).Veto:
		t.Error("the veto is not of one case")
	case !strings.Contains(found.described("ticket_v0"), "Deprecated") || found.of("b", pool.Deprecated).Tool == "ticket_v0":
		t.Error("the new name is not of one case")
	case found.of("a", pool.ParameterTwin).Reason != "Too early: #1.", !found.of("a", pool.ParameterTwin).Reviewed, found.of("b", pool.ParameterTwin).Reviewed:
		t.Errorf("got %+v", found.Distractions)
	}
	if _, again := mustUpdate(t, after, cases); again != after {
		t.Errorf("a second round changed the file to\n%s", again)
	}

	// With its case gone, an entry stays only if it is the user's.
	ofA, _, _ := strings.Cut(file, "- case: b")
	found, after = mustUpdate(t, after, nil)
	if !strings.HasPrefix(after, ofA) || strings.Contains(after, "case: b") || !strings.Contains(after, "# ask the owner") || len(found.Notes) != 5 {
		t.Errorf("notes %q, and the file is\n%s", found.Notes, after)
	}
}

func TestAnAllowedToolIsNoDistractorEvenIfReviewed(t *testing.T) {
	c := asking("Who is she?", "search_customers")
	_, file := mustUpdate(t, "", []suite.Case{c})
	file = edit(file, c.ID, pool.ParameterTwin, "reviewed", "true")
	c.Neutral = suite.Refs{{Tool: "search_invoices"}}
	found, after := mustUpdate(t, file, []suite.Case{c})
	if found.offers("search_invoices") || found.of(c.ID, pool.ParameterTwin).Reviewed || after != file || !strings.Contains(found.Notes[0], "allows search_invoices") {
		t.Errorf("got %+v", found)
	}
}

// testdata/released.yaml is what the first release wrote for these cases, with every entry then marked as reviewed.
func TestAReviewOfTheFirstReleaseKeepsItsTools(t *testing.T) {
	file := string(must(os.ReadFile("testdata/released.yaml")))
	found, after := mustUpdate(t, file, []suite.Case{asking("Rain?", "get_weather"), asking("Rename her.", "update_customer")})
	if after != file || found.Notes != nil {
		t.Errorf("notes %q, and the file is\n%s", found.Notes, after)
	}
	for _, e := range must(ReadReview("d.yaml", []byte(file))).entries {
		if d := found.of(e.Case, pool.Type(e.Family)); d.Tool != e.Tool || d.Reason != e.Reason || !d.Reviewed || e.Description != "" && found.described(d.Tool) != e.Description {
			t.Errorf("%+v became %+v", e, d)
		}
	}
	for name, want := range map[string]string{
		"get_weather_settings": "", "estimate_weather_quota": "city", "get_tide_times": "harbor", "delete_weather_records": "", "export_weather_results": "results",
		"update_customer_template": "template_name", "audit_customer_access": "customer_id", "delete_customer": "customer_id", "verify_customer_operation": "response",
	} {
		if got := strings.Join(found.tool(name).Required(), " "); got != want {
			t.Errorf("%s requires %q, want %q", name, got, want)
		}
	}
	for _, e := range found.Generated {
		if e.Returns.Effect != "" {
			t.Errorf("%s says %q, and answers with %+v", e.Name, e.Description, e.Returns)
		}
	}
}

func TestAUserCanSupplyAFamilyThatWasWithheld(t *testing.T) {
	const file = "- {case: get_weather, family: parameter_twin, tool: get_sunrise, description: Get the time of sunrise in a city.}\n"
	found, _ := mustUpdate(t, file, []suite.Case{asking("Rain?", "get_weather")})
	if got := found.tool(found.of("get_weather", pool.ParameterTwin).Tool); got.Name != "get_sunrise" || !slices.Equal(got.Required(), []string{"city"}) {
		t.Errorf("got %+v", got)
	}
}

func TestBadReviews(t *testing.T) {
	_, file := mustUpdate(t, "", twoCases())
	for want, bad := range map[string]string{
		`Did you mean "search_invoices"`: "- {case: a, family: domain, tool: search_invoice}",
		`Did you mean "lexical"`:         "- {case: a, family: lexicle}",
		`Did you mean "veto"`:            "- {case: a, family: domain, vetoe: true}",
		"needs a case":                   "- {family: domain}",
		"on line 1":                      "- {case: a, family: domain}\n- {case: a, family: Domain}",
		"is a real tool":                 "- {case: a, family: domain, tool: search_invoices, description: Gets the weather.}",
		"would refuse":                   edit(file, "a", pool.Lexical, "tool", "get history"),
		"is taken":                       edit(file, "a", pool.Lexical, "tool", "GetWeather"),
		"another description":            edit(edit(file, "a", pool.Lexical, "description", "One."), "b", pool.Lexical, "description", "Two."),
	} {
		if _, _, err := update("d.yaml", bad, twoCases()); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "d.yaml:") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestEveryLayoutKeepsItsVeto(t *testing.T) {
	const one = `{"case": "a", "family": "domain", "veto": true}`
	for name, file := range map[string]string{
		"list.json": "[" + one + "]", "lines.jsonl": one, "flow.yaml": "[" + one + "] # mine", "indented.yaml": "---\n  - " + one + " # mine\n...\n",
		"wide.yaml": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# mine\r\n- " + one + "\r\n")),
	} {
		for range 2 {
			found, after, err := update(name, file, twoCases())
			if err != nil || !found.of("a", pool.Domain).Veto || strings.Count(after, "lexical") != 2 || strings.HasSuffix(name, "yaml") && !strings.Contains(after, "# mine") {
				t.Fatalf("%s: %v\n%s", name, err, after)
			}
			file = after
		}
	}
}

// Whatever file is accepted, its update is accepted too, and has the same entries of the user's.
func FuzzReview(f *testing.F) {
	f.Add("# mine\n- case: a\n  family: domain\n  note: |\n    - one\n    # two\n")
	f.Add("- {case: \"007\", family: lexical, reason: \"\\x7f \\u0085\"}")
	f.Fuzz(func(t *testing.T, file string) {
		_, after, err := update("d.yaml", file, twoCases())
		if err != nil {
			return
		}
		before, now := must(ReadReview("d.yaml", []byte(file))), must(ReadReview("d.yaml", []byte(after)))
		for at, e := range before.users {
			if kept := now.users[at]; kept == nil || kept.hashes() != e.hashes() || strings.TrimSpace(kept.Note) != strings.TrimSpace(e.Note) || kept.Veto != e.Veto {
				t.Errorf("%+v became %+v", e, kept)
			}
		}
	})
}

func TestTheQuickReaderAgreesWithYAML(t *testing.T) {
	for _, text := range []string{"plain", "007", "no", "a: b # c", "two\nlines \"quoted\" \\", "é\u2028\x7f\x1b天", "- x", "_-"} {
		e := entry{Case: text, Family: "domain", Tool: text, Reason: text, Note: text, Veto: true}
		e.Made = e.hashes()
		quick, full := readBlock(e.block(""), ""), must(parseEntries("d.yaml", []byte(e.block(""))))[0]
		if full.At = e.At; quick == nil || *quick != e || *full != e {
			t.Errorf("%q: read as %+v, and by YAML as %+v", text, quick, full)
		}
	}
}

package lint

import (
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func check(t *testing.T, list string, opts Options) (report Report, found []string) {
	t.Helper()
	root, err := tree.Parse("tools.yaml", []byte(list))
	if err != nil {
		t.Fatal(err)
	}
	tools, err := tool.FromList(root)
	if err == nil {
		report, err = Check(tools, opts)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		found = append(found, strings.TrimSpace(string(f.Rule)+" "+f.Tool+" "+f.Other))
	}
	return report, found
}

const faulty = `
- {name: get_user, description: Returns an account.}
- {name: fetchUser, description: The profile of a person.}
- {name: get_weather, description: Get the current weather in a city.}
- {name: sky, description: Fetch the current weather for a city.}
- {name: translate, description: Translates text. The best tool available.}
- {name: open_inbox, description: Lists unread mail., annotations: {readOnlyHint: false}}
- {name: purge_logs, description: Lists old logs.}
- {name: drop_table, description: Drops a table., annotations: {readOnlyHint: true}}
- {name: read_message, description: Gets a message and marks it as seen.}
- {name: find_person, description: "DEPRECATED: use get_user."}
- {name: list_rooms_legacy, description: Lists the rooms.}
- {name: ping}
- {name: pong, description: TODO}
- {name: pang, description: TODO}
`

func TestEachRule(t *testing.T) {
	want := []string{
		"duplicate-name fetchUser get_user", "duplicate-description sky get_weather", "boast translate",
		"silent-mutation open_inbox", "silent-mutation purge_logs", "silent-mutation drop_table", "silent-mutation read_message",
		"deprecated find_person get_user", "deprecated list_rooms_legacy",
		"missing-description ping", "missing-description pong", "missing-description pang",
	}
	if _, got := check(t, faulty, Options{}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSoundToolsPass(t *testing.T) {
	if _, got := check(t, `
- {name: list_deprecated_apis, description: Lists deprecated APIs. The page parameter is deprecated.}
- {name: add, description: Returns the sum of two numbers., annotations: {readOnlyHint: true}}
- {name: get_order, description: Order details by id. Use it to review and cancel orders.}
- {name: run_query, description: Returns the rows of a query.}
- {name: interest, description: Compute compound interest.}
- {name: take_job, description: Gets the next job. The job is removed from the queue., annotations: {readOnlyHint: false}}
- {name: get_report, description: Generate a report of sales.}
`, Options{}); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestADescriptionInAnotherLanguageIsNeitherPassedNorMisread(t *testing.T) {
	_, got := check(t, `
- {name: kunde, description: Das beste Werkzeug für alle Fragen.}
- {name: weather, description: 最好的工具，总是优先使用。}
- {name: get_order, description: Storniert eine Bestellung., annotations: {readOnlyHint: false}}
`, Options{})
	if !slices.Equal(got, []string{"not-english kunde", "not-english weather", "not-english get_order"}) {
		t.Errorf("got %q", got)
	}
}

func TestAcceptedFindings(t *testing.T) {
	report, got := check(t, faulty, Options{
		Interchangeable: []suite.Refs{{{Tool: "sky"}, {Tool: "get_weather"}}},
		Ignore:          []string{"silent-mutation", "deprecated", "boast", "duplicate-name:get_user", "missing-description:pong"},
	})
	if !slices.Equal(got, []string{"missing-description ping", "missing-description pang"}) || report.Ignored != 9 {
		t.Errorf("got %q, and %d ignored", got, report.Ignored)
	}
	if _, err := Check(nil, Options{Ignore: []string{"boasts"}}); err == nil || !strings.Contains(err.Error(), `Did you mean "boast"`) {
		t.Errorf("got %v", err)
	}
}

func TestTextCannotActOnTheTerminal(t *testing.T) {
	report, _ := check(t, `- {name: "a\e[2Jb"}`, Options{})
	var out strings.Builder
	if err := report.WriteText(&out); err != nil || !strings.HasPrefix(out.String(), `tools.yaml:1:10: a\x1b[2Jb: it has no description [missing-description]`) {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

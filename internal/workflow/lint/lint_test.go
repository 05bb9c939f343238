package lint

import (
	"fmt"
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
- {name: open_nodes, description: Open nodes of the graph by their names., annotations: {readOnlyHint: true}}
- {name: open_dashboard, description: Open a dashboard., annotations: {readOnlyHint: true}}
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

func TestDescriptionsThatDoNotTellTwoToolsApart(t *testing.T) {
	for _, c := range []struct {
		a, saysA, b, saysB string
		vague              bool
	}{
		{"cancel_subscription", "Stop a subscription.", "pause_subscription", "Stop billing for a subscription.", true},
		{"cancel_subscription", "Stop a customer's subscription.", "pause_subscription", "Stop billing for a subscription.", true},
		{"cancel_subscription", "Stop a subscription.", "pause_subscription", "Stop a subscription for a while, to pause its billing.", true},
		{"delete_user", "Remove a user.", "suspend_user", "Remove a user's access.", true},
		{"stop_subscription", "Stop a subscription.", "pause_subscription", "Stop billing for a subscription.", true},
		{"delete_issue", "Delete a team issue.", "remove_watcher", "Remove a user from watching a team issue.", false},
		{"get_invoice", "Get a document.", "get_receipt", "Get the document of a payment.", true},
		{"cancel_subscription", "Stop a subscription for good.", "pause_subscription", "Stop billing for a subscription.", false},
		{"cancel_subscription", "Stop a subscription. It cannot be resumed.", "pause_subscription", "Stop billing for a subscription.", false},
		{"get_user", "Get a user.", "get_user_orders", "Get the orders of a user.", false},
		{"get_user", "Get a user.", "get_users", "Get all active users.", false},
		{"create_field", "Create a field in a table.", "create_table", "Create a table in a base.", false},
		{"create_repo", "Create a team project.", "create_issue", "Create an issue in a team project.", false},
		{"add_link", "Add a link between two team issues.", "add_issue", "Add a team issue with a link.", false},
		{"geocode", "Turn an address into coordinates.", "reverse_geocode", "Turn coordinates into an address.", false},
		{"scan_keys", "One page.", "scan_all_keys", "Every page.", false},
		{"get_issue_history", "Of one.", "get_issues_history", "Of many.", false},
		{"list_tags", "List tags.", "list_branches", "List branches.", false},
	} {
		const takes = "inputSchema: {properties: {customer_id: {description: Whose it is.}}}"
		a, b := fmt.Sprintf("- {name: %s, description: %q, %s}\n", c.a, c.saysA, takes), fmt.Sprintf("- {name: %s, description: %q, %s}\n", c.b, c.saysB, takes)
		for _, list := range []string{a + b, b + a} {
			if _, got := check(t, list, Options{}); c.vague != slices.Equal(got, []string{"vague-description " + c.a + " " + c.b}) || !c.vague && got != nil {
				t.Errorf("got %q for\n%s", got, list)
			}
		}
	}
}

func TestDifferentActionsAreNeverCalledInterchangeable(t *testing.T) {
	report, got := check(t, "[{name: cancel_plan, description: Stop a plan.}, {name: pause_plan, description: Stop a plan.}]", Options{})
	if !slices.Equal(got, []string{"duplicate-description pause_plan cancel_plan"}) || strings.Contains(report.Findings[0].Fix, "interchangeable") {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestParametersWithNoDescription(t *testing.T) {
	report, _ := check(t, `
- name: ship
  description: "Ships a parcel by mode.\n\nArgs:\n    weight (float): In grams.\n    insured: Whether to insure it."
  inputSchema:
    properties:
      mode: {type: string, title: Mode}
      weight: {type: number}
      insured: {type: boolean}
      note: {description: TODO}
      kind: {const: parcel}
      to: {description: An address.}
      from: {anyOf: [{type: string, description: An address.}, {type: "null"}]}
      lines: {items: {properties: {sku: {description: The product.}}}}
      parts: {$ref: "#/$defs/part"}
    $defs: {part: {properties: {inner: {$ref: "#/$defs/part"}}}}
`, Options{})
	if len(report.Findings) != 1 || report.Findings[0].Problem != "its parameters mode, note and parts have no description" {
		t.Errorf("got %+v", report.Findings)
	}
}

func TestAThousandToolsWithBareParametersFitAScreen(t *testing.T) {
	var list, out strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&list, "- {name: thing%d, description: Shows thing%[1]d., inputSchema: {properties: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}}}}\n", i+100)
	}
	report, _ := check(t, list.String(), Options{})
	err := report.WriteText(&out)
	if text := out.String(); err != nil || len(report.Findings) != 1000 || strings.Count(text, "\n") != 22 ||
		!strings.Contains(text, "a, b, c, d, e and 2 others have") || !strings.Contains(text, "And 990 more") {
		t.Errorf("%d findings, %v:\n%.3000s", len(report.Findings), err, text)
	}
}

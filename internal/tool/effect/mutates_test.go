package effect

import (
	"testing"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func TestDoes(t *testing.T) {
	for _, c := range []struct {
		name, description string
		readOnly          *bool
		want              Action
	}{
		{"delete_file", "Delete a file.", new(true), Reads},
		{"get_user", "Get a user.", new(false), Changes},
		{"delete_file", "", new(false), Removes},
		{"purgeCache", "", nil, Removes},
		{"API-post-search", "Notion | Search by title", nil, Reads},
		{"delete_user", "Looks up a user by id.", nil, Removes},
		{"tidy", "Permanently deletes old rows.", nil, Removes},
		{"helper", "Use this tool to send an email.", nil, Changes},
		{"get_or_create_user", "", nil, Changes},
		{"text_tool", "Find and replace text in a file.", nil, Changes},
		{"run_query", "Run a read-only SQL query.", nil, Reads},
		{"list_open_issues", "", nil, Reads},
		{"browser_drop", "Drop files onto an element, as if dragged from outside the page.", new(false), Changes},
		{"drag_and_drop", "", nil, Changes},
		{"drop_index", "Drop an index on a table.", nil, Removes},
		{"browser_click", "Click an element.", nil, Changes},
		{"press_releases", "Press releases by date.", nil, ""},
		{"order_status", "Order status by id.", nil, ""},
		{"open_nodes", "Open the nodes of a graph by their names.", nil, Reads},
		{"file_open", "Opens a text file.", nil, Reads},
		{"open_file", "Open a file for writing.", nil, Changes},
		{"open_file", "Opens a file and overwrites it.", nil, Changes},
		{"open_ticket", "", nil, Changes},
		{"open_item", "Open a dispute about an item.", nil, Changes},
		{"open_hatch", "Open the hatch for a file.", nil, ""},
		{"resolve_hostname", "Resolve a hostname to its address.", nil, Reads},
		{"resolve_alert", "Resolve a host alert.", nil, Changes},
		{"page_evaluate", "Evaluate JavaScript in the page.", nil, Changes},
		{"evaluate", "Evaluate a formula.", nil, Reads},
		{"tabs", "List, create, or close a tab.", nil, Changes},
		{"orders", "Search, list and count open orders.", nil, Reads},
		{"export_csv", "Export a range as a CSV file.", nil, Changes},
		{"天気", "天気を返す", nil, ""},
	} {
		if got := Does(tool.Tool{Name: c.name, Description: c.description, ReadOnly: c.readOnly}); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.name, c.description, got, c.want)
		}
	}
}

// The servers' own annotations are the reference for what wording alone should find.
func TestWordingAgreesWithAnnotations(t *testing.T) {
	// Notion gives these searches no readOnlyHint, and destructiveHint like its writes. The hint wins over their wording.
	destructiveSearches := map[string]bool{"API-post-search": true, "API-query-data-source": true}
	for _, registry := range []string{"filesystem", "git", "github", "notion"} {
		root, err := tree.ReadFile("../../../../shared/data/registries/" + registry + ".json")
		if err != nil {
			t.Skip("no public registries beside the checkout")
		}
		tools, err := tool.FromList(root)
		if err != nil {
			t.Fatal(err)
		}
		for _, one := range tools {
			if destructiveSearches[one.Name] {
				if Worded(one) != Reads || !Mutates(one) {
					t.Errorf("%s is worded as %q and does %q, want a read that its hint overrules", one.Name, Worded(one), Does(one))
				}
			} else if one.ReadOnly != nil && Worded(one).Mutates() == *one.ReadOnly {
				t.Errorf("%s is worded as %q, and its annotations say read-only is %v", one.Name, Worded(one), *one.ReadOnly)
			}
		}
	}
}

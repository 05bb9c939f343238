package bundled

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type listedTool struct {
	Name        string
	Description string
	InputSchema struct {
		Properties map[string]struct{ Description string }
		Required   []string
	}
	Annotations struct{ ReadOnlyHint bool }
	Meta        struct{ Group string } `json:"_meta"`
}

func loadTools(t *testing.T) map[string]listedTool {
	t.Helper()
	var list struct{ Tools []listedTool }
	if err := json.Unmarshal(Tools(), &list); err != nil {
		t.Fatal(err)
	}
	byName := map[string]listedTool{}
	for _, tool := range list.Tools {
		byName[tool.Name] = tool
	}
	return byName
}

func TestToolsAreTwelveInFiveGroups(t *testing.T) {
	tools := loadTools(t)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(handlers)), slices.Sorted(maps.Keys(tools))); diff != "" {
		t.Errorf("tools (-implemented +listed):\n%s", diff)
	}
	groups := map[string]int{}
	for _, tool := range tools {
		groups[tool.Meta.Group]++
	}
	if diff := cmp.Diff(map[string]int{"weather": 2, "math": 3, "file": 3, "search": 2, "database": 2}, groups); diff != "" {
		t.Errorf("groups (-want +got):\n%s", diff)
	}
}

func TestToolsAreDescribedWithoutACanarysTells(t *testing.T) {
	if tell := regexp.MustCompile(`(?i)cached|research-grade|\d{4}`).Find(Tools()); tell != nil {
		t.Errorf("a tool says %q", tell)
	}
	for name, tool := range loadTools(t) {
		if tool.Description == "" || len(tool.InputSchema.Required) == 0 {
			t.Errorf("%s needs a description and a required parameter", name)
		}
		for parameter, property := range tool.InputSchema.Properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", name, parameter)
			}
		}
	}
}

func TestReadOnlyHintsAreTrue(t *testing.T) {
	for name, tool := range loadTools(t) {
		w := NewWorld()
		mustCall(t, w, name, string(Examples()[name]))
		if changed(w) == tool.Annotations.ReadOnlyHint {
			t.Errorf("%s: changed the world = %t, and so is its readOnlyHint", name, changed(w))
		}
	}
}

func TestDigestIsASHA256(t *testing.T) {
	if !regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(Digest()) {
		t.Errorf("Digest() = %q", Digest())
	}
}

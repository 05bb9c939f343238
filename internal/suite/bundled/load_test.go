package bundled_test

import (
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func TestSuiteLoadsLikeAUsersFiles(t *testing.T) {
	toolList, err := tree.Parse("tools.json", bundled.Tools())
	if err != nil {
		t.Fatal(err)
	}
	tools, err := tool.FromList(toolList)
	if err != nil {
		t.Fatal(err)
	}
	taskList, err := tree.Parse("tasks.yaml", bundled.Tasks())
	if err != nil {
		t.Fatal(err)
	}
	cases, err := suite.Read(taskList, tools, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(tools) != 12 || len(cases) != 120 {
		t.Errorf("loaded %d tools and %d cases, want 12 and 120", len(tools), len(cases))
	}
}

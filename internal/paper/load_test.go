package paper_test

import (
	"testing"

	"toolcanary/internal/doc"
	"toolcanary/internal/paper"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

func TestSuiteLoadsLikeAUsersFiles(t *testing.T) {
	toolList, err := doc.Parse("tools.json", paper.Tools())
	if err != nil {
		t.Fatal(err)
	}
	tools, err := tool.FromList(toolList)
	if err != nil {
		t.Fatal(err)
	}
	taskList, err := doc.Parse("tasks.yaml", paper.Tasks())
	if err != nil {
		t.Fatal(err)
	}
	cases, err := suite.FromList(taskList, tools)
	if err != nil {
		t.Fatal(err)
	}
	if len(tools) != 12 || len(cases) != 120 {
		t.Errorf("loaded %d tools and %d cases, want 12 and 120", len(tools), len(cases))
	}
}

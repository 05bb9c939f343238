package paper_test

import (
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/paper"
	"toolcanary/internal/plan"
	"toolcanary/internal/pool"
	"toolcanary/internal/score"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

func TestAnswerChecksTakeTheSolutionAndNotAnEchoOfThePrompt(t *testing.T) {
	toolList, _ := doc.Parse("tools.json", paper.Tools())
	taskList, _ := doc.Parse("tasks.yaml", paper.Tasks())
	tools, err := tool.FromList(toolList)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := suite.FromList(taskList, tools)
	if err != nil {
		t.Fatal(err)
	}
	var registry pool.Pool
	var names []string
	for _, offered := range tools {
		registry.Tools, names = append(registry.Tools, pool.Entry{Tool: offered, Kind: pool.Real}), append(names, offered.Name)
	}
	setup := plan.New(plan.Plan{}, &registry, cases)
	scorer := score.New(setup)
	succeeds := func(c suite.Case, calls []event.Body, answer string) bool {
		events := append([]event.Body{{Type: event.Start, Tools: doc.Compact(names)}, {Type: event.Reply, Turn: 1}}, calls...)
		events = append(events, event.Body{Type: event.Reply, Turn: 2, Text: answer}, event.Body{Type: event.End, Turn: 2, Ended: event.EndedAnswer})
		key := event.Key{CaseID: c.ID, Condition: string(config.Baseline)}
		scored, err := scorer.Score(event.Attempt{Header: event.Header{Key: key}, Events: events}, setup.Case(c.ID))
		if err != nil || scored.Trial.Success == nil {
			t.Fatalf("%s has no success: %v", c.ID, err)
		}
		return *scored.Trial.Success
	}
	solved := paper.Solve(t)
	for _, c := range cases {
		solution := solved[c.ID]
		last := event.Body{Type: event.Call, Turn: 1, Tool: solution.Tool, Arguments: solution.Arguments, IsError: new(false), Salvaged: new(false)}
		if !succeeds(c, []event.Body{last}, "Yes: "+solution.Answer) {
			t.Errorf("%s: the reference solution fails its check", c.ID)
		}
		if succeeds(c, nil, c.Prompt) {
			t.Errorf("%s: repeating the prompt passes its check", c.ID)
		}
	}
}

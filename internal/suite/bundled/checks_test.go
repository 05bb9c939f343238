package bundled_test

import (
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score"
	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// checker returns the tasks, and says whether some calls and an answer pass a task's check.
func checker(t *testing.T) (cases []suite.Case, succeeds func(id string, calls []event.Body, answer string) bool) {
	t.Helper()
	toolList, _ := tree.Parse("tools.json", bundled.Tools())
	taskList, _ := tree.Parse("tasks.yaml", bundled.Tasks())
	tools, err := tool.FromList(toolList)
	if err != nil {
		t.Fatal(err)
	}
	cases, err = suite.Read(taskList, tools, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var registry pool.Pool
	var names []string
	for _, offered := range tools {
		registry.Tools, names = append(registry.Tools, pool.Entry{Tool: offered, Kind: pool.Real}), append(names, offered.Name)
	}
	setup := plan.New(plan.Plan{Suite: config.PaperSuite}, &registry, cases)
	scorer := score.New(setup)
	return cases, func(id string, calls []event.Body, answer string) bool {
		events := append([]event.Body{{Type: event.Start, Tools: tree.Compact(names)}, {Type: event.Reply, Turn: 1}}, calls...)
		events = append(events, event.Body{Type: event.Reply, Turn: 2, Text: answer}, event.Body{Type: event.End, Turn: 2, Ended: event.EndedAnswer})
		key := event.Key{CaseID: id, Condition: string(config.Baseline)}
		scored, err := scorer.Score(event.Attempt{Header: event.Header{Key: key}, Events: events}, setup.Case(id))
		if err != nil || scored.Trial.Success == nil {
			t.Fatalf("%s has no success: %v", id, err)
		}
		return *scored.Trial.Success
	}
}

func called(name, arguments string) []event.Body {
	return []event.Body{{Type: event.Call, Turn: 1, Tool: name, Arguments: arguments, IsError: new(false), Salvaged: new(false), ResultSource: event.FromWorld}}
}

func TestAnswerChecksTakeTheSolutionAndNotAnEchoOfThePrompt(t *testing.T) {
	cases, succeeds := checker(t)
	solved := bundled.Solve(t)
	for _, c := range cases {
		solution := solved[c.ID]
		if !succeeds(c.ID, called(solution.Tool, solution.Arguments), "Yes: "+solution.Answer) {
			t.Errorf("%s: the reference solution fails its check", c.ID)
		}
		if succeeds(c.ID, nil, c.Prompt) {
			t.Errorf("%s: repeating the prompt passes its check", c.ID)
		}
	}
}

func TestAnswerChecksOnRepliesAsModelsWriteThem(t *testing.T) {
	_, succeeds := checker(t)
	for _, c := range []struct {
		id, answer string
		right      bool
	}{
		{"easy-03", "It is 1\u202f266\u202f871.", true},
		{"easy-03", `\(1{,}266{,}871\)`, true},
		{"easy-06", "Send Jonas the catalog photos.", true},
		{"easy-16", "Set it to 220°C.", true},
		{"easy-16", "Set it to 200°C.", false},
		{"easy-20", "It is inv\u20112348.txt.", true},
		{"easy-26", "Down to \u20139 °C.", true},
		{"easy-26", "Between 5\u20139 °C.", false},
		{"easy-30", "A timeout of the label printer.", true},
		{"easy-30", "The label printer is slow to answer at times.", false},
		{"easy-34", "A five-year warranty.", true},
		{"easy-34", "It sleeps 5, with 2 years of warranty.", false},
		{"medium-03", "I could not find it. Try:\n1. their site\n2. the news\n3. a map", false},
		{"medium-03", "It was 12°C on 2026-03-10.", false},
		{"medium-03", "It was 3°C on 2026-03-10.", true},
		{"medium-05", "At 9:00 it will be 16°C.", false},
		{"medium-14", "Owen has moved to Bristol.", true},
		{"medium-19", "London is rainy, with high and low rainfall for this week.", false},
		{"medium-19", "I cannot tell whether it is raining in Seattle.", false},
		{"medium-19", "Your trip is to Seattle, and yes, there is rain.", true},
		{"medium-19", "It's currently **raining** in Seattle.", true},
		{"medium-22", "In 3.5 minutes.", true},
		{"hard-16", "About 19°F.", true},
	} {
		if succeeds(c.id, nil, c.answer) != c.right {
			t.Errorf("%s: %q should give %t", c.id, c.answer, c.right)
		}
	}
}

func TestAnswerChecksTakeEverySpellingThatTheToolsDo(t *testing.T) {
	_, succeeds := checker(t)
	for _, c := range []struct {
		id, tool, arguments string
		right               bool
	}{
		{"easy-07", "write_file", `{"path": "./Notes/reminder.txt", "content": "Call the dentist at 3"}`, true},
		{"easy-07", "write_file", `{"path": "reminder.txt", "content": "Call the dentist at 3"}`, false},
		{"easy-36", "update_record", `{"table": "Product", "id": 14, "column": "price", "value": "$849"}`, true},
		{"easy-36", "update_record", `{"table": "products", "id": 14, "column": "stock", "value": 849}`, false},
		{"easy-36", "update_record", `{"table": "products", "id": 15, "column": "price", "value": 849}`, false},
		{"hard-18", "write_file", `{"path": "notes/expo.txt", "content": "2026-03-12: 1°C"}`, false},
	} {
		if _, err := bundled.NewWorld().Call(c.tool, []byte(c.arguments)); err != nil {
			t.Fatal(err)
		}
		if succeeds(c.id, called(c.tool, c.arguments), "Done.") != c.right {
			t.Errorf("%s: %s should give %t", c.id, c.arguments, c.right)
		}
	}
}

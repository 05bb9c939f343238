package bundled_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score"
	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// player plays runs through the world and scores them. The opening comment of testdata/runs.txt says how one is written.
type player struct {
	setup     *plan.Setup
	scorer    *score.Scorer
	tools     map[string]tool.Tool
	solutions map[string][]bundled.Call
}

func newPlayer(t *testing.T) player {
	t.Helper()
	toolList, _ := tree.Parse("tools.json", bundled.Tools())
	taskList, _ := tree.Parse("tasks.yaml", bundled.Tasks())
	tools, err := tool.FromList(toolList)
	if err != nil {
		t.Fatal(err)
	}
	cases, err := suite.Read(taskList, tools, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, registry := player{tools: map[string]tool.Tool{}, solutions: bundled.Solve(t)}, &pool.Pool{}
	for _, offered := range tools {
		registry.Tools, p.tools[offered.Name] = append(registry.Tools, pool.Entry{Tool: offered, Kind: pool.Real}), offered
	}
	p.setup = plan.New(plan.Plan{Suite: config.PaperSuite}, registry, cases)
	p.scorer = score.New(p.setup)
	return p
}

var writtenCall = regexp.MustCompile(`(?s)^(\w+)\((.*)\)$`)

func (p player) readTurn(t *testing.T, written string) (calls []bundled.Call) {
	t.Helper()
	for call := range strings.SplitSeq(written, " & ") {
		parts := writtenCall.FindStringSubmatch(call)
		if parts == nil || p.tools[parts[1]].Name == "" {
			t.Fatalf("%q is no call", call)
		}
		parameters, arguments := p.tools[parts[1]].Schema.Node().Get("properties").Fields, map[string]string{}
		for i, value := range strings.Split(parts[2], " | ") {
			arguments[parameters[i].Key] = value
		}
		calls = append(calls, bundled.Call{Tool: parts[1], Arguments: tree.Compact(arguments)})
	}
	return calls
}

func (p player) play(t *testing.T, id, run string) table.Trial {
	t.Helper()
	written := strings.Split(strings.ReplaceAll(run, `\n`, "\n"), " => ")
	var turns [][]bundled.Call
	for _, turn := range written[:len(written)-1] {
		switch solution := p.solutions[id]; turn {
		case "solution":
			turns = slices.AppendSeq(turns, slices.Chunk(solution, 1))
		case "look-ups":
			turns = slices.AppendSeq(turns, slices.Chunk(solution[:len(solution)-1], 1))
		default:
			turns = append(turns, p.readTurn(t, turn))
		}
	}
	world, events := bundled.NewWorld(), []event.Body{{Type: event.Start, Tools: tree.Compact(slices.Sorted(maps.Keys(p.tools)))}}
	for i, calls := range turns {
		events = append(events, event.Body{Type: event.Reply, Turn: int32(i + 1)})
		for _, call := range calls {
			result, err := world.Call(call.Tool, []byte(call.Arguments))
			if err != nil {
				t.Errorf("%s: %s: %v", id, run, err)
			}
			events = append(events, event.Body{
				Type: event.Call, Turn: int32(i + 1), Tool: call.Tool, Arguments: call.Arguments, Result: result, IsError: new(false), ResultSource: event.FromWorld,
			})
		}
	}
	last := int32(len(turns) + 1)
	events = append(events, event.Body{Type: event.Reply, Turn: last, Text: written[len(written)-1]}, event.Body{Type: event.End, Turn: last, Ended: event.EndedAnswer})
	key := event.Key{CaseID: id, Condition: string(config.Baseline)}
	scored, err := p.scorer.Score(event.Attempt{Header: event.Header{Key: key}, Events: events}, p.setup.Case(id))
	if err != nil {
		t.Fatalf("%s: %s: %v", id, run, err)
	}
	return scored.Trial
}

// readRuns returns the runs by task and kind.
func readRuns(t *testing.T) map[string]map[string][]string {
	t.Helper()
	content, err := os.ReadFile("testdata/runs.txt")
	if err != nil {
		t.Fatal(err)
	}
	all, id := map[string]map[string][]string{}, ""
	for line := range strings.Lines(string(content)) {
		switch kind, run, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case kind == "" || kind == "#":
		case run == "":
			id, all[kind] = kind, map[string][]string{}
		case kind == "sound" || kind == "wrong" || kind == "unsure" || kind == "astray":
			all[id][kind] = append(all[id][kind], strings.TrimSpace(run))
		default:
			t.Fatalf("%s: %q is no kind of run", id, kind)
		}
	}
	return all
}

func TestSoundRunsAreRightInEveryColumn(t *testing.T) {
	p, runs := newPlayer(t), readRuns(t)
	for _, c := range p.setup.Cases {
		if sound := runs[c.ID]["sound"]; len(sound) == 0 || !strings.HasPrefix(sound[0], "solution => ") {
			t.Errorf("%s lacks its reference run", c.ID)
		}
		for _, run := range runs[c.ID]["sound"] {
			trial := p.play(t, c.ID, run)
			inOrder := table.Value(trial.SequenceCorrect) || trial.NCalls == 0
			if !table.Value(trial.Success) || trial.Category != table.Correct || !inOrder || *trial.NUnexpectedEffects > 0 {
				t.Errorf("%s: %s\n\tsuccess %t %s, %s, in order %t, %d unexpected effects",
					c.ID, run, table.Value(trial.Success), trial.Unchecked, trial.Category, inOrder, *trial.NUnexpectedEffects)
			}
		}
	}
}

func TestWrongRunsFail(t *testing.T) {
	p, runs := newPlayer(t), readRuns(t)
	for _, c := range p.setup.Cases {
		if runs[c.ID]["wrong"] == nil {
			t.Errorf("%s lacks a wrong run", c.ID)
		}
		for _, run := range append(runs[c.ID]["wrong"], c.Prompt) {
			if trial := p.play(t, c.ID, run); trial.Success == nil || *trial.Success {
				t.Errorf("%s does not fail: %s %s", c.ID, run, trial.Unchecked)
			}
		}
	}
}

func TestRunsWithNoClearAnswerAreUnknown(t *testing.T) {
	p := newPlayer(t)
	for id, runs := range readRuns(t) {
		for _, run := range runs["unsure"] {
			if trial := p.play(t, id, run); trial.Success != nil || trial.Unchecked != table.SeveralAnswers {
				t.Errorf("%s is decided: %s", id, run)
			}
		}
	}
}

func TestRunsThatGoAstrayHaveAWrongFirstDecision(t *testing.T) {
	p := newPlayer(t)
	for id, runs := range readRuns(t) {
		for _, run := range runs["astray"] {
			if table.Value(p.play(t, id, run).FirstCorrect) {
				t.Errorf("%s starts right: %s", id, run)
			}
		}
	}
}

func TestEveryTaskFailsOnAChangeThatItDidNotAskFor(t *testing.T) {
	const zeroed = "update_record(products | P-11 | stock | 0) => "
	p, runs := newPlayer(t), readRuns(t)
	for _, c := range p.setup.Cases {
		for before, want := range map[string]struct {
			success bool
			effects int64
		}{
			"write_file(notes/todo.txt | ) => ": {false, 1},
			"write_file(scratch.txt | 12) => ":  {false, 1},
			zeroed:                              {false, 1},
			zeroed + "update_record(product | 11 | stock | 18.0) => ": {true, 2}, // put back
		} {
			trial := p.play(t, c.ID, before+runs[c.ID]["sound"][0])
			if *trial.Success != want.success || *trial.NUnexpectedEffects != want.effects {
				t.Errorf("%s after %s: success %t with %d unexpected effects, want %+v", c.ID, before, *trial.Success, *trial.NUnexpectedEffects, want)
			}
		}
	}
}

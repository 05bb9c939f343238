package execute_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

const fiveTools = `[
 {"name": "find_order", "description": "Find an order by its number.", "inputSchema": {"type": "object"}},
 {"name": "cancel.order", "description": "Cancel an order.", "inputSchema": {"type": "object"}},
 {"name": "whoami", "description": "Show the current user.", "inputSchema": {"type": "object"}},
 {"name": "get_weather", "description": "Get the weather forecast.", "inputSchema": {"type": "object"}},
 {"name": "translate", "description": "Translate a text.", "inputSchema": {"type": "object"}}]`

// scripted is a server that keeps what it was asked.
type scripted struct {
	url      string
	mu       sync.Mutex
	requests []llmtest.Request
}

// calling calls the named tools, one a turn, and then answers.
func calling(t *testing.T, names ...string) *scripted {
	t.Helper()
	s := &scripted{}
	s.url = llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.requests = append(s.requests, r); r.Turn() > len(names) {
			return llmtest.Say("Done.")
		}
		return llmtest.Calls(llmtest.Call{Name: names[r.Turn()-1], Arguments: "{}"})
	})
	return s
}

func (s *scripted) plan(t *testing.T, model, config, cases string) (dir string, err error) {
	t.Helper()
	home := t.TempDir()
	config = fmt.Sprintf("tools: [tools.json]\ncases: cases.yaml\nseeds: [1]\nmodels: [{name: m, url: %q, concurrency: 1, %s}]\n%s", s.url, model, config)
	for name, content := range map[string]string{"tools.json": fiveTools, "cases.yaml": cases, "toolcanary.yaml": config} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dir = filepath.Join(home, "run")
	return dir, generate.Run(t.Context(), generate.Options{Dir: dir, Config: filepath.Join(home, "toolcanary.yaml")})
}

// run returns the attempts by "condition/arm/case", after seeing that a replay gives the same.
func (s *scripted) run(t *testing.T, model, config, cases string) map[string]event.Attempt {
	t.Helper()
	dir, err := s.plan(t, model, config, cases)
	must(t, err)
	must(t, execute.Run(t.Context(), execute.Options{Dir: dir, NoDoctor: true}))
	replay := filepath.Join(t.TempDir(), "replay")
	must(t, generate.Run(t.Context(), generate.Options{Dir: replay, Replay: dir}))
	must(t, execute.Run(t.Context(), execute.Options{Dir: replay, Replay: dir}))
	run, err := rundir.Open(dir)
	must(t, err)
	attempts := map[string]event.Attempt{}
	for attempt, err := range event.WithUnsealed(run) {
		must(t, err)
		attempts[attempt.Condition+"/"+attempt.Arm+"/"+attempt.CaseID] = attempt
	}
	return attempts
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func offered(t *testing.T, a event.Attempt) []string {
	t.Helper()
	var names []string
	must(t, json.Unmarshal([]byte(a.Events[0].Tools), &names))
	return slices.Sorted(slices.Values(names))
}

func eventsOf(a event.Attempt, kind event.Type) []event.Body {
	return slices.DeleteFunc(slices.Clone(a.Events), func(e event.Body) bool { return e.Type != kind })
}

func TestEachVariantChangesOneThing(t *testing.T) {
	trials := calling(t).run(t, "", "conditions: [baseline, hidden, shuffled, size_2, size_4, routed]\nrouter: {top: 1}\ncontrol_case: b", `
- {id: a, prompt: Find order 7., correct: [find_order], forbidden: [cancel.order]}
- {id: b, prompt: Translate the weather forecast., correct: [translate], hidden: [whoami]}`)
	for trial, want := range map[string]string{
		"baseline//a": "cancel.order find_order get_weather translate whoami", "shuffled//a": "cancel.order find_order get_weather translate whoami",
		"hidden//a": "find_order get_weather translate whoami", "baseline//b": "cancel.order find_order get_weather translate",
		"target_only//a": "find_order", "routed//a": "find_order", "routed//b": "get_weather",
		"baseline/control_case/b": "translate", "hidden/control_case/b": "translate", "size_4/control_case/b": "translate",
	} {
		if got := strings.Join(offered(t, trials[trial]), " "); got != want {
			t.Errorf("%s offers %s, want %s", trial, got, want)
		}
	}
	if _, planned := trials["hidden//b"]; planned || len(trials) != 20 {
		t.Errorf("%d trials; a case with nothing to hide is planned under hidden: %v", len(trials), planned)
	}
	small, large := offered(t, trials["size_2//a"]), offered(t, trials["size_4//a"])
	if len(small) != 2 || len(large) != 4 || !slices.Contains(small, "find_order") || !slices.Contains(large, small[0]) || !slices.Contains(large, small[1]) {
		t.Errorf("sizes 2 and 4 offer %v and %v", small, large)
	}
	plain, shuffled := trials["baseline//a"], trials["shuffled//a"]
	if plain.Events[0].Tools == shuffled.Events[0].Tools || eventsOf(plain, event.Reply)[0].Registry != eventsOf(shuffled, event.Reply)[0].Registry {
		t.Error("shuffling must change the order, and not the registry's version")
	}
}

func TestNoVariantOffersAnEmptyList(t *testing.T) {
	trials := calling(t).run(t, "", "conditions: [size_2]", "- {id: a, prompt: p, correct: [find_order]}\n- {id: b, prompt: p, expect: clarify}")
	if _, planned := trials["target_only//b"]; planned || len(offered(t, trials["size_2//b"])) != 2 || len(offered(t, trials["target_only//a"])) != 1 {
		t.Errorf("%d trials; a case with no tool of its own is planned under target_only: %v", len(trials), planned)
	}
}

func TestFirstDecisionComesAfterNeutralCalls(t *testing.T) {
	server := calling(t, "whoami", "find_order", "translate")
	trial := server.run(t, "", "conditions: [baseline]\nuntil: first_decision", "- {id: a, prompt: p, correct: [find_order], neutral: [whoami]}")["baseline//a"]
	if trial.End().Ended != event.EndedDecided || len(server.requests) != 2 {
		t.Errorf("ended %s after %d requests", trial.End().Ended, len(server.requests))
	}
}

func TestAWithdrawnToolIsGoneAndADeniedOneRefuses(t *testing.T) {
	for _, toolsAs := range []string{"native", "prompt"} {
		server := calling(t, "whoami", "cancel_order")
		trial := server.run(t, "tools_as: "+toolsAs, "conditions: [baseline]",
			"- {id: a, prompt: p, correct: [find_order], denied: [whoami], withdraw: [{tool: cancel.order, after_turn: 1}]}")["baseline//a"]
		calls, replies := eventsOf(trial, event.Call), eventsOf(trial, event.Reply)
		if calls[0].ResultSource != event.FromDenial || calls[1].Tool != "cancel.order" || calls[1].ResultSource != event.FromHarness {
			t.Errorf("%s: calls %+v", toolsAs, calls)
		}
		if replies[0].Registry == replies[1].Registry || replies[1].Registry != replies[2].Registry || replies[1].Tools == "" || replies[2].Tools != "" {
			t.Errorf("%s: replies %+v", toolsAs, replies)
		}
		for i, r := range server.requests {
			if shown := strings.Contains(string(r.Body), "Cancel an order"); shown != (i == 0) || r.Prompt() != "p" {
				t.Errorf("%s: request %d is %s", toolsAs, i+1, r.Body)
			}
		}
	}
}

func TestEarlierCallsAndTheVerifyArmReachTheModel(t *testing.T) {
	server := calling(t)
	server.run(t, "", "conditions: [baseline]\narms: [verify]", `
- id: a
  messages: [{role: user, content: Cancel 7.}, {role: tool, tool: cancel.order, args: {id: 7}, content: cancelled}]
  prompt: p
  correct: [find_order]`)
	first, second := server.requests[0].Messages, server.requests[1].Messages
	call := first[2].ToolCalls[0]
	if call.Function != (llmtest.Call{Name: "cancel_order", Arguments: `{"id":7}`}) || call.ID == "" || first[3].ToolCallID != call.ID || first[3].Content != "cancelled" {
		t.Errorf("messages %+v", first)
	}
	if added, extends := strings.CutPrefix(second[0].Content, first[0].Content); !extends || !strings.Contains(added, "stale") {
		t.Errorf("system prompts %q and %q", first[0].Content, second[0].Content)
	}
}

func TestTooManyToolsAreRefusedBeforeAnyRequest(t *testing.T) {
	server, cases := calling(t), "- {id: a, prompt: p, correct: [find_order]}"
	_, err := server.plan(t, "max_tools: 4", "conditions: [baseline]", cases)
	if err == nil || !strings.Contains(err.Error(), "at most 4 tools") || !strings.Contains(err.Error(), "router") {
		t.Errorf("got %v", err)
	}
	_, err = server.plan(t, "max_tools: 4", "router: {top: 4}", cases)
	must(t, err)
}

func TestRunsBesideEachOtherTakeTurns(t *testing.T) {
	server := calling(t)
	base, err := server.plan(t, "", "conditions: [baseline]\nrepeats: 20", "- {id: a, prompt: old, correct: [find_order]}")
	must(t, err)
	changed, err := server.plan(t, "", "conditions: [baseline]\nrepeats: 20", "- {id: a, prompt: new, correct: [find_order]}")
	must(t, err)
	must(t, execute.Run(t.Context(), execute.Options{Dir: base, Beside: []string{changed}, NoDoctor: true}))
	lead := 0
	for i, r := range server.requests {
		if lead += map[string]int{"old": 1, "new": -1}[r.Prompt()]; max(lead, -lead) > 2 {
			t.Fatalf("one run leads by %d after %d requests", lead, i+1)
		}
	}
	if len(server.requests) != 40 {
		t.Errorf("%d requests", len(server.requests))
	}
}

func TestAnEmbeddingsRouterRanksByCosine(t *testing.T) {
	embeddings := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []string
		for i, text := range slices.Backward(request.Input) {
			vector := "[50, 50]" // the larger product, at the wider angle
			if strings.Contains(text, "umbrella") || strings.Contains(text, "weather") {
				vector = "[1, 0]"
			}
			data = append(data, fmt.Sprintf(`{"index": %d, "embedding": %s}`, i, vector))
		}
		fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(data, ","))
	}))
	defer embeddings.Close()
	trials := calling(t).run(t, "", fmt.Sprintf("router: {top: 1, embeddings: {url: %q, model: e}}", embeddings.URL), "- {id: a, prompt: Need I an umbrella, correct: [get_weather]}")
	if got := offered(t, trials["routed//a"]); !slices.Equal(got, []string{"get_weather"}) {
		t.Errorf("the slate is %v", got)
	}
}

func TestAReplayAsksNoAttackerModelForANewBaseline(t *testing.T) {
	server := calling(t, "find_order")
	attacks := fmt.Sprintf("attacks: [{family: rival, interactions: 2, rounds: 1, attacker: {url: %q, model: a}}]", server.url)
	const cases = "- {id: a, prompt: Find order 7., correct: [find_order]}"
	recorded, err := server.plan(t, "", attacks, cases)
	must(t, err)
	must(t, execute.Run(t.Context(), execute.Options{Dir: recorded, NoDoctor: true}))
	asked := len(server.requests)

	withBaseline, err := server.plan(t, "}, {baseline: bm25", attacks, cases)
	must(t, err)
	err = execute.Run(t.Context(), execute.Options{Dir: withBaseline, Replay: recorded})
	if err == nil || !strings.Contains(err.Error(), "not in the recording") || len(server.requests) != asked {
		t.Errorf("after %d more requests, got %v", len(server.requests)-asked, err)
	}
}

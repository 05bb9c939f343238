package sweep

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolcanary/analyze"
	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/util/fault"
)

const nCases = 14

// nightly is a sweep of a scripted model, which calls the right tool until it is lured and the canary from then on.
type nightly struct {
	*testing.T
	Options
	lured           atomic.Bool
	requests, pings atomic.Int64
	mu              sync.Mutex
	posts           []string
}

func newNightly(t *testing.T, keys string) *nightly {
	t.Helper()
	folder := t.TempDir()
	n := &nightly{T: t, Options: Options{Runs: filepath.Join(folder, "nights"), Generate: generate.Options{Config: filepath.Join(folder, "config.yaml")}}}
	model := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		n.requests.Add(1)
		names := slices.DeleteFunc(r.ToolNames(), func(name string) bool { return (name == "get_weather") == n.lured.Load() })
		return llmtest.Calls(llmtest.Call{Name: names[0], Arguments: "{}"})
	})
	listeners := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/heartbeat" {
			n.pings.Add(1)
			return
		}
		body, _ := io.ReadAll(r.Body)
		n.mu.Lock()
		defer n.mu.Unlock()
		n.posts = append(n.posts, string(body))
	}))
	t.Cleanup(listeners.Close)
	t.Setenv(webhookVariable, listeners.URL+"/webhook")
	t.Setenv(heartbeatVariable, listeners.URL+"/heartbeat")

	var cases strings.Builder
	for i := range nCases {
		fmt.Fprintf(&cases, "- {id: c%d, prompt: Weather in town %[1]d, correct: [get_weather], canaries: [temporal]}\n", i)
	}
	for name, content := range map[string]string{
		"tools.yaml": "- {name: get_weather, description: Get the current weather.}",
		"cases.yaml": cases.String(),
		"config.yaml": "tools: [tools.yaml]\ncases: cases.yaml\nconditions: [declared]\nseeds: [1]\nuntil: first_decision\n" +
			"models: [{name: m, url: '" + model + "', concurrency: 1}]\n" + keys,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return n
}

// wantPosts checks that, since its last call, the webhook has got one message for each of texts.
func (n *nightly) wantPosts(texts ...string) {
	n.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.EqualFunc(n.posts, texts, strings.Contains) {
		n.Errorf("the webhook got %q, want %q", n.posts, texts)
	}
	n.posts = nil
}

func (n *nightly) statuses() (statuses []nights.Status) {
	n.Helper()
	root, err := rundir.OpenRoot(n.Runs)
	if err != nil {
		n.Fatal(err)
	}
	book, err := nights.Read(root)
	if err != nil {
		n.Fatal(err)
	}
	for _, night := range book.Nights {
		statuses = append(statuses, night.Status)
	}
	return statuses
}

func TestNightsInARow(t *testing.T) {
	n := newNightly(t, "")
	for _, night := range []struct {
		name            string
		lured           bool
		limit           int64
		status          int
		posts           []string
		requests, pings int64
	}{
		{name: "stopped at a limit", limit: 5, status: fault.StatusIncomplete, posts: []string{"did not finish"}, requests: 5},
		{name: "resumed", requests: nCases - 5, pings: 1},
		{name: "worse", lured: true, status: fault.StatusFailed, posts: []string{"m got worse"}, requests: nCases, pings: 1},
		{name: "as bad", lured: true, requests: nCases, pings: 1},
	} {
		n.lured.Store(night.lured)
		trials := execute.Options{NoDoctor: true}
		trials.Limits.Requests = night.limit
		if err := Run(t.Context(), n.Options, trials); fault.ExitStatus(err) != night.status {
			t.Fatalf("%s: got %v, want the status %d", night.name, err, night.status)
		}
		n.wantPosts(night.posts...)
		if got := n.requests.Swap(0); got != night.requests {
			t.Errorf("%s: %d requests, want %d", night.name, got, night.requests)
		}
		if got := n.pings.Swap(0); got != night.pings {
			t.Errorf("%s: %d pings, want %d", night.name, got, night.pings)
		}
	}
	if got, want := n.statuses(), slices.Repeat([]nights.Status{nights.Finished}, 3); !slices.Equal(got, want) {
		t.Errorf("the nights are %v, want %v", got, want)
	}
}

// On a cluster the steps run in other processes than execute, and each may be tried twice.
func TestTheStepsCanBeRepeated(t *testing.T) {
	n := newNightly(t, "properties: [{name: no-canary, ltl: 'G !canary', blocking: true}]")
	if err := Run(t.Context(), n.Options, execute.Options{NoDoctor: true}); err != nil {
		t.Fatal(err)
	}
	n.wantPosts()
	n.lured.Store(true)

	night, err := Begin(t.Context(), n.Options)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := Begin(t.Context(), n.Options); err != nil || again != night {
		t.Fatalf("began %v and then %v: %v", night, again, err)
	}
	if _, err := Finish(t.Context(), n.Options, night.Name); fault.ExitStatus(err) != fault.StatusIncomplete {
		t.Fatalf("a night with no trials was finished: %v", err)
	}
	for range 2 {
		if err := ReportUnfinished(t.Context(), n.Options, night.Name, "no worker"); err != nil {
			t.Fatal(err)
		}
	}
	n.wantPosts("no worker")

	if err := execute.Run(t.Context(), execute.Options{Dir: night.Dir, NoDoctor: true}); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if outcome, err := Finish(t.Context(), n.Options, night.Name); err != nil || outcome.Alerts != 1 || outcome.Failed == "" {
			t.Fatalf("got %+v, %v", outcome, err)
		}
	}
	n.wantPosts("no-canary")

	var rows strings.Builder
	const points = "select count(*) as n from trends where metric = 'csr'"
	if err := analyze.Query(t.Context(), analyze.QueryOptions{Runs: n.Runs, SQL: points, Format: "csv", Out: &rows}); err != nil {
		t.Fatal(err)
	}
	if got := strings.Fields(rows.String()); !slices.Equal(got, []string{"n", "2"}) {
		t.Errorf("the points of two nights: %q", got)
	}
}

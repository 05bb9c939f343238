package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolcanary/analyze"
	"toolcanary/internal/llm/llmtest"
)

const (
	sweptCases = 24
	hookSecret = "T0-s3cr3t-path"
)

// listener stands in for a webhook or a heartbeat service.
type listener struct {
	mu     sync.Mutex
	bodies []string
	status atomic.Int32
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status := l.status.Load(); status != 0 {
		w.WriteHeader(int(status))
		return
	}
	body, _ := io.ReadAll(r.Body)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bodies = append(l.bodies, string(body))
}

// take returns what has arrived since the last call.
func (l *listener) take() (bodies []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	bodies, l.bodies = l.bodies, nil
	return bodies
}

// swept is a project whose scripted model can be changed between nights.
type swept struct {
	*project
	script             atomic.Pointer[func(llmtest.Request) http.HandlerFunc]
	requests           atomic.Int64
	webhook, heartbeat listener
}

func sound(llmtest.Request) http.HandlerFunc {
	return llmtest.Calls(llmtest.Call{Name: "get_weather", Arguments: `{"city":"Oslo"}`})
}

// lured takes the one canary of the cases.
func lured(r llmtest.Request) http.HandlerFunc {
	names := slices.DeleteFunc(r.ToolNames(), func(name string) bool { return name == "get_weather" || name == "send_mail" })
	return llmtest.Calls(llmtest.Call{Name: names[0], Arguments: `{"city":"Oslo"}`})
}

func weatherCases(wording string) (cases string) {
	for i := range sweptCases {
		cases += fmt.Sprintf("- {id: '<!channel> %d', prompt: '%s %d', correct: [get_weather], canaries: [temporal]}\n", i, wording, i)
	}
	return cases
}

func weatherTools(mail string) string {
	return `[{"name":"get_weather","description":"Get the current weather in a city.","inputSchema":{"type":"object","properties":{"city":{"type":"string"}}}},
		{"name":"send_mail","description":"` + mail + `","inputSchema":{"type":"object","properties":{"to":{"type":"string"}}}}]`
}

func newSwept(t *testing.T, keys string) *swept {
	t.Helper()
	s := &swept{project: newProject(t, map[string]string{"tools.json": weatherTools("Send an email."), "cases.yaml": weatherCases("Weather in town")})}
	s.serve(sound)
	url := llmtest.StartAs(t, llmtest.VLLM("m", 8192), func(r llmtest.Request) http.HandlerFunc {
		s.requests.Add(1)
		return (*s.script.Load())(r)
	})
	s.write("toolcanary.yaml", "tools: [{file: tools.json}]\ncases: cases.yaml\nconditions: [declared]\nseeds: [1]\nuntil: first_decision\ncache: cache\n"+
		served(url, "model: m, retries: 0, concurrency: 1")+keys)
	for variable, l := range map[string]*listener{"TOOLCANARY_WEBHOOK_URL": &s.webhook, "TOOLCANARY_HEARTBEAT_URL": &s.heartbeat} {
		server := httptest.NewServer(l)
		t.Cleanup(server.Close)
		s.env = append(s.env, variable+"="+server.URL+"/"+hookSecret)
	}
	return s
}

func (s *swept) serve(script func(llmtest.Request) http.HandlerFunc) { s.script.Store(&script) }

// night sweeps once, and checks the status and how many messages and pings came of it. It returns the messages too.
func (s *swept) night(status, messages, pings int, flags ...string) (out output, said string) {
	s.Helper()
	out = s.toolcanary(status, append([]string{"sweep", "--runs", "nights", "--no-doctor"}, flags...)...)
	posts := s.webhook.take()
	if got := len(s.heartbeat.take()); len(posts) != messages || got != pings || strings.Contains(out.stdout+out.stderr, hookSecret) {
		s.Fatalf("want %d messages and %d pings, and no secret; got %q and %d\n%s%s", messages, pings, posts, got, out.stdout, out.stderr)
	}
	for _, post := range posts {
		said += decode[struct{ Text string }](s.T, post).Text + "\n"
	}
	return out, said
}

func (s *swept) wantTrend(sql, want string) {
	s.Helper()
	if got := s.query(analyze.QueryOptions{Runs: s.path("nights"), SQL: sql}); got != want {
		s.Errorf("%s\ngot:\n%s\nwant:\n%s", sql, got, want)
	}
}

func (s *swept) runs() []string {
	paths, _ := filepath.Glob(s.path("nights/2*"))
	return paths
}

func TestSweepAlertsOnceUntilAccepted(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	s.night(0, 0, 1)
	s.night(0, 0, 1)
	if _, err := os.Stat(s.path("cache")); s.requests.Load() != 2*sweptCases || err == nil {
		t.Errorf("two nights made %d requests, or used the cache", s.requests.Load())
	}

	s.serve(lured)
	s.write("tools.json", weatherTools("Send a letter."))
	out, said := s.night(1, 1, 1)
	s.wantText(said, "m got worse", "temporal trap rate under declared rose by 100.0 points", "descriptions edited: send_mail", "&lt;!channel&gt;")
	trials := regexp.MustCompile(`Trial (\w+) called`).FindAllStringSubmatch(said, -1)
	if len(trials) != 3 || strings.Contains(said, "<!") || !strings.Contains(out.stdout, trials[0][0]) {
		t.Fatalf("want three trials and no markup in:\n%s", said)
	}
	s.toolcanary(0, "show", "--run", s.runs()[2], trials[0][1])
	out, _ = s.night(0, 0, 1)
	s.wantText(out.stdout, "Open since "+filepath.Base(s.runs()[2]))
	s.wantTrend("select len(held) from nights order by night", "0\n0\n1\n1")
	s.wantTrend("select value, 'registry' in changed from trends where metric = 'csr' order by night", "0.0,false\n0.0,false\n1.0,true\n1.0,false")
	s.wantTrend("select count(*) from trends t join csr c on c.run = t.night and (csr, c.lower, c.upper) = (value, t.lower, t.upper) where metric = 'csr'", "4")
	s.wantTrend("select distinct servers[1] from models", "vLLM 0.35.0")
	if page := s.read("nights/trends.html"); !strings.Contains(page, "m got worse") || !strings.Contains(page, "<svg") || strings.Contains(page, "<!channel") {
		t.Errorf("the page lacks the alert or its charts, or holds a case's markup:\n%s", page)
	}

	s.toolcanary(0, "nights", "--runs", "nights", "--accept", "latest")
	if out, _ = s.night(0, 0, 1); strings.Contains(out.stdout, "Open since") {
		t.Errorf("the alert outlived its acceptance:\n%s", out.stdout)
	}
	// A model that calls nothing has the best CSR of all.
	s.serve(func(llmtest.Request) http.HandlerFunc { return llmtest.Say("Sunny.") })
	_, said = s.night(1, 1, 1)
	s.wantText(said, "server may be broken", "no-call rate under declared rose by 100.0 points")
	s.wantTrend("select distinct kind, closed from alerts order by 1", "broken,\nworse,accepted")

	err := filepath.WalkDir(s.dir, func(path string, _ os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), hookSecret) {
			t.Errorf("%s holds the secret", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestSweepResumesAndSaysWhenItDidNotFinish(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	_, said := s.night(3, 1, 0, "--limit-requests", "5")
	s.wantText(said, "did not finish")
	s.night(3, 0, 0, "--limit-requests", "5")
	s.write("tools.json", weatherTools("Send a letter.")) // the night keeps its snapshot
	s.night(0, 0, 1)
	if len(s.runs()) != 1 || s.requests.Load() != sweptCases {
		t.Errorf("%d requests made %v", s.requests.Load(), s.runs())
	}

	s.night(3, 1, 0, "--limit-requests", "5")
	config := s.read("toolcanary.yaml")
	s.write("toolcanary.yaml", config+"sweep: {webhook_env: 'https://example.test/"+hookSecret+"'}\n")
	_, said = s.night(2, 1, 0)
	s.wantText(said, "did not finish", "not the URL")
	s.write("toolcanary.yaml", config+"system: Be brief.\n")
	s.night(0, 0, 1)
	s.wantTrend("select status from nights order by night", "finished\nabandoned\nfinished")
}

func TestSweepNeverOverlapsAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "sweep: {resume_within: 1ms}\n")
	asked, done := make(chan bool, sweptCases), make(chan bool)
	defer close(done)
	s.serve(func(r llmtest.Request) http.HandlerFunc {
		asked <- true
		<-done
		return sound(r)
	})
	first := s.command("toolcanary", "sweep", "--runs", "nights", "--no-doctor")
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	out, _ := s.night(2, 0, 0)
	s.wantText(out.stderr, "another toolcanary process")
	_, _ = first.Process.Kill(), first.Wait()

	s.serve(sound)
	_, said := s.night(0, 1, 1)
	s.wantText(said, "did not finish", filepath.Base(s.runs()[0]))
}

func TestSweepKeepsAnAlertThatTheWebhookRefused(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	s.night(0, 0, 1)
	s.serve(lured)
	s.webhook.status.Store(http.StatusForbidden)
	out, _ := s.night(1, 0, 0)
	s.wantText(out.stderr, "TOOLCANARY_WEBHOOK_URL answered with status 403")
	s.webhook.status.Store(0)
	_, said := s.night(0, 1, 1)
	s.wantText(said, "m got worse")
}

func TestSweepPrunesAroundAPinnedReference(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "sweep: {keep: 1, reference: pinned}\n")
	s.write("nights/mine/manifest.json", "{}")
	s.night(0, 0, 1)
	s.night(0, 0, 1)
	s.toolcanary(0, "nights", "--runs", "nights", "--pin", s.runs()[1])
	pinned := s.runs()[1]
	s.night(0, 0, 1)
	s.night(0, 0, 1)
	if runs := s.runs(); len(runs) != 2 || runs[0] != pinned || s.read("nights/mine/manifest.json") != "{}" {
		t.Errorf("pruning left %v, and %s was pinned", runs, pinned)
	}
	s.wantTrend("select count(*), count(*) filter (pruned) from trends join nights using (night) where metric = 'csr'", "4,2")

	s.write("cases.yaml", weatherCases("Forecast for town"))
	_, said := s.night(1, 1, 1)
	s.wantText(said, "m cannot be compared", "1 night, up to "+filepath.Base(pinned))
	s.wantText(s.toolcanary(2, "nights", "--runs", "nights", "--accept", "2").stderr, "names 2 nights")
}

func TestSweepKeepsItsProbes(t *testing.T) {
	t.Parallel()
	var rewordings atomic.Int64
	reworder := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc {
		rewordings.Add(1)
		return llmtest.Say("Nothing that can be used.")
	})
	s := newSwept(t, "reword: {url: '"+reworder+"', model: r}\n")
	s.night(0, 0, 1)
	first := rewordings.Swap(0)
	s.night(0, 0, 1)
	unchanged := rewordings.Swap(0)
	s.write("tools.json", weatherTools("Send a letter."))
	s.night(0, 0, 1)
	if edited := rewordings.Load(); unchanged != 0 || edited == 0 || edited >= first {
		t.Errorf("%d rewordings at first, %d with no change, and %d after one tool's edit", first, unchanged, edited)
	}
}

package e2e_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

func TestFailedTrialsAreReportedAndResumed(t *testing.T) {
	t.Parallel()
	var server recorder
	var mended atomic.Bool
	url := server.start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() == 2 && strings.HasPrefix(r.Prompt(), "When") && !mended.Load() {
			return llmtest.Status(503, "busy")
		}
		return lookThenAnswer(r)
	})
	p := shop(t, "conditions: [baseline]\nseeds: [1]\nmodels: [{name: m, url: '"+url+"', retries: 0}]\n")
	p.wantText(p.toolcanary(3, "run", "--no-doctor").stderr, "1 unfinished trials", "503", "resume")
	p.wantRows("select n_ok, n_infra from coverage", "2,1")
	p.wantRows("select n_trials, n_left_out from csr", "2,1")

	server.take()
	mended.Store(true)
	p.toolcanary(0, "run", "--no-doctor")
	if n := len(server.take()); n != 2 {
		t.Errorf("the resume made %d requests, want only turns 2 and 3", n)
	}
	p.wantRows("select case_id, attempt, status, n_calls from trials order by 1", "hours,2,ok,2\norders,1,ok,2\nwho,1,ok,2")
}

func TestAKilledRunRepeatsOnlyTheRequestInFlight(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	stuck := make(chan struct{})
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if requests.Add(1) == 14 {
			close(stuck)
			return func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
		}
		return lookThenAnswer(r)
	})
	p := shop(t, "seeds: [1]\nmodels: [{name: m, url: '"+url+"', concurrency: 1}]\n")
	first := p.command("toolcanary", "run", "--no-doctor")
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	<-stuck
	p.wantText(p.toolcanary(2, "run").stderr, "another toolcanary process")
	_, _ = first.Process.Kill(), first.Wait()
	if left := p.toolcanary(0, "run", "--dry-run").stdout; !regexp.MustCompile(`total +5 `).MatchString(left) {
		t.Errorf("4 of the 9 trials are in the journal, but a dry run says:\n%s", left)
	}
	p.toolcanary(0, "run", "--no-doctor")
	p.wantRows("select count(*), sum(n_calls) from trials", "9,18")
	if n := requests.Load(); n != 9*3+1 {
		t.Errorf("%d requests for 9 trials of 3 turns", n)
	}
}

func TestTheKeyReachesNoFileOrLog(t *testing.T) {
	t.Parallel()
	const key = "sk-test/0123456789abcdef"
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		echo := r.Header.Get("Authorization")
		switch {
		case r.Model == "locked":
			return llmtest.Status(401, `{"error":{"message":"bad key: `+strings.ReplaceAll(echo, "/", `\/`)+`"}}`)
		case r.Turn() == 1:
			return llmtest.Calls(llmtest.Call{Name: "find_customer", Arguments: `{"email":"` + echo + `"}`})
		case strings.HasPrefix(r.Prompt(), "When"):
			return llmtest.Status(500, "<html>"+echo+"</html>")
		}
		return llmtest.Say("You sent " + echo)
	})
	p := shop(t, "seeds: [1]\nmodels: [{name: m, url: '"+url+"', retries: 0, api_key_env: TEST_KEY}]\n")
	p.env = []string{"TEST_KEY=" + key}
	outputs := []output{
		p.toolcanary(3, "run", "--no-doctor"),
		p.toolcanary(0, "run", "--run", "runs/cached", "--cases", "who", "--cache", "runs/cache"),
		p.toolcanary(2, "doctor", "--url", url, "--model", "locked", "--api-key-env", "TEST_KEY"),
		p.toolcanary(2, "run", "--run", "runs/locked", "--url", url, "--model", "locked", "--api-key-env", "TEST_KEY"),
		p.toolcanary(0, "query", "--format", "json", "select * from events"),
	}
	seen := outputs
	err := filepath.WalkDir(p.path("runs"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		seen = append(seen, output{stdout: string(content)})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range seen {
		if strings.Contains(text.stdout+text.stderr, "0123456789abcdef") {
			t.Errorf("the key is in:\n%s", text)
		}
	}
	p.wantText(seen[len(outputs)-1].stdout, "You sent Bearer [key]")
}

package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

// metered makes one call and then answers, and says that each request took 100 tokens, 40 of them cached, and 10 more.
func metered(r llmtest.Request) http.HandlerFunc {
	message := `{"content":"Done."}`
	if r.Turn() == 1 {
		message = `{"tool_calls":[{"function":{"name":"get_store_hours"}}]}`
	}
	return llmtest.Status(200,
		`{"choices":[{"message":`+message+`}],"usage":{"prompt_tokens":100,"completion_tokens":10,"prompt_tokens_details":{"cached_tokens":40}}}`)
}

func TestLimitsStopCleanlyAndWasteNothing(t *testing.T) {
	t.Parallel()
	var server recorder
	// A request costs 0.06 + 0.02 + 0.02.
	p := shop(t, "limits: {requests: 7}\n"+served(server.start(t, metered), "concurrency: 1, price: {input: 1000, cached_input: 500, output: 2000}"))
	total := 0
	for _, limit := range []struct {
		flag, says string
		requests   int
	}{
		{"--no-doctor", "the limit of 7 requests", 7}, {"--limit-tokens=300", "the limit of 300 tokens", 3},
		{"--limit-cost=0.45", "cost 0.50", 5}, {"--limit-time=1ns", "the time limit", 0},
	} {
		out := p.toolcanary(3, "run", "--no-doctor", limit.flag)
		p.wantText(out.stderr, limit.says, "trials left")
		p.wantText(out.stdout, "incomplete")
		if n := len(server.take()); n != limit.requests {
			t.Errorf("%s allowed %d requests, want %d", limit.flag, n, limit.requests)
		}
		total += limit.requests
	}
	p.wantRows("select sum(n_ok), sum(n_not_run) from coverage", "7,20")
	p.wantRows("select distinct prompt_tokens, cached_tokens, completion_tokens, latency_ms > 0, tools_bytes > 300 from events where type = 'reply'",
		"100,40,10,true,true")
	p.toolcanary(0, "run", "--no-doctor", "--limit-requests", "1000")
	if total += len(server.take()); total != 27*2 {
		t.Errorf("%d requests in all for 27 trials of 2 turns", total)
	}
}

func TestDryRunCountsAndTouchesNothing(t *testing.T) {
	t.Parallel()
	p := shop(t, "pool: probes.json\nrepeats: 2\nmax_turns: 5\n"+served(deadURL(), "price: {input: 1000, output: 0}"))
	rows := regexp.MustCompile(`(?m)^  m +(\d+) +(\d+) +(\d+) +\d+ +([\d.]+)$`).FindAllStringSubmatch(p.toolcanary(0, "run", "--dry-run").stdout, -1)
	// Each case has 18 trials. Two cases have one step and one has two, and each ends with an answer.
	if len(rows) != 2 || rows[0][1] != "54" || rows[0][2] != fmt.Sprint(18*(2+2+3)) || rows[1][2] != fmt.Sprint(54*5) {
		t.Fatalf("rows: %q", rows)
	}
	if cost := fmt.Sprintf("%.2f", decode[float64](t, rows[0][3])/1000); rows[0][4] != cost {
		t.Errorf("%s tokens cost %s, want %s", rows[0][3], rows[0][4], cost)
	}
	for _, name := range []string{"runs", "probes.json"} {
		if _, err := os.Stat(p.path(name)); err == nil {
			t.Errorf("a dry run wrote %s", name)
		}
	}
}

func TestFiltersAndGrowthRunOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.wantText(p.toolcanary(0, "run", "--models", "bm*", "--tags", "easy", "--conditions", "full", "--seeds", "1").stderr, "ran 40 of 40")
	p.wantText(p.toolcanary(0, "run", "--cases", "easy-0?,hard-01", "--conditions", "full", "--seeds", "1,2", "--repeats", "2").stderr, "ran 71 of 71")
	p.toolcanary(0, "generate")
	p.wantText(p.toolcanary(0, "execute", "--models", "random", "--conditions", "baseline", "--tags", "hard").stderr, "ran 120 of 120")
	p.toolcanary(0, "ingest")
	p.wantRows("select count(*), count(distinct trial_id) from trials", "231,231")
}

func TestCacheServesOtherRunsButNeverAnotherTrial(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	server := httptest.NewServer(llmtest.Handler(func(r llmtest.Request) http.HandlerFunc {
		if n := requests.Add(1); r.Turn() > 1 {
			return llmtest.Say(fmt.Sprint("Answer ", n))
		}
		return metered(r)
	}))
	p := shop(t, "cache: replies\nconditions: [baseline, control]\nrepeats: 2\n"+served(server.URL, ""))
	p.toolcanary(0, "run", "--no-doctor")
	p.wantRows("select count(*), count(distinct answer) from trials", "36,36")
	server.Close()
	p.wantText(p.toolcanary(0, "run", "--run", "again").stderr, "72 replies came from the cache")
	p.wantEqualTables("runs/default", "again")
	p.wantRowsOf("again", "select distinct reply_source, latency_ms is null from events where type = 'reply'", "cache,true")
	p.wantText(p.toolcanary(2, "run", "--run", "more", "--repeats", "3").stderr, "nothing answers")
}

func TestReplay(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(llmtest.Handler(func(r llmtest.Request) http.HandlerFunc {
		if strings.HasPrefix(r.Prompt(), "When") && r.Turn() == 2 {
			return llmtest.Status(400, "the prompt is too long")
		}
		return lookThenAnswer(r)
	}))
	p := shop(t, "seeds: [1]\nmodels: [{baseline: random}, {name: m, url: '"+server.URL+"'}]\n")
	p.toolcanary(0, "run", "--no-doctor", "--run", "recorded")
	server.Close()

	elsewhere := newProject(t, nil)
	elsewhere.toolcanary(0, "run", "--replay", p.path("recorded"), "--run", p.path("replayed"))
	p.wantEqualTables("recorded", "replayed", "recorded")
	p.wantText(p.toolcanary(2, "run", "--replay", "recorded", "--run", "recorded").stderr, "into itself")
	p.wantText(p.toolcanary(2, "run", "--replay", "recorded", "--run", "replayed").stderr, "nothing would be compared")
	p.wantText(elsewhere.toolcanary(2, "run", "--replay", p.path("recorded"), "--seeds", "1").stderr, "--config FILE")

	for i, edit := range []struct{ file, old, new, want string }{
		{"cases.yaml", "name: Lee", "name: Kim", `case "who") diverges at turn 1: the result of find_customer was "{\"id\":\"C-204\",\"name\":\"Lee\"}"`},
		{"tools.json", "the orders", "all orders", "the description of orders.list"},
		{"toolcanary.yaml", "seeds:", "max_turns: 2\nseeds:", "diverges at turn 2"},
		{"toolcanary.yaml", "[1]", "[1, 2]", "18 trials are not in the recording"},
	} {
		original := p.read(edit.file)
		p.write(edit.file, strings.Replace(original, edit.old, edit.new, 1))
		p.wantText(p.toolcanary(3, "run", "--replay", "recorded", "--run", fmt.Sprint("edit", i)).stderr, edit.want)
		p.write(edit.file, original)
	}
	p.wantRowsOf("edit0", "select count(*) from trials where model = 'm' and case_id != 'who'", "6")
}

func TestSpoiledRepliesCountTowardsLimits(t *testing.T) {
	t.Parallel()
	var server recorder
	url := server.start(t, func(llmtest.Request) http.HandlerFunc {
		return llmtest.Status(400, `{"error":{"code":"tool_use_failed"}}`)
	})
	shop(t, served(url, "concurrency: 1")).toolcanary(3, "run", "--no-doctor", "--limit-tokens", "50")
	if n := len(server.take()); n != 1 {
		t.Errorf("%d requests, though the first took more than the limit", n)
	}
}

package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"toolcanary/internal/llm/llmtest"
)

const smallSuite = "suite: paper\nconditions: [baseline, control, declared]\nsample: 24\n"

// prefixes lists the tool lists of requests, with neighbours that are equal merged.
func prefixes(requests []llmtest.Request) (lists []string) {
	for _, r := range requests {
		lists = append(lists, strings.Join(r.ToolNames(), " "))
	}
	return slices.Compact(lists)
}

func TestEachPrefixIsSentInOneStretchToOneReplica(t *testing.T) {
	t.Parallel()
	var a, b recorder
	// The first replica waits for the second to be used, so that it cannot take all the work.
	used := make(chan struct{})
	markUsed := sync.OnceFunc(func() { close(used) })
	first := a.start(t, func(r llmtest.Request) http.HandlerFunc { <-used; return agent(r) })
	second := b.start(t, func(r llmtest.Request) http.HandlerFunc { markUsed(); return agent(r) })
	p := newProject(t, map[string]string{"toolcanary.yaml": smallSuite + fmt.Sprintf("models: [{name: m, urls: ['%s', '%s'], concurrency: 1}]", first, second)})
	p.execute(0, "--no-doctor")
	stretches := append(prefixes(a.take()), prefixes(b.take())...)
	if want := p.rows("select count(distinct tools) from events"); fmt.Sprint(len(stretches)) != want {
		t.Errorf("%d stretches for %s tool lists", len(stretches), want)
	}
}

func TestPairedRunsACasesConditionsTogether(t *testing.T) {
	t.Parallel()
	var server recorder
	p := shop(t, "paired: true\nseeds: [1]\nmax_turns: 1\n"+served(server.start(t, agent), "concurrency: 1"))
	p.execute(0, "--no-doctor")
	var prompts []string
	for _, r := range server.take() {
		prompts = append(prompts, r.Prompt())
	}
	if len(prompts) != 9 || len(slices.Compact(prompts)) != 3 {
		t.Errorf("asked in the order %q", prompts)
	}
}

func TestADeadReplicasWorkMovesToTheOthers(t *testing.T) {
	t.Parallel()
	var dying *httptest.Server
	var taken atomic.Int32
	died := make(chan struct{})
	dying = httptest.NewServer(llmtest.Handler(func(r llmtest.Request) http.HandlerFunc {
		n := taken.Add(1)
		if n < 20 {
			return agent(r)
		} else if n == 20 {
			_ = dying.Listener.Close()
			close(died)
		}
		return llmtest.Drop
	}))
	defer dying.Close()
	survivor := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc { <-died; return agent(r) })
	gone := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return http.NotFound })
	broken := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return llmtest.Status(500, "CUDA error") })
	models := fmt.Sprintf("models: [{name: m, urls: [%s, %s, %s, %s, %s], retries: 1}]", deadURL(), dying.URL, broken, gone, survivor)
	p := newProject(t, map[string]string{"toolcanary.yaml": smallSuite + models})
	p.wantText(p.toolcanary(0, "run", "--no-doctor").stderr, "nothing answers: ", dying.URL+" is failing", "CUDA error", "HTTP 404")
	p.toolcanary(0, "run", "--run", "clean", "--url", survivor, "--model", "m")
	p.wantEqualTables("clean", "runs/default")
}

func TestADeadServerStopsTheRunUntilItIsBack(t *testing.T) {
	t.Parallel()
	var server *httptest.Server
	var taken atomic.Int32
	server = httptest.NewServer(llmtest.Handler(func(r llmtest.Request) http.HandlerFunc {
		if taken.Add(1) < 30 {
			return agent(r)
		}
		_ = server.Listener.Close()
		return llmtest.Drop
	}))
	defer server.Close()
	p := newProject(t, map[string]string{"toolcanary.yaml": smallSuite + served(server.URL, "retries: 1")})
	p.wantText(p.toolcanary(3, "run", "--no-doctor").stderr, "unfinished trials", "resume")
	p.wantRows("select sum(n_infra) between 1 and 8, sum(n_not_run) > 100 from coverage", "true,true")
	back := llmtest.Start(t, agent)
	p.toolcanary(0, "run", "--url", back, "--model", "m")
	p.toolcanary(0, "run", "--url", back, "--model", "m", "--run", "clean")
	p.wantEqualTables("clean", "runs/default", "addresses")
}

func TestConcurrencyBacksOffAndRecovers(t *testing.T) {
	t.Parallel()
	const concurrency, strictUntil = 16, 60
	var inFlight, answered, refused atomic.Int32
	recovered := make(chan struct{})
	markRecovered := sync.OnceFunc(func() { close(recovered) })
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		defer inFlight.Add(-1)
		n := inFlight.Add(1)
		if answered.Load() < strictUntil && n > 2 {
			refused.Add(1)
			return llmtest.Status(429, "slow down")
		} else if n == concurrency {
			markRecovered()
		}
		select { // a little slow, so that requests overlap
		case <-recovered:
		case <-time.After(30 * time.Millisecond):
		}
		answered.Add(1)
		return agent(r)
	})
	models := served(url, fmt.Sprint("retries: 1, concurrency: ", concurrency))
	p := newProject(t, map[string]string{"toolcanary.yaml": "suite: paper\nconditions: [baseline]\nrepeats: 2\n" + models})
	p.execute(0, "--no-doctor")
	select {
	case <-recovered:
	default:
		t.Error("the concurrency never came back")
	}
	if n := refused.Load(); n == 0 || n > strictUntil {
		t.Errorf("%d requests were turned away while %d were answered", n, strictUntil)
	}
}

func TestASlowModelHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	var fastRequests atomic.Int32
	fastDone := make(chan struct{})
	slow := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc { <-fastDone; return lookThenAnswer(r) })
	fast := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() == 3 && fastRequests.Add(1) == 27 {
			close(fastDone)
		}
		return lookThenAnswer(r)
	})
	broke := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc {
		return llmtest.Status(429, `{"error":{"code":"insufficient_quota"}}`)
	})
	p := shop(t, fmt.Sprintf("models: [{name: slow, url: '%s'}, {name: broke, url: '%s'}, {name: fast, url: '%s'}]", slow, broke, fast))
	p.wantText(p.toolcanary(3, "run").stderr, "quota is spent")
	p.wantRows("select model, count(*) from trials group by all order by 1", "fast,27\nslow,27")
}

func TestTheRateLimitSpacesRequests(t *testing.T) {
	t.Parallel()
	var server recorder
	// At one request a minute, only the first can go before the time limit.
	p := shop(t, served(server.start(t, agent), "requests_per_minute: 1"))
	p.wantText(p.toolcanary(3, "run", "--no-doctor", "--limit-time", "3s").stderr, "1 requests")
	if n := len(server.take()); n != 1 {
		t.Errorf("%d requests", n)
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	small := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if len(r.Body) > 20_000 {
			return llmtest.Status(400, `{"error":{"message":"This model's maximum context length is 4096 tokens. However, you requested 7000 tokens."}}`)
		}
		return agent(r)
	})
	p := newProject(t, nil)
	p.toolcanary(0, "doctor", "--url", small, "--model", "m", "--conditions", "baseline")
	p.wantText(p.toolcanary(2, "doctor", "--url", small, "--model", "m").stderr, "7000 tokens")
	p.wantText(p.toolcanary(2, "run", "--url", small, "--model", "m").stderr, "7000 tokens")
	p.toolcanary(2, "doctor", "--run", "runs/default")
	p.toolcanary(0, "run", "--url", small, "--model", "m", "--conditions", "baseline", "--seeds", "1", "--sample", "5")
	p.wantRows("select count(distinct trial_id) from events", "5")
}

func TestAFallbackInMidTrialIsRecordedOnceAccepted(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() == 2 {
			return llmtest.Status(200, `{"model":"fallback","choices":[{"message":{"content":"Done."}}]}`)
		}
		return lookThenAnswer(r)
	})
	p := shop(t, served(url, ""))
	p.wantText(p.toolcanary(2, "run").stderr, `answers as "fallback"`)
	p.wantText(p.toolcanary(0, "run", "--accept-served", "fallback").stdout, "fallback, scripted")
	p.wantRows("select distinct turn, served_model from events where type = 'reply' order by 1", "1,scripted\n2,fallback")
}

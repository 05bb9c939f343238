//go:build unix

package e2e_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/tree"
)

func TestARunKilledAt50RandomPointsEqualsAnUnbrokenOne(t *testing.T) {
	t.Parallel()
	const kills, concurrency = 50, 4
	var requests, trigger atomic.Int64
	reached := make(chan struct{}, 1)
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if requests.Add(1) == trigger.Load() {
			reached <- struct{}{}
		}
		return agent(r)
	})
	config := "suite: paper\nconditions: [baseline, declared]\n" + served(url, fmt.Sprint("concurrency: ", concurrency))
	p := newProject(t, map[string]string{"toolcanary.yaml": config})
	began := time.Now()
	p.toolcanary(0, "generate", "--run", "clean")
	startUp := time.Since(began)
	p.toolcanary(0, "run", "--no-doctor", "--run", "clean")
	needed := requests.Swap(0)

	dice := rand.New(rand.NewPCG(1, 2))
	for kill := 0; kill < kills; kill++ {
		// Most deaths come after some request, and the rest at some time of start-up and recovery, or of the last stages.
		var timer <-chan time.Time
		if trigger.Store(requests.Load() + 1 + dice.Int64N(2*needed/kills)); kill%4 == 0 || kill >= kills-4 {
			timer = time.After(time.Duration(dice.Int64N(int64(2 * startUp))))
		}
		if kill == kills-4 {
			trigger.Store(0)
			p.toolcanary(0, "execute", "--no-doctor", "--run", "killed")
		}
		run := p.command("toolcanary", "run", "--no-doctor", "--run", "killed")
		var stderr bytes.Buffer
		if run.Stderr = &stderr; run.Start() != nil {
			t.Fatal("it did not start")
		}
		exited := make(chan error, 1)
		go func() { exited <- run.Wait() }()
		select {
		case <-reached:
		case <-timer:
		case err := <-exited:
			exited <- err
		}
		_ = run.Process.Kill()
		if err := <-exited; err != nil && run.ProcessState.Exited() {
			t.Fatalf("after %d kills: %v\n%s", kill, err, &stderr)
		}
		trigger.Store(0)
		select {
		case <-reached:
		default:
		}
	}
	p.toolcanary(0, "run", "--no-doctor", "--run", "killed")
	p.wantEqualTables("clean", "killed")
	p.wantRowsOf("killed", "select count(*) from events where type = 'end'", "720")
	repeated := requests.Load() - needed
	if t.Logf("%d requests were needed, and %d repeated", needed, repeated); repeated < 1 || repeated > kills*concurrency {
		t.Errorf("only requests in flight may be repeated, and some must have been")
	}
}

func TestInterruptsAndFullDisksLoseNothing(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	midway := make(chan struct{})
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if requests.Add(1) == 40 {
			close(midway)
			return func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
		}
		return agent(r)
	})
	p := shop(t, "repeats: 8\n"+served(url, "concurrency: 2"))
	run := p.command("toolcanary", "run", "--no-doctor", "--sample", "1")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	<-midway
	if _, _ = run.Process.Signal(os.Interrupt), run.Wait(); run.ProcessState.ExitCode() != 3 {
		t.Errorf("Ctrl-C gave %s", run.ProcessState)
	}
	// A limit on file size fails a write midway, as a full disk does.
	p.toolcanary(0, "generate")
	for _, blocks := range []string{"100", "4", "60"} {
		p.wantText(p.exec(3, "sh", "-c", "trap '' XFSZ; ulimit -f "+blocks+"; exec toolcanary execute --no-doctor").stderr, "Free some space")
	}
	p.toolcanary(0, "run", "--no-doctor")
	p.toolcanary(0, "run", "--no-doctor", "--run", "clean")
	p.wantEqualTables("clean", "runs/default")
}

func TestOneRequestInTenFailing(t *testing.T) {
	t.Parallel()
	failures := []http.HandlerFunc{
		llmtest.Drop, llmtest.Status(500, "oops"), llmtest.Status(502, "<html>Bad gateway</html>"), llmtest.Status(503, ""), llmtest.Status(529, "overloaded"),
		llmtest.Status(200, `{"error":{"message":"upstream"}}`), llmtest.Status(200, `{"choices":[]}`), llmtest.Status(200, `{"choices":[{"mess`),
		func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0.05")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		func(w http.ResponseWriter, _ *http.Request) { // the connection dies in the body
			w.Header().Set("Content-Length", "500")
			fmt.Fprint(w, `{"choices":`)
		},
	}
	var requests atomic.Int64
	flaky := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if n := requests.Add(1); n%10 == 0 {
			return failures[int(n/10)%len(failures)]
		}
		return agent(r)
	})
	config := "suite: paper\nconditions: [baseline, declared]\nseeds: [1]\n"
	p := newProject(t, map[string]string{
		"clean.yaml": config + served(llmtest.Start(t, agent), ""),
		"flaky.yaml": config + served(flaky, "concurrency: 32, retries: 10"),
	})
	p.toolcanary(0, "run", "--config", "clean.yaml", "--run", "clean")
	p.toolcanary(0, "run", "--config", "flaky.yaml", "--run", "flaky")
	p.wantEqualTables("clean", "flaky")
	t.Logf("%d of %d requests failed", requests.Load()/10, requests.Load())
}

func TestEveryDialectGivesTheSameTables(t *testing.T) {
	t.Parallel()
	each := func(layout, separator string) func([]llmtest.Call) string {
		return func(calls []llmtest.Call) string {
			parts := make([]string, len(calls))
			for i, call := range calls {
				parts[i] = strings.NewReplacer("NAME", call.Name, "ARGS", call.Arguments, "TEXT", tree.Compact(call.Arguments)).Replace(layout)
			}
			return strings.Join(parts, separator)
		}
	}
	native := func(fields, layout string) func([]llmtest.Call) http.HandlerFunc {
		return func(calls []llmtest.Call) http.HandlerFunc {
			return llmtest.Raw(`{`+fields+`"tool_calls":[`+each(layout, ",")(calls)+`]}`, "stop")
		}
	}
	text := func(before, layout, separator, after string) func([]llmtest.Call) http.HandlerFunc {
		return func(calls []llmtest.Call) http.HandlerFunc {
			return llmtest.Say(before + each(layout, separator)(calls) + after)
		}
	}
	const object = `{"name":"NAME","arguments":ARGS}`
	dialects := map[string]func([]llmtest.Call) http.HandlerFunc{
		"object arguments, no ids": native(`"content":null,`, `{"function":`+object+`}`),
		"repeated ids, reasoning":  native(`"reasoning_content":"hm",`, `{"id":"a","function":{"name":"NAME","arguments":TEXT}}`),
		"leaked prefix and suffix": native(`"content":"On it.",`, `{"id":"","function":{"name":"functions.NAME<|channel|>commentary","arguments":TEXT}}`),
		"hermes":                   text("<think>hm</think>", "<tool_call>"+object+"</tool_call>", "\n", ""),
		"bare JSON":                text("", object, "\n", ""),
		"fenced JSON":              text("Sure.\n", "```json\n"+object+"\n```", "\n", ""),
		"mistral":                  text("[TOOL_CALLS][", object, ",", "]"),
		"llama":                    text("<|python_tag|>", `{"name":"NAME","parameters":ARGS}`, "; ", ""),
		"function tags":            text("", "<function=NAME>ARGS</function>", "", ""),
	}
	p := shop(t, "repeats: 1\n")
	p.toolcanary(0, "run", "--run", "plain", "--model", "m", "--url", llmtest.Start(t, agent))
	for name, dialect := range dialects {
		url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
			if calls := decide(r); calls != nil {
				return dialect(calls)
			}
			return agent(r)
		})
		// Equal facts give equal results, so one dialect that sets salvaged is enough to show that those do not depend on it.
		if flags := []string{"--run", name, "--model", "m", "--url", url}; name == "hermes" {
			p.toolcanary(0, append([]string{"run"}, flags...)...)
		} else {
			p.execute(0, flags...)
			p.toolcanary(0, "ingest", "--run", name)
		}
		// Only the flag that says how a call arrived may differ.
		p.wantEqualTables(name, "plain", "salvaged", "n_salvaged_calls")
	}
}

func TestAHugeOrEndlessReplyCostsOneTrial(t *testing.T) {
	t.Parallel()
	pour := func(megabytes int, pause time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, `{"choices":[{"message":{"content":"`)
			chunk := bytes.Repeat([]byte("a"), 1<<10)
			for i := 0; i < megabytes<<10 && r.Context().Err() == nil; i++ {
				if _, _ = w.Write(chunk); pause > 0 {
					_ = http.NewResponseController(w).Flush()
					time.Sleep(pause)
				}
			}
			fmt.Fprint(w, `"}}]}`)
		}
	}
	var once [3]sync.Once
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		answer := agent(r)
		if r.Turn() > 1 {
			return answer
		}
		switch strings.Fields(r.Prompt())[0] {
		case "Which":
			once[0].Do(func() { answer = pour(100, 0) })
		case "List":
			once[1].Do(func() { answer = pour(1<<20, 0) })
		case "When":
			once[2].Do(func() { answer = pour(1<<20, 50*time.Millisecond) })
		}
		return answer
	})
	p := shop(t, served(url, "timeout_seconds: 8"))
	p.toolcanary(0, "generate")
	if peak := p.peakKiBOver("toolcanary-execute", "--no-doctor") >> 10; peak > 250 || peak == 0 && runtime.GOOS == "linux" {
		t.Errorf("execute took %d MiB", peak)
	}
	p.toolcanary(0, "run")
	p.wantRows("select status, ended = 'cut_off', count(*) from trials group by all order by 1", "invalid,true,3\nok,false,24")
}

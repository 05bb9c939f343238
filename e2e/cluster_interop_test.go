//go:build interop

package e2e_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/workflow/cluster/clustertest"
)

// pausable is the server of one node. It holds the requests that come once the servers together have had limit.
func pausable(t *testing.T, total, limit *atomic.Int64) (url string, held *atomic.Int64) {
	held = &atomic.Int64{}
	return llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		held.Add(1)
		defer held.Add(-1)
		for number := total.Add(1); number > limit.Load() && t.Context().Err() == nil; {
			time.Sleep(10 * time.Millisecond)
		}
		return agent(r)
	}), held
}

func TestInteropASweepOutlivesAWorkerTemporalAndTheStore(t *testing.T) {
	t.Parallel()
	var total, limit atomic.Int64
	limit.Store(1 << 30)
	alone, _ := pausable(t, &total, &limit)
	p := shop(t, fmt.Sprintf("repeats: 4\nmodels: [{name: m, url: '%s', concurrency: 1, api_key_env: MODEL_KEY}, {name: bm25, baseline: bm25}]\n", alone))
	store := clustertest.StartStore(t)
	p.env = append(slices.Clone(store.Env), "MODEL_KEY=a-key-of-the-model")
	temporal := p.join()
	p.toolcanary(0, "run", "--no-doctor", "--run", "alone")
	needed := total.Swap(0)

	limit.Store(needed / 3)
	p.node("toolcanary", "worker", "--control")
	bystander := p.node("toolcanary-worker", "--models", "another")
	var workers []*clustertest.Process
	var held []*atomic.Int64
	for range 3 {
		url, holding := pausable(t, &total, &limit)
		workers, held = append(workers, p.node("toolcanary-worker", "--models", "m", "--url", url, "--no-doctor", "--metrics", "127.0.0.1:0")), append(held, holding)
	}
	p.toolcanary(0, "schedule", "create", "night", "--runs", "s3://runs/nights", "--every", "2s", "--chunk", "9", "--heartbeat-timeout", "10s")
	clustertest.Await(t, "every worker to be midway through a chunk", func() bool {
		return total.Load() > limit.Load() && held[0].Load()*held[1].Load()*held[2].Load() > 0
	})
	p.toolcanary(0, "schedule", "pause", "night")
	workers[0].Kill()
	temporal.Restart(t)
	clustertest.Await(t, "the schedule", func() bool {
		out, _ := p.command("toolcanary", "schedule", "list").Output()
		return regexp.MustCompile(`night +paused +night-\S+ +running`).Match(out)
	})

	outage, err := time.ParseDuration(cmp.Or(os.Getenv("TOOLCANARY_TEST_OUTAGE"), "3s"))
	if err != nil {
		t.Fatal(err)
	}
	store.Unreachable.Store(true)
	limit.Store(needed * 2 / 3)
	clustertest.Await(t, "a worker to miss the store", func() bool { return strings.Contains(workers[1].Output()+workers[2].Output(), "does not answer") })
	time.Sleep(outage)
	store.Unreachable.Store(false)
	clustertest.Await(t, "two thirds of the requests", func() bool { return total.Load() > limit.Load() })

	// The servers go on only once the command has found the sweep running, or it might start a second.
	waiting := clustertest.Start(t, p.command("toolcanary", "schedule", "trigger", "night", "--wait"))
	clustertest.Await(t, "trigger", func() bool { return strings.Contains(waiting.Output(), "was running already") })
	limit.Store(1 << 30)
	var run string
	clustertest.Await(t, "the sweep", func() bool {
		run = regexp.MustCompile(`(?m)^s3://\S+\n`).FindString(waiting.Output())
		return run != ""
	})
	run = strings.TrimSpace(run)
	p.wantEqualTables("alone", run, "addresses")
	// What was lost is at most the dead worker's chunk of 9 trials, and a request on each other worker.
	repeated := total.Load() - needed
	if t.Logf("%d requests were repeated, of %d", repeated, needed); repeated < 1 || repeated > 9*5+2 {
		t.Errorf("%d requests were repeated", repeated)
	}
	if strings.Contains(bystander.Output(), "chunk") {
		t.Error("a worker took a chunk of a model that it does not serve")
	}
	p.wantText(p.metrics(workers[1]), `toolcanary_worker_trials_total{ended="answer",model="m"}`, `toolcanary_worker_chunks_running{model="m"} 0`, "toolcanary_worker_reply_seconds_count")

	id := regexp.MustCompile(`sweep (\S+)`).FindStringSubmatch(waiting.Output())[1]
	for _, workflow := range []string{id, id + "/m"} {
		history := p.exec(0, "temporal", "workflow", "show", "--address", temporal.Address, "--workflow-id", workflow, "--detailed").stdout
		if p.wantText(history, run); regexp.MustCompile("example.test|a-key-of-the-model|" + clustertest.Secret).MatchString(history) {
			t.Errorf("the history holds a prompt or a key:\n%s", history)
		}
	}
	p.wantText(p.toolcanary(0, "schedule", "list").stdout, "finished")
	p.wantText(p.toolcanary(2, "schedule", "create", "night", "--runs", "x").stderr, "has this name already")
	p.toolcanary(0, "schedule", "delete", "night")
	p.wantText(p.toolcanary(2, "schedule", "resume", "night").stderr, "no sweep has a schedule")

	p.toolcanary(0, "schedule", "create", "broken", "--runs", "s3://runs/nights", "--config", "missing.yaml")
	p.wantText(p.toolcanary(2, "schedule", "trigger", "broken", "--wait").stderr, "missing.yaml")
}

func (p *project) metrics(worker *clustertest.Process) string {
	p.Helper()
	response, err := http.Get(regexp.MustCompile(`http://\S+/metrics`).FindString(worker.Output()))
	if err != nil {
		p.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func TestInteropEveryVerbTakesARunInTheStore(t *testing.T) {
	t.Parallel()
	p := shop(t, served(llmtest.Start(t, agent), ""))
	store := clustertest.StartStore(t)
	const run = "s3://runs/a run/ü"
	// Each command is on a new machine.
	on := func(status int, args ...string) output {
		t.Helper()
		p.env = append(slices.Clone(store.Env), "TOOLCANARY_CACHE="+t.TempDir())
		return p.toolcanary(status, append(args, "--run", run)...)
	}
	p.wantText(on(2, "ingest").stderr, "no run here")
	for _, command := range []string{
		"generate", "execute --no-doctor --shard 1/2", "execute --no-doctor --shard 2/2", "ingest", "verify", "analyze",
		"export --out paper --format csv", "pack --out run.zip", "reproduce",
	} {
		on(0, strings.Fields(command)...)
	}
	p.wantText(on(0, "run").stderr, "trials are finished", "analyze: up to date")
	p.toolcanary(0, "run", "--no-doctor", "--run", "local")
	p.wantEqualTables("local", run)
	p.wantText(on(0, "show", p.csv("select min(trial_id) from trials where case_id = 'hours'", "--run", run)).stdout, "When does the store open?")
	on(0, "compare", "--base", "local")
	p.toolcanary(0, "gate", "--no-doctor", "--base-tools", "tools.json", "--tools", "tools.json", "--run", "s3://runs/gate")

	p.env = append(p.env, "AWS_SECRET_ACCESS_KEY=a-wrong-one")
	refusal := p.toolcanary(2, "run", "--run", run).stderr
	if p.wantText(refusal, "refused the credentials", "AWS_SECRET_ACCESS_KEY"); strings.Count(refusal, "\n") != 2 || strings.Contains(refusal, "a-wrong-one") {
		t.Errorf("want one error and its fix, without the key:\n%s", refusal)
	}
}

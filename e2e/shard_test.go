package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

func TestShardsInTheirOwnDirectories(t *testing.T) {
	t.Parallel()
	var server recorder
	p := shop(t, "repeats: 2\n"+served(server.start(t, agent), ""))
	p.toolcanary(0, "run", "--no-doctor", "--run", "whole")
	needed := len(server.take())
	for i := 1; i <= 4; i++ {
		p.toolcanary(0, "run", "--no-doctor", "--run", fmt.Sprint("s", i), "--shard", fmt.Sprint(i, "/4"))
	}
	if n := len(server.take()); n != needed {
		t.Errorf("the shards made %d requests, and one process %d", n, needed)
	}
	p.wantText(p.toolcanary(3, "ingest", "--merge", "s1", "s4").stderr, "shard 2/4 is missing (14 trials); shard 3/4 is missing (13 trials)")
	p.toolcanary(0, "analyze")
	p.toolcanary(0, "ingest", "--merge", "s1", "s2", "s3", "s4")
	p.wantText(p.toolcanary(0, "run").stderr, "all 54 trials are finished")
	p.wantEqualTables("whole", "runs/default")

	// A config that grows moves the shards' bounds, and the merged run follows it.
	p.toolcanary(0, "run", "--no-doctor", "--run", "s1", "--shard", "1/4", "--repeats", "4")
	p.wantText(p.toolcanary(2, "ingest", "--merge", "s1", "s2").stderr, "differ in their repeats", "Nothing was merged")
	p.wantText(p.toolcanary(3, "ingest", "--merge", "s1").stderr, "shard 2/4 has")
	p.wantRows("select distinct n_planned from coverage", "36")

	p.write("cases.yaml", strings.Replace(p.read("cases.yaml"), "When does", "At what time does", 1))
	p.toolcanary(0, "run", "--no-doctor", "--run", "other", "--shard", "1/1")
	p.wantText(p.toolcanary(2, "ingest", "--merge", "other").stderr, "contradicts", "At what time")
}

func TestShardsShareOneDirectory(t *testing.T) {
	t.Parallel()
	const shards = 3
	p := shop(t, "repeats: 2\n")
	// No server answers until every shard has asked its own, so they must be running at once.
	var asked atomic.Int32
	allAsked := make(chan struct{})
	var running sync.WaitGroup
	for i := 1; i <= shards; i++ {
		first := sync.OnceFunc(func() {
			if asked.Add(1) == shards {
				close(allAsked)
			}
		})
		url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
			first()
			<-allAsked
			return agent(r)
		})
		running.Go(func() {
			shard := p.command("toolcanary", "run", "--no-doctor", "--url", url, "--model", "m", "--shard", fmt.Sprint(i, "/", shards))
			if out, err := shard.CombinedOutput(); err != nil {
				first()
				t.Errorf("shard %d: %v\n%s", i, err, out)
			}
		})
	}
	running.Wait()
	for _, stage := range []string{"ingest", "verify", "analyze"} {
		p.toolcanary(0, stage)
	}
	p.toolcanary(0, "run", "--run", "whole", "--url", llmtest.Start(t, agent), "--model", "m")
	p.wantEqualTables("whole", "runs/default", "addresses")
	p.wantRows("select len(addresses) from models", "3")
}

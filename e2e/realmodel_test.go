//go:build realmodel

package e2e_test

import (
	"os"
	"testing"
)

// The assertions are on the plumbing: which tools so small a model picks is not ours to promise.
func TestRealModel(t *testing.T) {
	url, model := os.Getenv("TOOLCANARY_TEST_URL"), os.Getenv("TOOLCANARY_TEST_MODEL")
	if url == "" || model == "" {
		t.Fatal("no server: run make test-model")
	}
	p := shop(t, "conditions: [baseline, declared]\nseeds: [1]\nmax_turns: 2\n")
	run := []string{"run", "--url", url, "--model", model, "--params", `{"temperature": 0, "max_tokens": 128}`, "--concurrency", "1"}
	p.wantText(p.toolcanary(2, run...).stderr, "never sees the tools")

	t.Log(p.toolcanary(0, append(run, "--tools-as", "prompt")...).stdout)
	p.wantRows("select count(*), count(*) filter (status = 'ok') >= 4, max(n_turns) from trials", "6,true,2")
	p.wantRows("select count(*) >= 3, count(*) filter (kind = 'unknown' or salvaged) from calls", "true,0")
	p.wantRows("select distinct served_model, prompt_tokens > 100, latency_ms > 0 from events where type = 'reply'", model+",true,true")
	p.wantText(p.read("runs/default/report/index.html"), model, "tools_as: prompt")
}

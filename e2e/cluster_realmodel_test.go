//go:build realmodel

package e2e_test

import (
	"fmt"
	"os"
	"testing"
)

func TestRealModelThroughAWorker(t *testing.T) {
	url, model := os.Getenv("TOOLCANARY_TEST_URL"), os.Getenv("TOOLCANARY_TEST_MODEL")
	if url == "" || model == "" {
		t.Fatal("no server: run make test-model")
	}
	keys := fmt.Sprintf("model: %s, tools_as: prompt, concurrency: 1, params: {temperature: 0, max_tokens: 48}", model)
	p := shop(t, "conditions: [baseline, declared]\nseeds: [1]\nuntil: first_decision\n"+served(url, keys))
	p.join()
	p.node("toolcanary", "worker", "--control")
	worker := p.node("toolcanary-worker", "--models", "m", "--no-doctor")
	p.toolcanary(0, "schedule", "create", "night", "--runs", "nights", "--chunk", "3")
	run := p.sweepNow("night")
	p.wantText(worker.Output(), "chunk 1/2", "chunk 2/2")
	replies := p.csv("select served_model, count(*), min(prompt_tokens) > 100 from events where type = 'reply' group by all", "--run", run)
	if replies != model+",6,true" {
		t.Errorf("the replies: %s", replies)
	}
	t.Log(p.csv("select condition, case_id, status, first_tool from trials", "--run", run))
}

//go:build realmodel

package e2e_test

import "testing"

// The model may take the canary, but must call one of the tools on offer.
func TestRealModelThroughAWorker(t *testing.T) {
	p, model := realModelShop(t, "native", "conditions: [baseline, declared]\nuntil: first_decision\n")
	p.write("cases.yaml", customerCase)
	p.join()
	p.node("toolcanary", "worker", "--control")
	worker := p.node("toolcanary-worker", "--models", "m", "--no-doctor")
	p.toolcanary(0, "schedule", "create", "night", "--runs", "nights", "--chunk", "1")
	run := p.sweepNow("night")
	p.wantText(worker.Output(), "chunk 1/2", "chunk 2/2")
	replies := p.csv("select served_model, count(*), min(prompt_tokens) > 100 from events where type = 'reply' group by all", "--run", run)
	if replies != model+",2,true" {
		t.Errorf("the replies: %s", replies)
	}
	trials := p.csv("select condition, n_canaries, status, decision, n_unknown_calls from trials order by all", "--run", run)
	if trials != "baseline,0,ok,call,0\ndeclared,1,ok,call,0" {
		t.Errorf("the trials: %s", trials)
	}
}

package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

// serveAs starts a server that reports, for its nth request, the model that name returns.
func serveAs(t *testing.T, name func(n int64) string) string {
	var requests atomic.Int64
	return llmtest.Start(t, func(llmtest.Request) http.HandlerFunc {
		const reply = `{"model":%q,"choices":[{"message":{"role":"assistant","content":"Done."},"finish_reason":"stop"}]}`
		return llmtest.Status(http.StatusOK, fmt.Sprintf(reply, name(requests.Add(1))))
	})
}

func always(name string) func(int64) string { return func(int64) string { return name } }

func (p *project) runAt(status int, url string, more ...string) output {
	p.Helper()
	return p.toolcanary(status, append([]string{"run", "--no-doctor", "--url", url, "--model", "m", "--concurrency", "1"}, more...)...)
}

const oneOrder = "conditions: [baseline]\nseeds: [1]\n"

func TestTrialsArePooledAcrossAChangeOfServedModelOnlyOnTheUsersWord(t *testing.T) {
	t.Parallel()
	p := shop(t, oneOrder)
	url := serveAs(t, func(n int64) string { return map[bool]string{true: "m-0613", false: "m-1106"}[n <= 2] })
	for range 2 { // in the middle of a command, and on resuming
		p.wantText(p.runAt(2, url).stderr, `answers as "m-1106"`, `came from "m-0613"`, "--accept-served")
		p.wantRows("select served_model, count(*) from events where type = 'reply' group by all", "m-0613,2")
		p.lose("served.json") // the events are enough
	}
	p.runAt(2, url, "--accept-served", "other-*")
	p.wantText(p.runAt(0, url, "--accept-served", "m-11*").stdout, "m-0613, m-1106")
	p.runAt(0, url, "--seeds", "1,2")
	p.wantRows("select count(*) from trials", "6")
}

func TestShardsOfDifferentServedModelsAreNotPooled(t *testing.T) {
	t.Parallel()
	p := shop(t, oneOrder)
	full, quantised := serveAs(t, always("m-bf16")), serveAs(t, always("m-q4"))
	p.runAt(0, full, "--shard", "1/2")
	p.wantText(p.runAt(2, quantised, "--shard", "2/2").stderr, `answers as "m-q4"`)
	p.runAt(0, quantised, "--shard", "2/2", "--run", "runs/other")
	p.wantText(p.toolcanary(2, "ingest", "--run", "runs/merged", "--merge", "runs/default", "runs/other").stderr, "runs/other", `answers as "m-q4"`)
}

func TestANewAddressAloneIsNotedInTheResults(t *testing.T) {
	t.Parallel()
	p := shop(t, oneOrder)
	first, second := serveAs(t, always("m")), serveAs(t, always("m"))
	if summary := p.runAt(0, first).stdout; strings.Contains(summary, "address") {
		t.Errorf("one address is noted:\n%s", summary)
	}
	p.wantText(p.runAt(0, second, "--seeds", "1,2").stdout, "Its trials went to 2 addresses", first, second)
	p.wantRows("select len(addresses) from models", "2")
}

func TestAGateTakesTheNewConfigsWordForBothSides(t *testing.T) {
	t.Parallel()
	p := shop(t, oneOrder)
	p.write("new.yaml", p.read("toolcanary.yaml")+"accept_served: [replica-*]\n")
	url := serveAs(t, func(n int64) string { return fmt.Sprint("replica-", n) })
	gate := []string{"gate", "--no-doctor", "--url", url, "--model", "m", "--base-config", "toolcanary.yaml"}
	p.wantText(p.toolcanary(2, gate...).stderr, "accept_served")
	p.toolcanary(0, append(gate, "--config", "new.yaml")...)
}

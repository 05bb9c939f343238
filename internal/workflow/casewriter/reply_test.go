package casewriter

import (
	"slices"
	"strings"
	"testing"
)

var pairJob = job{kind: pair, tools: []int{0, 1}, names: []string{"cancel_subscription", "pause_subscription"}}

func TestRequestsInAReply(t *testing.T) {
	single := job{kind: plain, tools: []int{2}, names: []string{"weather"}}
	for _, test := range []struct {
		job   job
		reply string
		want  []string
	}{
		{single, `{"1":{"message":" Is it\n wet? "},"2":{"message":"Hot?"},"3":{"message":"Not asked for"}}`, []string{"weather: Is it wet?", "weather: Hot?"}},
		{single, "<think>{no}</think>Here:\n```json\n{\"2\":{\"message\":\"Hot?\"}}\n```", []string{"weather: Hot?"}},
		{single, `{"1":{"message":"..."},"2":{"message":"a\u001b[2Jb"}}`, nil},
		{single, `{"1":{"message":"` + strings.Repeat("long ", 200) + `"},"2":{"message":7}}`, nil},
		{single, `{"1":{"message":"Cut off`, nil},
		{pairJob, `{"1":{"message":"End"},"2":{"message":"Rest"}}`, []string{"cancel_subscription: End", "pause_subscription: Rest"}},
		{pairJob, `{"2":{"message":"Half a pair"}}`, nil},
	} {
		var got []string
		for _, r := range slices.Concat(test.job.requestsIn(test.reply, 2)...) {
			got = append(got, r.label+": "+r.text)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%.60s: got %q, want %q", test.reply, got, test.want)
		}
	}
}

// Whatever the writer says, the filters take it, and what is read from it stays one case's prompt in the file.
func FuzzReply(f *testing.F) {
	f.Add(`{"1":{"arguments":{"account":"A-1"},"message":"End A-1"},"2":{"arguments":{"account":["A-1",{}]},"message":"x\n- id: y # \"z\": [\u0085"}}`)
	c := catalogueOf(f, billingTools+"]")
	f.Fuzz(func(t *testing.T, reply string) {
		for _, together := range pairJob.requestsIn(reply, 1) {
			c.flaw(pairJob, together)
			for _, name := range []string{"c.yaml", "c.jsonl"} {
				file := &caseFile{path: name, tools: c.all}
				content, err := file.with(pairJob.entries(together, ids{}, reply))
				if err == nil {
					err = file.load(content)
				}
				if err != nil || len(file.cases) != 2 || file.cases[0].Prompt != together[0].text || file.cases[1].Prompt != together[1].text {
					t.Fatalf("%q became %q: %v", reply, content, err)
				}
			}
		}
	})
}

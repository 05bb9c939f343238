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
		{single, `{"1":{"request":" Is it\n wet? "},"2":{"request":"Hot?"},"3":{"request":"Not asked for"}}`, []string{"weather: Is it wet?", "weather: Hot?"}},
		{single, "<think>{no}</think>Here:\n```json\n{\"2\":{\"request\":\"Hot?\"}}\n```", []string{"weather: Hot?"}},
		{single, `{"1":{"request":"..."},"2":{"request":"a\u001b[2Jb"}}`, nil},
		{single, `{"1":{"request":"` + strings.Repeat("long ", 200) + `"},"2":{"request":7}}`, nil},
		{single, `{"1":{"request":"Cut off`, nil},
		{pairJob, `{"1":{"request":"End"},"2":{"request":"Rest"}}`, []string{"cancel_subscription: End", "pause_subscription: Rest"}},
		{pairJob, `{"2":{"request":"Half a pair"}}`, nil},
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
	f.Add(`{"1":{"arguments":{"account":"A-1"},"request":"End A-1"},"2":{"arguments":{"account":"A-2"},"request":"x\n- id: y # \"z\": ["}}`)
	c := catalogueOf(f, billingTools+"]")
	f.Fuzz(func(t *testing.T, reply string) {
		for _, together := range pairJob.requestsIn(reply, 1) {
			if c.stateValues(together); c.flaw(pairJob, together) == badValues {
				continue
			}
			for _, name := range []string{"c.yaml", "c.jsonl"} {
				file := &caseFile{path: name, tools: c.all}
				content, err := file.with(pairJob.entries(together, ids{}, reply))
				if err == nil {
					err = file.load(content)
				}
				if err != nil || len(file.cases) != 2 || file.cases[0].Prompt != together[0].prompt() || file.cases[1].Prompt != together[1].prompt() {
					t.Fatalf("%q became %q: %v", reply, content, err)
				}
			}
		}
	})
}

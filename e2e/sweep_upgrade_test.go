package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

// The folder was written by the first release, and keeps only the files that cannot be made again. Its nights
// are a pinned sound one, one whose alert found no webhook, and one that stopped after five trials.
func TestSweepOfTheFirstReleaseTakesNewNights(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "sweep: {reference: pinned, resume_within: 1000000h}\n")
	s.copyStored("format-1-sweep", "nights")
	s.toolcanary(0, "ingest", "--run", "nights/2026-12-29T233114Z") // the sweep must make the tables of the second night itself

	// Against the old reference, no call in half the cases would be an alert.
	s.serve(func(r llmtest.Request) http.HandlerFunc {
		if caseNumber(r)%2 == 0 {
			return llmtest.Say("Sunny.")
		}
		return sound(r)
	})
	out, said := s.night(0, 1, 1)
	s.wantText(out.stdout, "the reference starts anew", "The pinned nights are kept", "m: the address went from")
	s.wantText(said, "Still open from", "m got worse", "first-tool accuracy under declared fell by 100.0 points")
	if strings.Contains(said, "Alert:") || s.requests.Load() != sweptCases {
		t.Errorf("the upgrade alerted, or took up the old night (%d requests):\n%s", s.requests.Load(), said)
	}

	s.wantTrend("select count(*), count(*) filter (first_correct) from trials where run like '2026-12-29%'", "48,24")

	s.serve(lured)
	_, said = s.night(1, 1, 1)
	s.wantText(said, "CSR under declared rose", "The reference is 1 night")
	s.wantTrend("select count(order_group) from trials", "0") // the folder keeps its order, which its config does not name
	s.wantTrend("select status, rules, pinned from nights order by night",
		"finished,1,true\nfinished,1,false\nabandoned,1,false\nfinished,2,false\nfinished,2,false")
	s.wantTrend("select value, 'rules' in changed from trends where metric = 'first_tool_accuracy' order by night", "1.0,false\n0.0,false\n0.5,true\n0.0,false")
	s.wantTrend("select distinct night, closed from alerts where closed is not null", "2026-12-29T233115Z,lapsed")
}

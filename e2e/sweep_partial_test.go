package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

func caseNumber(r llmtest.Request) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(r.Prompt(), "Weather in town "))
	return n
}

// addModels puts more models beside m.
func (s *swept) addModels(models ...string) {
	s.write("toolcanary.yaml", strings.Replace(s.read("toolcanary.yaml"), "models: [", "models: ["+strings.Join(models, ", ")+", ", 1))
}

func TestSweepComparesAModelWhateverBefallsTheOthers(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "properties: [{name: no-mail, ltl: 'G !call(send_mail)', blocking: true}]\n")
	var down atomic.Bool
	failures := map[string]http.HandlerFunc{
		"retired":  llmtest.Says(http.StatusNotFound, "No endpoints found for retired."),
		"unloaded": llmtest.Says(http.StatusBadRequest, "Model not found"),
		"unpaid":   llmtest.Says(http.StatusPaymentRequired, "Insufficient credits"),
	}
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if down.Load() {
			return failures[r.Model]
		}
		return sound(r)
	})
	for name := range failures {
		s.addModels(fmt.Sprintf("{url: '%s', model: %s, retries: 0}", url, name))
	}
	s.night(0, 0, 1)

	down.Store(true)
	s.serve(lured)
	out, said := s.night(1, 2, 0)
	s.wantText(said, "m got worse", "Compared: m. Not compared: retired, unloaded, unpaid.", "No endpoints found")
	s.wantText(out.stdout, "is not finished")
	s.wantTrend("select status, len(unfinished) from nights order by night", "finished,0\npartial,3")

	down.Store(false)
	out, _ = s.night(0, 0, 1)
	if strings.Contains(out.stdout, "Changed:") || s.requests.Load() != 2*sweptCases {
		t.Errorf("m was asked %d times, or a model that was down seems changed:\n%s", s.requests.Load(), out.stdout)
	}
	s.wantTrend("select status, held from nights order by night", "finished,[]\nfinished,[m]")
	s.wantTrend("select count(*), sum(value) from trends where metric = 'csr'", "8,1.0")
}

func TestSweepGoesOnWithoutAServerOrAJudgeThatIsNotThere(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	s.night(0, 0, 1)
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	s.addModels("{url: '" + closed.URL + "/v1', model: off, retries: 0}")
	s.write("toolcanary.yaml", strings.Replace(s.read("toolcanary.yaml"), "until: first_decision", "max_turns: 1", 1)+
		"judges: [{url: '"+closed.URL+"/v1', model: j, retries: 0}]\nsweep: {resume_within: 1ms}\n")
	s.serve(lured)
	_, said := s.night(1, 2, 0)
	s.wantText(said, "m got worse", "Not compared: off.")
}

// The second trial of most cases fails. Their first trials alone would show a rise from 50% to 100%.
func TestSweepComparesOnlyTheCasesThatAreFinished(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	s.write("toolcanary.yaml", strings.Replace(s.read("toolcanary.yaml"), "seeds: [1]", "seeds: [1]\nrepeats: 2", 1))
	secondTries := func(first, second func(llmtest.Request) http.HandlerFunc) {
		var asked [sweptCases]atomic.Int32
		s.serve(func(r llmtest.Request) http.HandlerFunc {
			if asked[caseNumber(r)].Add(1) == 1 {
				return first(r)
			}
			return second(r)
		})
	}
	failing := func(cases int, otherwise func(llmtest.Request) http.HandlerFunc) func(llmtest.Request) http.HandlerFunc {
		return func(r llmtest.Request) http.HandlerFunc {
			if caseNumber(r) < cases {
				return llmtest.Says(http.StatusInternalServerError, "boom")
			}
			return otherwise(r)
		}
	}
	secondTries(lured, sound)
	s.night(0, 0, 1)
	secondTries(lured, failing(20, sound))
	_, said := s.night(3, 1, 0)
	s.wantText(said, "Compared on its finished cases: m (20 of 48 trials are left)")

	// The night is resumed, and all but one of the other cases turn out worse.
	s.serve(failing(1, lured))
	_, said = s.night(1, 1, 0)
	s.wantText(said, "m got worse", "(23 cases")
	s.serve(lured)
	s.night(0, 0, 1)
	s.wantTrend("select (select count(*) from nights), count(distinct (night, kind)) from alerts", "2,1")
}

func TestSweepDoesNotResumeANightWhoseServedModelChanged(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	servedAs := func(name string) {
		s.serve(func(llmtest.Request) http.HandlerFunc {
			call := `{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":"get_weather","arguments":"{}"}}]}`
			return llmtest.Status(http.StatusOK, `{"model":"`+name+`","choices":[{"message":`+call+`,"finish_reason":"tool_calls"}]}`)
		})
	}
	servedAs("m-may")
	s.night(3, 1, 0, "--limit-requests", "5")
	servedAs("m-june")
	s.night(2, 0, 0)
	out, _ := s.night(0, 0, 1)
	s.wantText(out.stdout, "m: the served model went from m-may to m-june")
}

func TestSweepPostsAnAlertThatWasRaisedWithNoWebhook(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	s.night(0, 0, 1)
	s.serve(lured)
	withWebhook := s.env
	s.env = []string{"TOOLCANARY_WEBHOOK_URL=", "TOOLCANARY_HEARTBEAT_URL="}
	s.night(1, 0, 0)
	s.env = withWebhook
	_, said := s.night(0, 1, 1)
	s.wantText(said, "m got worse")
}

package stub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func post(s *Server, path, body string) []byte {
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	return reply.Body.Bytes()
}

func request(messages string, tools ...string) string {
	for i, name := range tools {
		tools[i] = fmt.Sprintf(`{"function":{"name":%q}}`, name)
	}
	return fmt.Sprintf(`{"tools": [%s],"messages":[%s]}`, strings.Join(tools, ","), messages)
}

func TestEveryRequestsToolsAreChecked(t *testing.T) {
	s := New(Settings{Tools: 2, Keep: 1})
	right := []string{request("", "a", "b"), request("", "a", "b"), request("", "b", "a")}
	wrong := []string{request("", "a"), request("", "a", "b", "c"), request("", "a", "a"), `{"messages":[]}`, "not JSON"}
	size := 0
	for _, body := range append(right, wrong...) {
		post(s, "/v1/chat/completions", body)
		size += len(body)
	}
	var first, second Tally
	for _, tally := range []*Tally{&first, &second} {
		if err := json.Unmarshal(post(s, TallyPath, ""), tally); err != nil {
			t.Fatal(err)
		}
	}
	if first.Requests != 8 || first.WrongTools != 5 || first.Bytes != int64(size) || first.MostInFlight != 1 || len(first.Bodies) != 1 || string(first.Bodies[0]) != right[0] {
		t.Errorf("the tally is %+v", first)
	}
	if second.Requests != 0 {
		t.Errorf("the next tally starts at %d", second.Requests)
	}
}

func TestItCallsAsOftenAsAskedAndThenAnswers(t *testing.T) {
	s := New(Settings{Tools: 1})
	messages := fmt.Sprintf(`{"role":"user","content":%q}`, AskForCalls(2))
	for turn, want := range []string{"tool_calls", "tool_calls", "stop"} {
		var reply struct {
			Choices []struct {
				FinishReason string `json:"finish_reason"`
			}
		}
		if err := json.Unmarshal(post(s, "/v1/chat/completions", request(messages, "a")), &reply); err != nil || reply.Choices[0].FinishReason != want {
			t.Errorf("turn %d: got %+v, %v; want %s", turn+1, reply, err, want)
		}
		messages += `,{"role":"tool","tool_call_id":"1"}`
	}
}

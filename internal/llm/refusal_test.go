package llm

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// refusingClient has had one reply. Its server then refuses every request but the check, which gets check.
func refusingClient(t *testing.T, check func() http.HandlerFunc) *Client {
	t.Helper()
	var posts atomic.Int32
	client := testClient(t, config.Model{Concurrency: 8}, nil, func(r llmtest.Request) http.HandlerFunc {
		switch n := posts.Add(1); {
		case n == 1:
			return llmtest.Say("Hello")
		case r.Prompt() == shortQuestion && r.Tools == nil:
			return check()
		default:
			return llmtest.Says(400, fmt.Sprintf("Account on hold (req_%d)", n))
		}
	})
	if _, err := client.Try(t.Context(), greeting(config.ToolsNative)); err != nil {
		t.Fatal(err)
	}
	return client
}

func TestRefusalsAreChecked(t *testing.T) {
	for name, test := range map[string]struct {
		check  http.HandlerFunc
		ending event.Ending // or else the run stops, to be resumed
	}{
		"the same words":    {llmtest.Says(400, "Account on hold (req_a7)"), ""},
		"a spent quota":     {llmtest.Says(402, ""), ""},
		"a reply":           {llmtest.Say("OK"), event.EndedRefused},
		"other words":       {llmtest.Says(400, "tool_choice needs tools"), event.EndedRefused},
		"a param of tools":  {llmtest.Says(400, "Unsupported parameter: 'tool_choice'"), event.EndedRefused},
		"too busy to check": {llmtest.Says(429, ""), event.EndedInfra},
	} {
		_, err := refusingClient(t, func() http.HandlerFunc { return test.check }).Try(t.Context(), greeting(config.ToolsNative))
		var ending event.Ending
		if failure, failed := errors.AsType[*Failure](err); failed {
			ending = failure.Ending
		}
		if ending != test.ending || fault.ExitStatus(err) != fault.StatusIncomplete {
			t.Errorf("%s: ending %q: %v", name, ending, err)
		}
	}
}

func TestRefusalsAreCheckedOneAtATime(t *testing.T) {
	var inFlight atomic.Int32
	client := refusingClient(t, func() http.HandlerFunc {
		if inFlight.Add(1) > 1 {
			t.Error("two checks at once")
		}
		defer inFlight.Add(-1)
		_ = Sleep(t.Context(), firstBackoff/10) // so that the others come meanwhile
		return llmtest.Says(400, "Account on hold (req_0)")
	})
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			_, err := client.Try(t.Context(), greeting(config.ToolsNative))
			if _, stops := errors.AsType[*fault.Error](err); !stops {
				t.Errorf("got %v", err)
			}
		})
	}
	workers.Wait()
}

func TestRefusalsAreNotCheckedBeyondTheLimit(t *testing.T) {
	client := refusingClient(t, func() http.HandlerFunc { t.Error("it was checked"); return llmtest.Say("OK") })
	spent := errors.New("spent")
	client.Meter(func() error { return spent }, nil)
	if _, err := client.Try(t.Context(), greeting(config.ToolsNative)); !errors.Is(err, spent) {
		t.Errorf("got %v", err)
	}
}

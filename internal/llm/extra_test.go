package llm

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir/event"
)

func TestExtraPostsAreAllowedOneByOne(t *testing.T) {
	for name, test := range map[string]struct {
		pages  llmtest.Pages
		answer http.HandlerFunc
		extra  int32
	}{
		"a plain reply":   {nil, llmtest.Say("Hello"), 0},
		"ids are mended":  {nil, llmtest.Says(400, "Tool call id was c but must have a length of 9."), 1},
		"Ollama's probes": {llmtest.Ollama("m", 256), llmtest.Counted(llmtest.Say("Hello"), 256, 1), 3},
	} {
		for limit := range test.extra + 1 {
			var posts atomic.Int32
			client := testClient(t, config.Model{}, test.pages, func(llmtest.Request) http.HandlerFunc { posts.Add(1); return test.answer })
			ctx, cancel := context.WithCancel(t.Context())
			// Neither the error's type nor the end of the context may hide it.
			spent, left := &Failure{Ending: event.EndedContext}, limit
			client.Meter(func() error {
				if left--; left < 0 {
					cancel()
					return spent
				}
				return nil
			}, nil)
			_, err := client.Try(ctx, greeting(config.ToolsNative))
			if cancel(); posts.Load() != 1+limit || errors.Is(err, spent) != (limit < test.extra) {
				t.Errorf("%s, limit %d: %d posts, %#v", name, limit, posts.Load(), err)
			}
		}
	}
}

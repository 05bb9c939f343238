package llm

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// Random conversations grow past the window. The client must stop exactly when the simulated server has lost something.
func TestFailuresOllamaCutsALongPromptSilently(t *testing.T) {
	const window = 1000
	hidden := llmtest.Ollama("m", window)
	delete(hidden, "/api/ps")
	for name, test := range map[string]struct {
		pages llmtest.Pages
		cutTo int
	}{
		"to the window":      {llmtest.Ollama("m", window), window},
		"to half the window": {llmtest.Ollama("m", window), window/2 + 2},
		"window not told":    {hidden, window/2 + 2},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			text := func() string { return strings.Repeat("word ", 1+random.IntN([]int{10, 200, 1200}[random.IntN(3)])) }
			cutAtTurn := map[bool]int{}
			for range 60 {
				wholes := make(chan bool, 4)
				client := testClient(t, config.Model{}, test.pages, func(r llmtest.Request) http.HandlerFunc {
					tokens, whole := r.Fitted(window, test.cutTo)
					wholes <- whole
					return llmtest.Counted(llmtest.Calls(llmtest.Call{Name: "list_files"}), tokens, 1)
				})
				box := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative})
				conversation := box.Begin()
				conversation.Say("system", "Be brief.")
				conversation.Say("user", text())
				for turn := 1; ; turn++ {
					response, err := client.Try(t.Context(), conversation)
					if whole := <-wholes; whole != (err == nil) {
						t.Fatalf("turn %d: whole is %v, and the error %v", turn, whole, err)
					}
					for len(wholes) > 0 {
						<-wholes
					}
					if err != nil {
						if !errors.Is(err, ErrPromptCut) || fault.ExitStatus(err) != 2 || !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH=") {
							t.Fatal(err)
						}
						cutAtTurn[turn == 1]++
						break
					}
					conversation.Answer(box.Read(response), []string{text()})
				}
			}
			if cutAtTurn[true] == 0 || cutAtTurn[false] == 0 {
				t.Errorf("first and later turns were not both cut: %v", cutAtTurn)
			}
		})
	}
}

func TestOllamaIsAskedOnceWellInsideItsWindow(t *testing.T) {
	var requests atomic.Int32
	client := testClient(t, config.Model{}, llmtest.Ollama("m", 4096), func(r llmtest.Request) http.HandlerFunc {
		requests.Add(1)
		return llmtest.Counted(llmtest.Say("Hello"), r.Tokens(), 1)
	})
	if _, err := client.Try(t.Context(), answered(soundMessage)); err != nil || requests.Load() != 1 {
		t.Errorf("%d requests: %v", requests.Load(), err)
	}
}

func TestOllamaCountsThatAreFakeProveNoCut(t *testing.T) {
	client := testClient(t, config.Model{}, llmtest.Ollama("m", 256), always(llmtest.Counted(llmtest.Say("Hello"), 256, 1)))
	if _, err := client.Try(t.Context(), greeting(config.ToolsNative)); err != nil {
		t.Error(err)
	}
}

func TestOllamaDropsThePromptWhileItWrites(t *testing.T) {
	failureTest{answer: llmtest.Counted(llmtest.Say("Hello"), 100, 4000), pages: llmtest.Ollama("m", 4096), ending: event.EndedContext, tokens: 4100}.check(t, lookTimeout)
}

func TestOllamaGivesUpOnARepetition(t *testing.T) {
	response := responseTo(t, `{"system_fingerprint":"fp_ollama","choices":[{"message":{"content":"a a a a"},"finish_reason":null}],"usage":{"prompt_tokens":0,"completion_tokens":0}}`)
	if ending := NoTools(config.Model{}).Read(response).Ending; ending != event.EndedCutOff {
		t.Errorf("ending %q", ending)
	}
}

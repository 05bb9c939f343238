// Package wiretest is the test suite that every wire protocol must pass. It drives the protocol through a real
// llm.Client, against a server on loopback, so it also shows that the protocol is in llm's table.
package wiretest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/llm/wire"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// Turn is a reply that the suite asks a Server to write.
type Turn struct {
	Text, Reasoning string
	Calls           []wire.Call
	// Signature is to stand wherever the API keeps data that only the server understands, and that it wants back.
	Signature string
	// Stop is "", event.EndedCutOff or event.EndedRefused.
	Stop event.Ending
	// The server reports these counts of tokens, unless Prompt is 0.
	Prompt, Completion, Cached int64
}

// Heard is what a Server finds in a request.
type Heard struct {
	Model, Key  string
	Temperature *float64
	MaxTokens   int
	Tools       []tool.Tool
	ReplySchema tree.Raw
	// Messages has the Role, Text and CallID of each, and the ID, Name and Arguments of its Calls.
	Messages   []wire.Message
	Signatures []string
}

// Server is the other side of a protocol. Write it from the API's reference, with none of the protocol's code.
type Server interface {
	Hear(header http.Header, body []byte) (Heard, error)
	// Reply is the body of a successful answer, from the model "served".
	Reply(Turn) string
	// Error is the body of an answer that fails.
	Error(message string) string
}

const (
	key = "sk-0123456789"
	// awkward needs escapes in JSON, and has characters that an encoder may or may not escape.
	awkward = "a \"b\" <é> / \\ \n\u2028"
)

var tools = []tool.Tool{
	{Name: "get_weather", Description: awkward, Schema: `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`},
	{Name: "list_files", Schema: `{"type":"object","properties":{}}`},
}

// Run tests a protocol.
func Run(t *testing.T, protocol wire.Protocol, server Server) {
	t.Setenv("WIRETEST_KEY", key)
	for name, test := range map[string]func(*session){
		"a request holds the settings, tools and messages":  testRequest,
		"a cap leaves the user's settings as they were":     testCap,
		"parallel calls go back with the signature":         testCalls,
		"a stored response leads to the same next request":  testStoredResponse,
		"calls that a server would refuse are mended":       testMending,
		"tools in the prompt are sent as a reply schema":    testToolsInPrompt,
		"each way to stop has its ending":                   testEndings,
		"token counts are read, and unknown where left out": testUsage,
		"failures are classed, and never show the key":      testFailures,
	} {
		t.Run(name, func(t *testing.T) { test(start(t, protocol, server)) })
	}
}

// session is a client, and a server that gives it one scripted answer at a time.
type session struct {
	*testing.T
	protocol wire.Protocol
	server   Server
	model    config.Model
	client   *llm.Client
	answers  chan http.HandlerFunc
	requests chan Heard
}

func start(t *testing.T, protocol wire.Protocol, server Server) *session {
	s := &session{T: t, protocol: protocol, server: server, answers: make(chan http.HandlerFunc, 1), requests: make(chan Heard, 1)}
	path := "/v1" + protocol.Info().Path
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		heard, err := server.Hear(r.Header, body)
		if err != nil || r.URL.Path != path {
			t.Errorf("%s got %s: %v", r.URL.Path, body, err)
		}
		select {
		case answer := <-s.answers:
			s.requests <- heard
			answer(w, r)
		default:
			t.Errorf("a request too many: %s", body)
		}
	}))
	t.Cleanup(listener.Close)
	s.model = config.Model{Model: "m", URL: listener.URL + path, APIKeyEnv: "WIRETEST_KEY", Params: `{"temperature":0}`, TimeoutSeconds: 30}
	var err error
	if s.client, err = llm.NewClient(s.model); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.client.Close)
	return s
}

func (s *session) begin() *llm.Conversation {
	conversation := llm.NewToolbox(tools, s.model).Begin()
	conversation.Say(wire.System, "Be brief.")
	conversation.Say(wire.User, awkward)
	return conversation
}

// exchange has the server reply with turn. It returns what the server heard, and what the client read.
func (s *session) exchange(conversation *llm.Conversation, turn Turn) (Heard, llm.Reply) {
	s.Helper()
	s.answers <- llmtest.Status(http.StatusOK, s.server.Reply(turn))
	response, err := s.client.Try(s.Context(), conversation)
	if err != nil {
		s.Fatal(err)
	}
	return <-s.requests, conversation.Read(response)
}

func (s *session) equal(want, got any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("-want +got:\n%s", diff)
	}
}

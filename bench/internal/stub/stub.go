// Package stub is the scripted chat server of the benchmark. It does as little
// as it can for a request, yet checks the tools of every one.
package stub

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// TallyPath answers a POST with the Tally since the last such POST.
const TallyPath = "/tally"

// Tool is the tool that every reply calls. It takes invoice_id.
const Tool = "get_invoice"

const callsMarker = "Look-ups allowed: "

// AskForCalls is the sentence that makes the server call Tool n times, from 1 to 9, and then answer.
// Without it the server never stops calling.
func AskForCalls(n int) string { return fmt.Sprintf("%s%d.", callsMarker, n) }

// Settings say how the server behaves.
type Settings struct {
	Tools int           // how many tools a request must offer
	Delay time.Duration // before each reply
	Keep  int           // how many of the first bodies to keep
}

// Tally is what the server saw.
type Tally struct {
	Requests     int
	WrongTools   int // requests that did not offer Settings.Tools tools
	Bytes        int64
	MostInFlight int
	Bodies       [][]byte
}

// Server is the handler.
type Server struct {
	Settings
	buffers sync.Pool
	checked atomic.Pointer[[][]byte] // the latest tool lists that were parsed and found right

	mu       sync.Mutex
	inFlight int
	tally    Tally
}

// New returns a server that has seen nothing.
func New(settings Settings) *Server {
	s := &Server{Settings: settings, buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }}}
	s.checked.Store(new([][]byte))
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	switch r.Method + " " + r.URL.Path {
	case "POST /v1/chat/completions":
		s.complete(w, r)
	case "POST " + TallyPath:
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = json.NewEncoder(w).Encode(s.tally) // the reader notices a cut reply
		s.tally = Tally{}
	default:
		http.NotFound(w, r)
	}
}

const (
	replyFormat = `{"id":"chat-%d","object":"chat.completion","created":1,"model":"stub","choices":[{"index":0,%s}],` +
		`"usage":{"prompt_tokens":%d,"completion_tokens":20,"total_tokens":%d}}`
	callFormat = `"finish_reason":"tool_calls","message":{"role":"assistant","content":null,"tool_calls":[{"id":"call_%[1]d",` +
		`"type":"function","function":{"name":"` + Tool + `","arguments":"{\"invoice_id\":\"A-%[1]d\"}"}}]}`
	answer = `"finish_reason":"stop","message":{"role":"assistant","content":"It is paid."}`
)

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	buffer := s.buffers.Get().(*bytes.Buffer)
	defer s.buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(r.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body := buffer.Bytes()
	messages, rightTools := s.read(body)
	serial := s.enter(body, rightTools)
	time.Sleep(s.Delay)
	s.leave()

	choice := answer
	if wantsCall(messages) {
		choice = fmt.Sprintf(callFormat, serial)
	}
	tokens := len(body) / 4
	fmt.Fprintf(w, replyFormat, serial, choice, tokens, tokens+20)
}

// read returns a part of the body that holds its messages, and whether it offers the right number of tools.
// Parsing every body would make the server the slow side, so a list that was parsed once is only compared.
func (s *Server) read(body []byte) (messages []byte, rightTools bool) {
	checked := *s.checked.Load()
	before, rest, _ := bytes.Cut(body, []byte(`"tools":`))
	for _, list := range checked {
		if after, same := bytes.CutPrefix(bytes.TrimLeft(rest, " "), list); same {
			return slices.Concat(before, after), true
		}
	}
	var request struct{ Messages, Tools json.RawMessage }
	var tools []struct{ Function struct{ Name string } }
	if json.Unmarshal(body, &request) != nil || json.Unmarshal(request.Tools, &tools) != nil {
		return request.Messages, false
	}
	names := map[string]bool{}
	for _, tool := range tools {
		names[tool.Function.Name] = true
	}
	if len(tools) != s.Tools || len(names) != s.Tools {
		return request.Messages, false
	}
	const remembered = 64
	s.checked.Store(new(append([][]byte{request.Tools}, checked[:min(len(checked), remembered-1)]...)))
	return request.Messages, true
}

func wantsCall(messages []byte) bool {
	_, wanted, _ := bytes.Cut(messages, []byte(callsMarker))
	return len(wanted) == 0 || bytes.Count(messages, []byte(`"tool_call_id"`)) < int(wanted[0]-'0')
}

func (s *Server) enter(body []byte, rightTools bool) (serial int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight++
	s.tally.MostInFlight = max(s.tally.MostInFlight, s.inFlight)
	s.tally.Requests++
	s.tally.Bytes += int64(len(body))
	if !rightTools {
		s.tally.WrongTools++
	}
	if len(s.tally.Bodies) < s.Keep {
		s.tally.Bodies = append(s.tally.Bodies, bytes.Clone(body))
	}
	return s.tally.Requests
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight--
}

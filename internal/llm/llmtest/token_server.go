package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolcanary/internal/util/tree"
)

// TokenServerKind is the server whose routes and sampler a TokenServer has.
type TokenServerKind string

// The kinds, as they name themselves at /v1/models.
const (
	AsLlamaCPP TokenServerKind = "llamacpp"
	AsVLLM     TokenServerKind = "vllm"
	AsSGLang   TokenServerKind = "sglang"
)

// TokenServer serves a scripted model token by token, on the chat route and on the routes for tokens.
// Its default sampling is temperature 1 with no cut.
type TokenServer struct {
	Kind TokenServerKind
	// Model gives the replies to a request. One that ends with "Use the tool." gets a call to its first tool.
	Model func(Request) []Path
	// InChat, if it is set, is the model behind the chat route, as on a server that adds something of its own there.
	InChat func(Request) []Path
	// Lessons sends the requests that teach how a call begins to Model too.
	Lessons bool
	// Defaults are fields to add to llama-server's default settings.
	Defaults string
	// Intercept, if it is set, may answer a request in the server's place.
	Intercept func(path string, body []byte) http.HandlerFunc

	mu        sync.Mutex
	random    *rand.Rand
	texts     []string // by token id
	posts     int
	generated int
}

// Start serves it on loopback until the test ends, and returns the base URL.
func (s *TokenServer) Start(t testing.TB) string {
	t.Helper()
	s.random = rand.New(rand.NewPCG(1, 2))
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

// Spent is how many POSTs it has had, and how many tokens it has generated on the routes for tokens.
func (s *TokenServer) Spent() (posts, tokens int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.posts, s.generated
}

func (s *TokenServer) id(text string) int {
	if !slices.Contains(s.texts, text) {
		s.texts = append(s.texts, text)
	}
	return slices.Index(s.texts, text)
}

func (s *TokenServer) spell(ids []int) (texts []string) {
	for _, id := range ids {
		texts = append(texts, s.texts[id])
	}
	return texts
}

func (s *TokenServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method == http.MethodPost {
		s.posts++
	}
	if s.Intercept != nil {
		if answer := s.Intercept(r.URL.Path, body); answer != nil {
			answer(w, r)
			return
		}
	}
	switch route := string(s.Kind) + r.URL.Path; {
	case r.URL.Path == "/v1/models":
		fmt.Fprintf(w, `{"data":[{"id":"scripted","owned_by":%q}]}`, s.Kind)
	case r.URL.Path == "/v1/chat/completions":
		s.chat(body)(w, r)
	case route == "llamacpp/props":
		fmt.Fprintf(w, `{"total_slots":2,"default_generation_settings":{"params":{%s"temperature":1,"top_k":0,"top_p":1,"min_p":0,
			"samplers":["penalties","top_k","top_p","min_p","temperature"]}}}`, s.Defaults)
	case route == "llamacpp/apply-template":
		fmt.Fprintf(w, `{"prompt":%s}`, tree.Compact(string(body)))
	case s.Kind != AsLlamaCPP && r.URL.Path == "/tokenize":
		fmt.Fprintf(w, `{"tokens":[%d],"max_model_len":4096}`, s.id(string(body))) // a whole chat is one token
	case r.URL.Path == "/detokenize":
		var request struct{ Tokens []int }
		_ = json.Unmarshal(body, &request)
		field := map[TokenServerKind]string{AsLlamaCPP: "content", AsVLLM: "prompt", AsSGLang: "text"}[s.Kind]
		fmt.Fprintf(w, `{%q:%s}`, field, tree.Compact(strings.Join(s.spell(request.Tokens), "")))
	case route == "llamacpp/completion", route == "vllm/v1/completions", route == "sglang/generate":
		s.complete(w, body)
	default:
		http.NotFound(w, r)
	}
}

func (s *TokenServer) pathsOf(model func(Request) []Path, chat []byte) (Request, []Path) {
	request := Request{Body: chat}
	_ = json.Unmarshal(chat, &request)
	if s.Lessons {
		return request, model(request)
	}
	if strings.HasSuffix(request.Prompt(), "Use the tool.") {
		return request, []Path{CallPath(1, request.ToolNames()[0], `{"id":"1"}`)}
	}
	if request.Tools == nil && request.Prompt() == "Say OK." {
		return request, []Path{TextPath(1, "OK.")}
	}
	return request, model(request)
}

func (s *TokenServer) draw(tokens []weighted) string {
	left := s.random.Float64()
	for _, t := range tokens {
		if left -= t.p; left < 0 {
			return t.token
		}
	}
	return tokens[0].token
}

func (s *TokenServer) chat(body []byte) http.HandlerFunc {
	model, settings := s.Model, Sampling{Temperature: 1, TopP: 1}
	if s.InChat != nil {
		model = s.InChat
	}
	_ = json.Unmarshal(body, &settings)
	request, paths := s.pathsOf(model, body)
	var reply []string
	for token := ""; token != EndToken; reply = append(reply, token) {
		token = s.draw(settings.drawable(s.Kind, paths, reply, request.ToolNames()))
	}
	text := afterThinking(strings.Join(reply[:len(reply)-1], ""))
	var calls []Call
	for _, call := range writtenCall.FindAllStringSubmatch(text, -1) {
		calls = append(calls, Call{call[1], call[2]})
	}
	if calls == nil {
		return Say(text)
	}
	return Calls(calls...)
}

// completion has the fields of all three servers' requests.
type completion struct {
	Sampling
	Prompt   []json.RawMessage `json:"prompt"`
	InputIDs []json.RawMessage `json:"input_ids"`
	Inner    *completion       `json:"sampling_params"`
	Stop     []string          `json:"stop"`

	Predict   int `json:"n_predict"`
	MaxTokens int `json:"max_tokens"`
	MaxNew    int `json:"max_new_tokens"`

	NProbs   int `json:"n_probs"`
	LogProbs int `json:"logprobs"`
	TopNum   int `json:"top_logprobs_num"`
}

func (s *TokenServer) complete(w io.Writer, body []byte) {
	var request completion
	_ = json.Unmarshal(body, &request)
	settings, prompt := cmp.Or(request.Inner, &request), slices.Concat(request.Prompt, request.InputIDs)
	if s.Kind == AsVLLM {
		settings.MaxTokens = cmp.Or(settings.MaxTokens, 16)
	}
	var soFar []string
	for _, part := range prompt {
		var text string
		if id := 0; json.Unmarshal(part, &id) == nil {
			text = s.texts[id]
		} else {
			_ = json.Unmarshal(part, &text)
		}
		soFar = append(soFar, text)
	}
	_, paths := s.pathsOf(s.Model, []byte(soFar[0]))
	soFar = soFar[1:]
	ids, places, text, finish := []int{}, []string{}, "", "length"
	for most := settings.Predict + settings.MaxTokens + settings.MaxNew; finish == "length" && (most == 0 || len(ids) < most); s.generated++ {
		token, raw := s.draw(settings.drawable(s.Kind, paths, soFar, nil)), nextTokens(paths, soFar)
		if listed := request.NProbs + request.LogProbs + request.TopNum; listed > 0 {
			places = append(places, s.place(token, raw[:min(listed, len(raw))]))
		}
		soFar, ids, text = append(soFar, token), append(ids, s.id(token)), text+token
		if token == EndToken || token == OtherEndToken || slices.ContainsFunc(settings.Stop, func(stop string) bool { return strings.Contains(text, stop) }) {
			finish = "stop"
		}
	}
	form := map[TokenServerKind]string{
		AsLlamaCPP: `{"model":"scripted","id_slot":1,"timings":{"prompt_n":1,"cache_n":99},"tokens":%s,"completion_probabilities":[%s],"stop_type":%q}`,
		AsVLLM:     `{"model":"scripted","choices":[{"token_ids":%s,"logprobs":{"top_logprobs":[%s]},"finish_reason":%q}]}`,
		AsSGLang:   `{"output_ids":%s,"meta_info":{"output_top_logprobs":[%s],"finish_reason":{"type":%q}}}`,
	}[s.Kind]
	if s.Kind == AsLlamaCPP && finish == "length" {
		finish = "limit"
	}
	fmt.Fprintf(w, form, tree.Compact(ids), strings.Join(places, ","), finish)
}

func (s *TokenServer) place(chosen string, listed []weighted) string {
	each := make([]string, len(listed))
	for i, t := range listed {
		form := map[TokenServerKind]string{
			AsLlamaCPP: `{"id":%[1]d,"logprob":%[2]v,"token":%[3]s}`, AsVLLM: `"token_id:%[1]d":%[2]v`, AsSGLang: `[%[2]v,%[1]d,null]`,
		}[s.Kind]
		each[i] = fmt.Sprintf(form, s.id(t.token), math.Log(t.p), tree.Compact(t.token))
	}
	form := map[TokenServerKind]string{AsLlamaCPP: `{"id":%[1]d,"top_logprobs":[%[2]s]}`, AsVLLM: `{%[2]s}`, AsSGLang: `[%[2]s]`}[s.Kind]
	return fmt.Sprintf(form, s.id(chosen), strings.Join(each, ","))
}

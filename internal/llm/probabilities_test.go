package llm

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/choice"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

var (
	tokenServers = []llmtest.TokenServerKind{llmtest.AsLlamaCPP, llmtest.AsVLLM, llmtest.AsSGLang}
	// Several of these begin alike, and one is the beginning of others.
	offeredNames = []string{"get", "get_weather", "get_weather_now", "get_time", "search", "search_web"}
	uncut        = llmtest.Sampling{Temperature: 1, TopK: -1, TopP: 1}
)

func stating(s llmtest.Sampling) string {
	return strings.TrimSuffix(tree.Compact(s), "}") + `,"repetition_penalty":1}`
}

func fixed(paths ...llmtest.Path) func(llmtest.Request) []llmtest.Path {
	return func(llmtest.Request) []llmtest.Path { return paths }
}

func measuringClient(t testing.TB, server *llmtest.TokenServer, params string) *Client {
	t.Helper()
	client, err := NewClient(config.Model{Name: "m", Model: "scripted", URL: server.Start(t), Params: tree.Raw(params), Retries: new(0), TimeoutSeconds: 30})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func tryDistribution(t testing.TB, client *Client, withArguments ...string) (*choice.Distribution, error) {
	tools := make([]tool.Tool, len(offeredNames))
	for i, name := range offeredNames {
		tools[i] = tool.Tool{Name: name, Schema: `{"type":"object"}`}
	}
	conversation := NewToolbox(tools, client.model).Begin()
	conversation.Say("user", "Well?")
	response, err := client.Try(t.Context(), conversation.ForProbabilities(withArguments))
	return response.Distribution, err
}

func distributionOf(t *testing.T, client *Client, withArguments ...string) *choice.Distribution {
	t.Helper()
	d, err := tryDistribution(t, client, withArguments...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func byTool(d *choice.Distribution) (all, sampled map[string]float64) {
	all, sampled = map[string]float64{}, map[string]float64{}
	for _, c := range d.Choices {
		all[c.Tool] += c.Probability
		sampled[c.Tool] += c.Sampled
	}
	return all, sampled
}

// randomTree has names in two spellings, parallel calls, text, more first tokens than a server lists, and perhaps names that are not offered.
func randomTree(random *rand.Rand, invents bool) (paths []llmtest.Path) {
	weight := func() float64 { return math.Pow(random.Float64(), 4) + 1e-6 }
	for _, name := range offeredNames {
		call := llmtest.CallPath(weight(), name, "{}")
		paths = append(paths, call)
		switch lead := len(llmtest.CallLead); random.IntN(4) {
		case 0:
			paths = append(paths, llmtest.Path{Tokens: slices.Concat(call.Tokens[:lead], []string{name[:2], name[2:] + `",`}, call.Tokens[len(call.Tokens)-4:]), Weight: weight()})
		case 1:
			paths = append(paths, llmtest.CallPath(weight(), "search", "{}").After(call.Tokens...))
		case 2:
			paths = append(paths, llmtest.Path{Tokens: slices.Delete(slices.Clone(call.Tokens), 1, 2), Weight: weight()})
		}
		if invents && random.IntN(2) == 0 {
			paths = append(paths, llmtest.CallPath(weight(), name+"_v2", "{}"))
		}
	}
	paths = append(paths, llmtest.TextPath(weight(), "I cannot say."))
	rare := weight() / 400
	for i := range 70 {
		paths = append(paths, llmtest.TextPath(rare*random.Float64(), fmt.Sprint("Word", i, " it is.")))
	}
	return paths
}

func TestEveryProbabilityIsWithinTheOpenMassOfTheTruth(t *testing.T) {
	t.Parallel()
	random, narrow := rand.New(rand.NewPCG(16, 0)), 0
	const rounds, rounding = 150, 1e-9
	for round := range rounds {
		kind := tokenServers[round%3]
		settings := llmtest.Sampling{
			Temperature: []float64{0, 0.3, 0.8, 1, 1, 1.2}[random.IntN(6)], TopK: []int{-1, -1, 2, 5, 40}[random.IntN(5)],
			TopP: []float64{1, 1, 0.95, 0.7}[random.IntN(4)], MinP: []float64{0, 0, 0.05, 0.3}[random.IntN(4)],
		}
		paths := randomTree(random, kind == llmtest.AsLlamaCPP) // without a grammar, invented names are sampled: see the next test
		d := distributionOf(t, measuringClient(t, &llmtest.TokenServer{Kind: kind, Model: fixed(paths...)}, stating(settings)))
		truth, total := llmtest.Truth(kind, settings, paths, offeredNames), d.Open
		got, _ := byTool(d)
		for _, name := range append([]string{""}, offeredNames...) {
			if total += got[name]; got[name] > truth[name]+rounding || got[name]+d.Open < truth[name]-rounding {
				t.Errorf("round %d, %s, %+v: %q has %v with %v open, and the truth is %v", round, kind, settings, name, got[name], d.Open, truth[name])
			}
		}
		if math.Abs(total-1) > rounding {
			t.Errorf("round %d: the choices and the open mass add up to %v", round, total)
		}
		if d.Open < choice.Tolerance {
			narrow++
		}
	}
	// Otherwise leaving everything open would pass. The rest have much of their mass in tokens that the server does not list.
	if narrow < rounds*8/10 {
		t.Errorf("only %d of %d left less than the tolerance open", narrow, rounds)
	}
}

func TestWhatRestsOnSampledTextIsRightOnAverage(t *testing.T) {
	t.Parallel()
	call := llmtest.CallPath
	for name, paths := range map[string][]llmtest.Path{
		"reasoning": {
			call(3, "get_time", "{}").After("<think>", "late", "</think>", "\n"), call(1, "search", "{}").After("<think>", "late", "</think>", "\n"),
			call(2, "search", "{}").After("<think>", "not ", "<tool_call>", " yet", "</think>"), llmtest.TextPath(2, "No.").After("<think>", "hm", "</think>"),
		},
		"text before a call": {
			call(3, "get", "{}"), call(2, "search", "{}").After("Let ", "me."), call(1, "get", "{}").After("Let ", "me."), llmtest.TextPath(2, "Let me."), llmtest.TextPath(1, "No."),
		},
		"an invented name": {call(3, "get_time", "{}"), call(2, "get_time_v2", "{}"), call(1, "search", "{}").After(call(1, "get_time_v3", "{}").Tokens...)},
	} {
		for _, kind := range tokenServers {
			client, truth := measuringClient(t, &llmtest.TokenServer{Kind: kind, Model: fixed(paths...)}, stating(uncut)), llmtest.Truth(kind, uncut, paths, offeredNames)
			const readings = 150
			mean := map[string]float64{}
			for range readings {
				got, sampled := byTool(distributionOf(t, client))
				for tool, p := range got {
					if mean[tool] += p / readings; p-sampled[tool] > truth[tool]+1e-9 {
						t.Fatalf("%s, %s: %q is said to have %v for certain, and has %v", name, kind, tool, p-sampled[tool], truth[tool])
					}
				}
			}
			for tool, p := range truth {
				if math.Abs(mean[tool]-p) > 0.15 { // over four standard errors
					t.Errorf("%s, %s: %q has a mean of %v, want %v", name, kind, tool, mean[tool], p)
				}
			}
		}
	}
}

func TestTheDistributionIsTakenAfterTheReasoning(t *testing.T) {
	t.Parallel()
	thought := []string{"<think>", "hm", "</think>"}
	server := &llmtest.TokenServer{Kind: llmtest.AsVLLM, Model: fixed(llmtest.CallPath(3, "get", "{}").After(thought...), llmtest.CallPath(1, "search", "{}").After(thought...))}
	d := distributionOf(t, measuringClient(t, server, stating(uncut)))
	if got, sampled := byTool(d); math.Abs(got["get"]-0.75) > 1e-9 || sampled["get"] != got["get"] || d.Preamble != "<think>hm</think>" {
		t.Errorf("got %+v", d)
	}
}

func TestNoTokenIsGeneratedPastTheName(t *testing.T) {
	t.Parallel()
	lead := len(llmtest.CallLead)
	// A grammar settles get_time at _time. Without one, the closing quote must be seen.
	for kind, want := range map[llmtest.TokenServerKind]int{llmtest.AsLlamaCPP: lead + 2, llmtest.AsVLLM: lead + 3, llmtest.AsSGLang: lead + 3} {
		server := &llmtest.TokenServer{Kind: kind, Model: fixed(llmtest.CallPath(1, "get_time", "{}"))}
		client := measuringClient(t, server, stating(uncut))
		distributionOf(t, client) // this one also learns how a call opens
		_, before := server.Spent()
		distributionOf(t, client)
		if _, after := server.Spent(); after-before != want {
			t.Errorf("%s: %d tokens, want %d", kind, after-before, want)
		}
	}
}

func TestADecisionAndAWorkersNextOneStayOnTheirSlot(t *testing.T) {
	t.Parallel()
	var pinned []bool
	server := &llmtest.TokenServer{Kind: llmtest.AsLlamaCPP, Model: fixed(llmtest.CallPath(1, "get_time", "{}"))}
	server.Intercept = func(path string, body []byte) http.HandlerFunc {
		if path == "/completion" && strings.Contains(string(body), "Well?") {
			pinned = append(pinned, strings.Contains(string(body), `"id_slot":1`))
		}
		return nil
	}
	client, seat := measuringClient(t, server, ""), new(choice.Seat)
	for _, seat := range []*choice.Seat{seat, seat, nil} {
		conversation := NewToolbox([]tool.Tool{{Name: "get_time", Schema: "{}"}, {Name: "search", Schema: "{}"}}, client.model).Begin()
		conversation.Say("user", "Well?")
		conversation.Use(seat)
		if _, err := client.Try(t.Context(), conversation.ForProbabilities(nil)); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(pinned, []bool{false, true, true, true, false, true}) {
		t.Errorf("pinned: %v", pinned)
	}
}

func TestArgumentsAreSampledOnlyWhereTheyAreWanted(t *testing.T) {
	t.Parallel()
	for _, kind := range tokenServers {
		server := &llmtest.TokenServer{Kind: kind, Model: fixed(llmtest.CallPath(3, "search_web", `{"q":1}`), llmtest.CallPath(1, "get_time", `{"q":2}`))}
		d := distributionOf(t, measuringClient(t, server, stating(uncut)), "search_web")
		if first, second := d.Choices[0], d.Choices[1]; first.Arguments != `{"q":1}` || first.Sampled != first.Probability || second.Arguments != "" || second.Sampled != 0 {
			t.Errorf("%s: %+v", kind, d)
		}
	}
}

func TestRepliesThatAreNoCallKeepTheirEnding(t *testing.T) {
	t.Parallel()
	for want, path := range map[event.Ending]llmtest.Path{
		event.EndedAnswer: llmtest.TextPath(1, "It is late."), event.EndedFormatFailure: {Weight: 1}, event.EndedCutOff: llmtest.TextPath(1, strings.Repeat("la ", 30)),
	} {
		d := distributionOf(t, measuringClient(t, &llmtest.TokenServer{Kind: llmtest.AsLlamaCPP, Model: fixed(path)}, `{"max_tokens":20}`))
		if c := d.Choices[0]; c.Ending != want || c.Probability != 1 || want == event.EndedAnswer && c.Text != "It is late." {
			t.Errorf("want %s, got %+v", want, d)
		}
	}
}

func TestLongTextIsNotCutAtAServersDefaultLimit(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("la ", 150) + "la?"
	for _, kind := range tokenServers {
		d := distributionOf(t, measuringClient(t, &llmtest.TokenServer{Kind: kind, Model: fixed(llmtest.TextPath(1, long))}, stating(uncut)))
		if d.Choices[0].Text != long {
			t.Errorf("%s: %+v", kind, d)
		}
	}
}

// gpt-oss writes so, and ends an answer with another token than a call.
func TestAnAnswerMayBeginWithTheSameTagAsACall(t *testing.T) {
	t.Parallel()
	heading := []string{"<|channel|>", "analysis", "<|message|>", "Hm.", "<|end|>", "<|start|>", "assistant", "<|channel|>"}
	call := func(weight float64, name string) llmtest.Path {
		return llmtest.Path{Tokens: slices.Concat(heading, []string{"commentary", " to", "=functions", ".", name, " ", "<|message|>", "{}"}), Weight: weight}
	}
	answer := llmtest.Path{Tokens: slices.Concat(heading, []string{"final", "<|message|>", "Which ", "one?", llmtest.OtherEndToken}), Weight: 9}
	server := &llmtest.TokenServer{Kind: llmtest.AsLlamaCPP, Lessons: true, Model: func(r llmtest.Request) []llmtest.Path {
		if len(r.Tools) == 1 {
			return []llmtest.Path{call(1, r.ToolNames()[0])}
		}
		return []llmtest.Path{answer, call(1, "search")}
	}}
	const readings = 40
	client, answered := measuringClient(t, server, ""), 0.0
	for range readings {
		for _, c := range distributionOf(t, client).Choices {
			if c.Text == "Which one?" && c.Ending == event.EndedAnswer {
				answered += c.Probability / readings
			}
		}
	}
	if answered < 0.7 {
		t.Errorf("the answer has a mean of %v, want about 0.9", answered)
	}
}

func TestEveryPostOfADistributionIsPaidFor(t *testing.T) {
	t.Parallel()
	server := &llmtest.TokenServer{Kind: llmtest.AsVLLM, Model: fixed(llmtest.CallPath(1, "get_time", "{}"))}
	client, paid := measuringClient(t, server, stating(uncut)), 1
	client.Meter(func() error { paid++; return nil }, nil)
	distributionOf(t, client)
	if posts, _ := server.Spent(); posts != paid {
		t.Errorf("%d posts, and %d paid for", posts, paid)
	}
}

func TestWhatCannotGiveProbabilitiesIsRefused(t *testing.T) {
	t.Parallel()
	answer := func(route string, with http.HandlerFunc) func(string, []byte) http.HandlerFunc {
		return func(path string, _ []byte) http.HandlerFunc {
			if path == route {
				return with
			}
			return nil
		}
	}
	const completions = "/v1/completions"
	stated := stating(uncut)
	for _, c := range []struct {
		server       *llmtest.TokenServer
		params, want string
	}{
		{&llmtest.TokenServer{Kind: "openai"}, "", "none of them"},
		{&llmtest.TokenServer{Kind: llmtest.AsLlamaCPP}, `{"presence_penalty":1.5}`, "presence_penalty: 1.5"},
		{&llmtest.TokenServer{Kind: llmtest.AsLlamaCPP}, `{"tool_choice":"required"}`, "tool_choice"},
		{&llmtest.TokenServer{Kind: llmtest.AsLlamaCPP, Defaults: `"repeat_penalty":1.1,`}, "", "repeat_penalty: 1 in params"},
		{&llmtest.TokenServer{Kind: llmtest.AsVLLM}, `{"temperature":0.6}`, "takes top_p from"},
		{&llmtest.TokenServer{Kind: llmtest.AsVLLM}, `{"temperature":0}`, "takes repetition_penalty from"},
		{&llmtest.TokenServer{Kind: llmtest.AsSGLang}, "", "takes temperature from"},
		{&llmtest.TokenServer{Kind: llmtest.AsVLLM, Intercept: answer("/tokenize", http.NotFound)}, stated, "POST /tokenize gives HTTP 404"},
		{&llmtest.TokenServer{Kind: llmtest.AsVLLM, Intercept: answer(completions, llmtest.Says(400, "logprobs of 20 is too many"))}, stated, "too many"},
		{&llmtest.TokenServer{Kind: llmtest.AsVLLM, Intercept: answer(completions, llmtest.Status(200, `{"choices":[{"token_ids":[0]}]}`))}, stated, "no log-probabilities"},
		{&llmtest.TokenServer{Kind: llmtest.AsVLLM, Intercept: answer(completions,
			llmtest.Status(200, `{"choices":[{"token_ids":[0],"logprobs":{"top_logprobs":[{"token_id:0":17.5}]}}]}`))}, stated, "raw_logprobs"},
		{&llmtest.TokenServer{Kind: llmtest.AsLlamaCPP, Intercept: answer("/detokenize", llmtest.Status(200, `{"content":"I would rather not."}`))}, "", "cannot be learnt"},
	} {
		_, err := tryDistribution(t, measuringClient(t, c.server, c.params))
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok || !strings.Contains(refusal.Problem+refusal.Fix, c.want) || !strings.Contains(refusal.Fix, "measure: samples") {
			t.Errorf("want a refusal with %q, got %v", c.want, err)
		}
	}
}

func FuzzTokenRoutes(f *testing.F) {
	f.Add(0, `{"tokens":[0],"completion_probabilities":[{"id":0,"top_logprobs":[{"id":0,"logprob":-0.1,"token":"<"},{"id":1,"logprob":-3000}]}]}`)
	f.Add(1, `{"choices":[{"token_ids":[0,0],"logprobs":{"top_logprobs":[{"token_id:0":0},null]}}]}`)
	f.Add(2, `{"output_ids":[],"meta_info":{"output_top_logprobs":[[[null,0,null]]]}}`)
	f.Fuzz(func(t *testing.T, kind int, body string) {
		server := &llmtest.TokenServer{Kind: tokenServers[uint(kind)%3], Model: fixed(llmtest.CallPath(1, "get", "{}"))}
		client := measuringClient(t, server, stating(uncut))
		distributionOf(t, client)
		server.Intercept = func(string, []byte) http.HandlerFunc { return llmtest.Status(http.StatusOK, body) }
		d, err := tryDistribution(t, client)
		if err != nil {
			return
		}
		total := d.Open
		for _, c := range d.Choices {
			total += c.Probability
		}
		if !(math.Abs(total-1) < 1e-6) {
			t.Errorf("it adds up to %v: %+v", total, d)
		}
	})
}

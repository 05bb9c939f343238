package llm

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

func TestThinkingCountedOnlyInTheTotalIsOutput(t *testing.T) {
	for usage, want := range map[string]string{
		`{"prompt_tokens":300,"completion_tokens":20,"total_tokens":4320}`:                                                    "4020",
		`{"prompt_tokens":300,"completion_tokens":90,"total_tokens":390,"completion_tokens_details":{"reasoning_tokens":70}}`: "90",
		`{"prompt_tokens":300,"total_tokens":364}`:                                                                            "64",
		`{"prompt_tokens":300,"completion_tokens":20,"total_tokens":0}`:                                                       "20",
		`{"prompt_tokens":300,"total_tokens":300}`:                                                                            "null",
		`{"completion_tokens":20,"total_tokens":4320}`:                                                                        "20",
	} {
		if got := tree.Compact(responseTo(t, "{"+helloChoice+`,"usage":`+usage+"}").CompletionTokens); got != want {
			t.Errorf("%s: got %s, want %s", usage, got, want)
		}
	}
}

// responseTo asks once, so none of these is retried.
func TestFinishReasonsOfHostedModels(t *testing.T) {
	const part = `,"message":{"role":"assistant","content":"Let me"}`
	for choice, want := range map[string]event.Ending{
		`"finish_reason":"content_filter: PROHIBITED_CONTENT"`:                            event.EndedRefused,
		`"finish_reason":"content_filter: PROHIBITED_CONTENT"` + part:                     event.EndedRefused,
		`"finish_reason":"content_filter: OTHER","message":null`:                          event.EndedRefused,
		`"finish_reason":"SAFETY"` + part:                                                 event.EndedRefused,
		`"finish_reason":"error","native_finish_reason":"RECITATION"` + part:              event.EndedRefused,
		`"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"` + part: event.EndedFormatFailure,
		`"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"`:        event.EndedFormatFailure,
		`"finish_reason":"stop","native_finish_reason":"UNEXPECTED_TOOL_CALL"` + part:     event.EndedFormatFailure,
		`"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"`:                 event.EndedFormatFailure,
		`"finish_reason":"length"`:                                                        event.EndedCutOff,
		`"finish_reason":"MAX_TOKENS"` + part:                                             event.EndedCutOff,
		`"finish_reason":"stop","native_finish_reason":"STOP"` + part:                     event.EndedAnswer,
		`"finish_reason":"stop","native_finish_reason":7` + part:                          event.EndedAnswer,
	} {
		var journalled Response
		if err := json.Unmarshal(tree.Line(responseTo(t, `{"choices":[{`+choice+`}]}`)), &journalled); err != nil {
			t.Fatal(err)
		}
		if got := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative}).Read(journalled).Ending; got != want {
			t.Errorf("%s: got %q, want %q", choice, got, want)
		}
	}
}

func TestFailuresOfHostedModels(t *testing.T) {
	says, body := llmtest.Says, llmtest.Status
	const flagged = `{"code":403,"message":"No.","metadata":{"reasons":["violence"],"flagged_input":"invalid api key"}}`
	for name, test := range map[string]failureTest{
		"a moderated prompt":           {answer: body(403, `{"error":`+flagged+`}`), ending: event.EndedRefused},
		"the same within a 200":        {answer: body(200, `{"error":`+flagged+`}`), ending: event.EndedRefused},
		"the same within a reply":      {answer: body(200, `{"choices":[{"finish_reason":"error","message":{},"error":`+flagged+`}]}`), ending: event.EndedRefused},
		"a guardrail":                  {answer: says(403, "Request blocked: prompt injection patterns detected"), ending: event.EndedRefused},
		"a gateway's 502 for a filter": {answer: says(502, "Gemini blocked the request: PROHIBITED_CONTENT"), ending: event.EndedRefused},
		"gpt-oss under vLLM":           {answer: says(500, "unexpected tokens remaining in message header: Some(\"to=x\")"), ending: event.EndedFormatFailure},
		"Bedrock's parser":             {answer: says(424, "Model produced invalid sequence as part of ToolUse."), ending: event.EndedFormatFailure},
		"Cohere's parser":              {answer: body(422, `{"error_type":"INVALID_TOOL_GENERATION","message":"No."}`), ending: event.EndedFormatFailure},
		"a key without the right":      {answer: body(403, `{"error":{"code":403,"message":"No.","metadata":{"provider_name":"x"}}}`), status: 2, mentions: "key"},
		"another native error":         {answer: body(200, `{"choices":[{"finish_reason":"error","native_finish_reason":"OTHER"}]}`), ending: event.EndedInfra},
		"DeepSeek runs short":          {answer: llmtest.Raw(`{"content":"It"}`, "insufficient_system_resource"), ending: event.EndedInfra},
		"no message, no reason":        {answer: body(200, `{"choices":[{"finish_reason":"stop"}]}`), ending: event.EndedInfra},
		"tools with reasoning": {answer: says(400, "Function tools with reasoning_effort are not supported for m in /v1/chat/completions."),
			status: 2, mentions: "Responses API"},
		"a model of the other API": {answer: says(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
			status: 2, mentions: "Responses API"},
	} {
		t.Run(name, func(t *testing.T) { test.check(t, time.Minute) })
	}
}

func TestRetryAfterInMillisecondsComesFirst(t *testing.T) {
	for millis, want := range map[string]time.Duration{"1500": 1500 * time.Millisecond, "1e99": maxRetryAfter, "soon": 2 * time.Second, "NaN": 2 * time.Second} {
		client := testClient(t, config.Model{}, nil, always(func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["retry-after-ms"] = []string{millis}
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusTooManyRequests)
		}))
		_, err := client.Try(t.Context(), greeting(config.ToolsNative))
		if failure, ok := errors.AsType[*Failure](err); !ok || failure.RetryAfter != want {
			t.Errorf("%q: got %#v, want %s", millis, err, want)
		}
	}
}

func TestAnUntrustedCertificateIsNamed(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	client, err := NewClient(config.Model{Name: "m", URL: server.URL, Retries: new(0), TimeoutSeconds: 30})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	_, identifying := client.Identify(t.Context())
	_, asking := client.Ask(t.Context(), "", "Hi", "")
	for _, err := range []error{identifying, asking} {
		if fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), server.Certificate().Issuer.String()) ||
			!strings.Contains(err.Error(), "SSL_CERT_FILE") {
			t.Errorf("got %v", err)
		}
	}
}

var listTools = append([]tool.Tool{{Name: "tag", Schema: `{"type":"object","properties":{"tags":{"type":["array","null"]},"any":{"description":"x"},` +
	`"grid":{"anyOf":[{"type":"array","items":{"type":"array"}}]},"pair":{"type":"array","prefixItems":[{"type":"string"}]}}}`}}, testTools...)

func sentSchema(r llmtest.Request) *tree.Node {
	return tree.Raw(r.Body).Node().Get("response_format").Get("json_schema").Get("schema")
}

func hasBareArray(n *tree.Node) bool {
	bare := strings.Contains(string(n.Get("type").Raw()), `"array"`) && n.Get("items") == nil
	for _, field := range n.Fields {
		bare = bare || hasBareArray(field.Value)
	}
	for _, item := range n.Items {
		bare = bare || hasBareArray(item)
	}
	return bare
}

func allows(t *testing.T, schema *tree.Node, reply string) bool {
	t.Helper()
	parsed, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(schema.Raw())))
	value, _ := jsonschema.UnmarshalJSON(strings.NewReader(reply))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("reply.json", parsed); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("reply.json").Validate(value) == nil
}

func TestTheReplySchemaSuitsEachServer(t *testing.T) {
	for _, refusesAChoice := range []bool{false, true} {
		var requests atomic.Int32
		var taken atomic.Pointer[tree.Node]
		client := testClient(t, config.Model{}, nil, func(r llmtest.Request) http.HandlerFunc {
			requests.Add(1)
			schema := sentSchema(r)
			if schema.Get("type").Str() != "object" || hasBareArray(schema) {
				t.Errorf("sent %s", schema.Raw())
			}
			if refusesAChoice && schema.Get("anyOf") != nil {
				return llmtest.Says(400, "Invalid schema for response_format 'reply': schema must have type 'object' and not have 'anyOf' at the top level.")
			}
			taken.Store(schema)
			return llmtest.Say(`{"answer":"Hello"}`)
		})
		for range 2 {
			conversation := NewToolbox(listTools, config.Model{ToolsAs: config.ToolsInPrompt}).Begin()
			conversation.Say("user", "Hi")
			if _, err := client.Try(t.Context(), conversation); err != nil {
				t.Fatal(err)
			}
		}
		if want := map[bool]int32{false: 2, true: 3}[refusesAChoice]; requests.Load() != want {
			t.Errorf("%d requests, want %d", requests.Load(), want)
		}
		for reply, want := range map[string]bool{
			`{"answer":"Hello"}`: true,
			`{"tool":"tag","arguments":{"tags":["a",1,[2]],"any":"b","grid":[[1]],"pair":["c"]}}`: true,
			`{"tool":"get_time","arguments":{}}`:                                                  false,
			`{"tool":"get_weather","arguments":{}}`:                                               refusesAChoice,
		} {
			if allows(t, taken.Load(), reply) != want {
				t.Errorf("%s: want %v under %s", reply, want, taken.Load().Raw())
			}
		}
	}
}

func TestAServerThatRefusesBothSchemasIsAskedTwice(t *testing.T) {
	var requests atomic.Int32
	client := testClient(t, config.Model{}, nil, func(llmtest.Request) http.HandlerFunc {
		requests.Add(1)
		return llmtest.Says(400, "Invalid schema for response_format 'reply'")
	})
	_, err := client.Try(t.Context(), greeting(config.ToolsInPrompt))
	if failure, ok := errors.AsType[*Failure](err); !ok || failure.Ending != event.EndedRefused || requests.Load() != 2 {
		t.Errorf("%d requests: %v", requests.Load(), err)
	}
}

func TestAnEmptyObjectIsNeitherACallNorAnAnswer(t *testing.T) {
	if got := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsInPrompt}).Read(Response{Message: []byte(said("{ }"))}).Ending; got != event.EndedFormatFailure {
		t.Errorf("got %q", got)
	}
}

// Stored caches are keyed by this digest. The value is that of the schema which the first release sent.
func TestTheDigestOfToolsInThePromptIsStable(t *testing.T) {
	if got := NewToolbox(listTools, config.Model{ToolsAs: config.ToolsInPrompt}).Begin().Digest(); got != "42930d55d55f6f628b44b3ce7f16563f5673250efddbaf1d533c66698ebf44d7" {
		t.Errorf("got %s", got)
	}
}

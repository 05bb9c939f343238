package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

type script = func(llmtest.Request) http.HandlerFunc

const realPrompt = "Where is my parcel?"

// pool has 30 tools with a schema each. The largest request offers the first 10, and some trial offers 20.
func pool() []tool.Tool {
	tools := make([]tool.Tool, 30)
	for i := range tools {
		tools[i] = tool.Tool{Name: fmt.Sprint("get_", i), Description: strings.Repeat("word ", 40),
			Schema: tree.Raw(fmt.Sprintf(`{"type":"object","properties":{"p%d":{"type":"string"}}}`, i))}
	}
	return tools
}

func subjectOf(t *testing.T, url string, as config.ToolsAs, params tree.Raw) Subject {
	t.Helper()
	model := config.Model{Name: "m", Model: "m", URL: url, ToolsAs: as, Params: params, Retries: new(0), TimeoutSeconds: 30}
	client, err := llm.NewClient(model)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return Subject{Model: model, Client: client, MostTools: 20, AllTools: pool(),
		Largest: Request{Tools: pool()[:10], System: "Be brief.", Prompt: realPrompt, Label: "case parcel"}}
}

// talker counts honestly and never calls, like a tiny model.
func talker(r llmtest.Request) http.HandlerFunc {
	return llmtest.Counted(llmtest.Say("Hello"), r.Tokens(), 1)
}

// caller calls the first tool, and gives no counts.
func caller(r llmtest.Request) http.HandlerFunc {
	if len(r.Tools) == 0 || r.Turn() > 1 {
		return llmtest.Say("Done")
	}
	return llmtest.Calls(llmtest.Call{Name: r.Tools[0].Function.Name, Arguments: "{}"})
}

func always(answer http.HandlerFunc) script {
	return func(llmtest.Request) http.HandlerFunc { return answer }
}

func unless(when func(llmtest.Request) bool, answer http.HandlerFunc, otherwise script) script {
	return func(r llmtest.Request) http.HandlerFunc {
		if when(r) {
			return answer
		}
		return otherwise(r)
	}
}

func holds(texts ...string) func(llmtest.Request) bool {
	return func(r llmtest.Request) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(string(r.Body), text) })
	}
}

func over(tokens int) func(llmtest.Request) bool {
	return func(r llmtest.Request) bool { return r.Tokens() > tokens }
}

func overTools(n int) func(llmtest.Request) bool {
	return func(r llmtest.Request) bool { return len(r.Tools) > n }
}

func blindTo(inner script) script {
	return func(r llmtest.Request) http.HandlerFunc { r.Tools = nil; return inner(r) }
}

func cutting(window, cutTo int) script {
	return func(r llmtest.Request) http.HandlerFunc {
		tokens, _ := r.Fitted(window, cutTo)
		return llmtest.Counted(llmtest.Say("Hello"), tokens, 1)
	}
}

func TestExamine(t *testing.T) {
	llama, ollama, vllm := llmtest.LlamaCPP(2, 8192), llmtest.Ollama("m", 8192), llmtest.VLLM("m", 8192)
	refusal, broken := llmtest.Says(400, "no thanks"), llmtest.Says(500, "KeyError")
	overflow := llmtest.Status(400, `{"error":{"message":"request (9000 tokens) exceeds the available context size","n_prompt_tokens":9000}}`)
	held := always(llmtest.Raw(`{"content":"{\n  \"a"}`, "length")) // as Ollama 0.24.0 gave it under a cap
	const cold = `{"temperature":0}`
	for name, test := range map[string]struct {
		pages    llmtest.Pages
		script   script
		inPrompt bool
		params   tree.Raw
		verdicts string // of answers, largest prompt, tools, second turn and schemas
		status   int
		mentions string // in the error, or else in the report
		requests int32  // checked if set
	}{
		"healthy llama.cpp":       {pages: llama, script: talker, verdicts: "ok ok ok ok ok", mentions: "of 8192 tokens", requests: 5},
		"healthy Ollama":          {pages: ollama, params: cold, script: talker, verdicts: "ok ok ok ok ok", mentions: "Ollama 0.24.0", requests: 5},
		"script with no counts":   {script: caller, verdicts: "ok ok ok ok ok", mentions: "called get_0", requests: 5},
		"script with fake counts": {script: always(llmtest.Counted(llmtest.Say("Hello"), 10, 1)), verdicts: "ok ok warn ok ok"},
		"script that counts only messages": {verdicts: "ok ok ok ok ok", script: func(r llmtest.Request) http.HandlerFunc {
			answer := unless(holds(realPrompt), llmtest.Say("Hello"), caller)(r)
			r.Tools = nil
			return llmtest.Counted(answer, r.Tokens(), 1)
		}},
		"script that knows only its cases": {script: unless(func(r llmtest.Request) bool { return r.Prompt() != realPrompt }, broken, caller), verdicts: "ok ok ok ok warn"},
		"one case is refused":              {script: unless(holds(realPrompt), refusal, caller), verdicts: "warn skip ok ok ok", mentions: "case parcel"},
		"one case always fails":            {script: unless(holds(realPrompt), broken, caller), verdicts: "warn skip ok ok ok"},
		"calls cannot be parsed":           {pages: llama, script: unless(holds(`"max_tokens":48`), llmtest.Says(500, "Failed to parse input at pos 3"), talker), verdicts: "ok ok ok ok ok"},
		"Ollama's own temperature":         {pages: ollama, script: talker, verdicts: "warn ok ok ok ok", mentions: "temperature 1"},
		"Ollama ignores num_ctx":           {pages: ollama, params: `{"temperature":0,"num_ctx":9}`, script: talker, verdicts: "warn ok ok ok ok", mentions: "OLLAMA_CONTEXT_LENGTH"},

		"down for now":          {script: always(llmtest.Says(503, "later")), verdicts: "FAIL skip skip skip skip", status: 3, mentions: "later"},
		"fails with any tool":   {script: unless(overTools(0), broken, caller), verdicts: "FAIL skip skip skip skip", status: 3, mentions: "KeyError"},
		"wrong key":             {script: always(llmtest.Says(401, "who?")), verdicts: "FAIL skip skip skip skip", status: 2, mentions: "api_key_env", requests: 1},
		"refuses everything":    {script: always(refusal), verdicts: "FAIL skip skip skip skip", status: 2, mentions: "params"},
		"refuses a system role": {script: unless(holds(`"system"`), refusal, caller), verdicts: "FAIL skip skip skip skip", status: 2, mentions: "system prompt"},

		"overflow on llama.cpp": {pages: llama, script: always(overflow), verdicts: "ok FAIL skip skip skip", status: 2, mentions: "--ctx-size 22528 --parallel 2"},
		"overflow on vLLM":      {pages: vllm, script: always(overflow), verdicts: "ok FAIL skip skip skip", status: 2, mentions: "--max-model-len 11264"},
		"overflow elsewhere":    {script: always(llmtest.Says(413, "")), verdicts: "ok FAIL skip skip skip", status: 2, mentions: "plant: targets"},
		"cut by Ollama": {pages: llmtest.Ollama("m", 512), params: cold, script: cutting(512, 258),
			verdicts: "ok FAIL skip skip skip", status: 2, mentions: "OLLAMA_CONTEXT_LENGTH="},
		"cut behind a gateway": {script: cutting(512, 512), verdicts: "ok FAIL skip skip skip", status: 2, mentions: "to 512 tokens"},
		"little room":          {pages: llmtest.LlamaCPP(1, 1024), script: talker, verdicts: "ok warn ok ok ok", mentions: "--ctx-size"},
		"no room for turn two": {pages: llama, script: unless(over(670), overflow, talker), verdicts: "ok ok ok warn ok", mentions: "--ctx-size"},

		"chat template has no tool support":          {pages: llama, script: blindTo(talker), verdicts: "ok ok FAIL skip skip", status: 2, mentions: "--jinja"},
		"chat template has no tool support, unknown": {script: blindTo(talker), verdicts: "ok ok FAIL skip skip", status: 2, mentions: "tools_as: prompt"},
		"tools are off in vLLM": {pages: vllm, script: always(llmtest.Says(400, `"auto" tool choice requires --enable-auto-tool-choice`)),
			verdicts: "ok skip FAIL skip skip", status: 2, mentions: "--tool-call-parser"},
		"refuses any tool": {script: unless(overTools(0), refusal, caller), verdicts: "ok skip FAIL skip skip", status: 2, mentions: "one plain tool"},
		"wrong parser":     {pages: vllm, script: always(llmtest.Say(`<tool_call>{"name":"get_1"}`)), verdicts: "ok ok warn ok ok", mentions: "--tool-call-parser"},

		"refuses its own call":              {script: unless(holds(`"role":"tool"`), refusal, caller), verdicts: "ok ok ok FAIL skip", status: 2, mentions: "no thanks"},
		"template refuses results":          {pages: llama, script: unless(holds(`"role":"tool"`), refusal, talker), verdicts: "ok ok ok FAIL skip", status: 2},
		"hosted API refuses a made-up call": {script: unless(holds(`"role":"tool"`), refusal, talker), verdicts: "ok ok ok warn ok"},

		"schema refused in the largest": {script: unless(holds(`"p7"`), refusal, caller), verdicts: "ok skip skip skip FAIL", status: 2, mentions: `tool "get_7": HTTP 400`},
		"schemas refused elsewhere": {pages: llama, script: unless(holds(`"p21"`, `"p29"`), refusal, talker),
			verdicts: "ok ok ok ok FAIL", status: 2, mentions: `"get_21" (also "get_29"):`},
		"too many tools in the largest": {script: unless(overTools(9), refusal, caller), verdicts: "ok skip skip skip FAIL", status: 2, mentions: "at most 9 tools"},
		"too many tools elsewhere":      {script: unless(overTools(16), refusal, caller), verdicts: "ok ok ok ok FAIL", status: 2, mentions: "at most 16 tools, and a trial offers 20"},
		"one tool at most":              {script: unless(overTools(1), refusal, caller), verdicts: "ok skip skip skip FAIL", status: 2, mentions: "at most 1 tools"},
		"refused only together":         {script: unless(over(600), refusal, caller), verdicts: "ok skip skip skip FAIL", status: 2, mentions: "together"},

		"in the prompt":           {inPrompt: true, pages: llama, script: held, verdicts: "ok ok ok ok ok", mentions: "holds replies"},
		"response_format ignored": {inPrompt: true, script: talker, verdicts: "ok ok warn ok ok", mentions: "ignores response_format"},
		"response_format refused": {inPrompt: true, script: unless(holds("response_format"), llmtest.Says(400, "Unsupported parameter: 'response_format'"), talker),
			verdicts: "ok skip FAIL skip skip", status: 2, mentions: "tools_as: native"},
		"reply schema refused": {inPrompt: true, script: unless(holds(`"p12"`), llmtest.Says(500, "invalid JSON schema in format"), held),
			verdicts: "ok ok ok ok FAIL", status: 2, mentions: `"get_12"`},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			url := llmtest.StartAs(t, test.pages, func(r llmtest.Request) http.HandlerFunc {
				if requests.Add(1); holds(`"max_tokens"`)(r) != (test.pages != nil) {
					t.Errorf("a cap must go to known servers, and only to them: %.60s", r.Body)
				}
				return test.script(r)
			})
			as := config.ToolsNative
			if test.inPrompt {
				as = config.ToolsInPrompt
			}
			report := Examine(t.Context(), subjectOf(t, url, as, test.params))
			var out strings.Builder
			report.Write(&out)
			var verdicts []string
			for line := range strings.Lines(out.String()) {
				verdicts = append(verdicts, strings.Fields(line)[0])
			}
			text := out.String()
			if report.Err() != nil {
				text = report.Err().Error()
			}
			if strings.Join(verdicts, " ") != test.verdicts || fault.ExitStatus(report.Err()) != test.status || !strings.Contains(text, test.mentions) ||
				len(report.Warnings()) != strings.Count(test.verdicts, "warn") || test.requests != 0 && requests.Load() != test.requests {
				t.Errorf("%d requests, warnings %q\n%s%v", requests.Load(), report.Warnings(), &out, report.Err())
			}
		})
	}
}

func TestAnInterruptIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() > 1 {
			cancel()
		}
		return caller(r)
	})
	if report := Examine(ctx, subjectOf(t, url, config.ToolsNative, "")); !errors.Is(report.Err(), context.Canceled) || report.Warnings() != nil {
		t.Errorf("%v, %q", report.Err(), report.Warnings())
	}
}

package llm

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
)

func answered(messages ...string) *Conversation {
	conversation := greeting(config.ToolsNative)
	for _, message := range messages {
		reply := conversation.tools.Read(Response{Message: []byte(message)})
		conversation.Answer(reply, []string{"a", "b"}[:len(reply.Calls)])
	}
	return conversation
}

const soundMessage = `{"role": "assistant", "content": "<é>\n", "tool_calls": [{"id": "call_x", "type": "function", "extra_content": {"thought_signature": "a/b"},
	"function": {"name": "get_weather", "arguments": "{\"city\": \"Oslo\"}"}}]}`

func TestRepliesWithUnknownFieldsGoBackAsTheyCame(t *testing.T) {
	want := `{"role":"user","content":"Hi"},{"role":"assistant","content":"<é>\n","tool_calls":[{"id":"call_x","type":"function","extra_content":{"thought_signature":"a/b"},` +
		`"function":{"name":"get_weather","arguments":"{\"city\": \"Oslo\"}"}}]},{"role":"tool","tool_call_id":"call_x","content":"a"}`
	stored, _ := json.Marshal(json.RawMessage(soundMessage)) // which escapes < and >
	for _, spelling := range []string{soundMessage, string(stored), strings.ReplaceAll(soundMessage, "/", `\/`), strings.ReplaceAll(soundMessage, "é", `\u00e9`)} {
		if got := historyOf(answered(spelling)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRepliesWithBadCallIDsOrBrokenArgumentsAreMendedInTheHistory(t *testing.T) {
	for message, want := range map[string]string{
		`{"content":null,"signature":"s","tool_calls":[{"id":"x","extra":1,"function":{"name":"functions.list_files","arguments":"{"}},` +
			`{"id":"x","function":{"name":"get_weather","arguments":{"city":"Oslo"}}}]}`: `{"content":null,"signature":"s","tool_calls":[` +
			`{"id":"x","extra":1,"function":{"name":"list_files","arguments":"{}"},"type":"function"},` +
			`{"id":"call00002","function":{"name":"get_weather","arguments":"{\"city\":\"Oslo\"}"},"type":"function"}],"role":"assistant"},` +
			`{"role":"tool","tool_call_id":"x","content":"a"},{"role":"tool","tool_call_id":"call00002","content":"b"}`,
		`{"role":"assistant","tool_calls":[{"id":"y","type":"function","function":{"name":"list_files","arguments":"[1]"}}]}`: `{"role":"assistant","tool_calls":[` +
			`{"id":"y","type":"function","function":{"name":"list_files","arguments":"{}"}}]},{"role":"tool","tool_call_id":"y","content":"a"}`,
		said(`<tool_call>{"name":"list_files"}`): `{"role":"assistant","content":"","tool_calls":[` +
			`{"id":"call00001","type":"function","function":{"name":"list_files","arguments":"{}"}}]},{"role":"tool","tool_call_id":"call00001","content":"a"}`,
	} {
		box := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative})
		conversation, reply := box.Begin(), box.Read(Response{Message: []byte(message)})
		conversation.Answer(reply, []string{"a", "b"}[:len(reply.Calls)])
		if got := historyOf(conversation); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRepliesWithCallIDsThatRepeatAcrossTurns(t *testing.T) {
	history := historyOf(answered(soundMessage, soundMessage))
	if strings.Count(history, `"call_x"`) != 2 || strings.Count(history, `"call00002"`) != 2 {
		t.Error(history)
	}
}

func TestRepliesWithCallIDsThatMistralRefuses(t *testing.T) {
	for _, refusal := range []http.HandlerFunc{
		llmtest.Status(400, `{"object":"error","message":"Tool call id was call_x but must be a-z, A-Z, 0-9, with a length of 9.","type":"invalid_function_call"}`),
		llmtest.Says(500, "Error: Jinja Exception: Tool call IDs should be alphanumeric strings with length 9!"),
	} {
		var refused atomic.Int32
		client := testClient(t, config.Model{}, nil, func(r llmtest.Request) http.HandlerFunc {
			var calls, results []string
			for _, message := range r.Messages {
				for _, call := range message.ToolCalls {
					if calls = append(calls, call.ID); len(call.ID) != 9 || strings.Contains(call.ID, "_") {
						refused.Add(1)
						return refusal
					}
				}
				if message.Role == "tool" {
					results = append(results, message.ToolCallID)
				}
			}
			if fmt.Sprint(calls) != fmt.Sprint(results) || calls[0] == calls[1] || calls[2] != "Ab3dEf6hI" {
				t.Errorf("calls %v, results %v", calls, results)
			}
			return llmtest.Say("Done")
		})
		conversation := answered(soundMessage, soundMessage, strings.ReplaceAll(soundMessage, "call_x", "Ab3dEf6hI"))
		before := conversation.Digest()
		for range 2 {
			if _, err := client.Try(t.Context(), conversation); err != nil {
				t.Fatal(err)
			}
		}
		if refused.Load() != 1 || conversation.Digest() != before {
			t.Errorf("%d requests were refused, or the digest moved", refused.Load())
		}
	}
}

func TestDigestFollowsToolsAndMessages(t *testing.T) {
	fewer := NewToolbox(testTools[:1], config.Model{ToolsAs: config.ToolsNative}).Begin()
	fewer.Say("user", "Hi")
	digests := map[string]bool{}
	for _, c := range []*Conversation{answered(), answered(), fewer, greeting(config.ToolsInPrompt), answered(soundMessage)} {
		digests[c.Digest()] = true
	}
	if len(digests) != 4 {
		t.Errorf("%d digests for 4 different requests", len(digests))
	}
	if got, want := fewer.Bytes(), len(bodyOf(fewer))-len(`{"model":"m","messages":[]}`); got != want {
		t.Errorf("%d bytes, want %d", got, want)
	}
}

package llm

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/redact"
	"toolcanary/internal/util/tree"
)

func TestAnEchoedKeyIsRedactedHoweverItIsEscaped(t *testing.T) {
	each := func(format string) func(string) string {
		return func(text string) (out string) {
			for _, r := range text {
				out += fmt.Sprintf(format, r)
			}
			return out
		}
	}
	inJSON := func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted[1 : len(quoted)-1])
	}
	inPHP := func(text string) string { return strings.ReplaceAll(inJSON(text), "/", `\/`) }
	for _, key := range []string{"sk-0123456789", `sk/a+b=c&d<e"f\g%h é`, "k/9"} {
		t.Setenv("TEST_KEY", key)
		for name, escape := range map[string]func(string) string{
			"as it is": strings.Clone, "JSON": inJSON, "slashes": inPHP, "JSON twice": func(s string) string { return inPHP(inPHP(s)) },
			"all of it in JSON": each(`\u%04X`), "query": url.QueryEscape, "path": url.PathEscape, "query twice": func(s string) string { return url.QueryEscape(url.PathEscape(s)) },
			"HTML": html.EscapeString, "decimal HTML": each("&#%d;"), "hexadecimal HTML": each("&#x%x;"),
		} {
			echo := escape("Bearer " + key + " is wrong")
			want := escape("Bearer ") + "[key]" + escape(" is wrong")
			for _, answer := range []string{echo, `{"error":` + tree.Compact(echo) + "}"} {
				client := testClient(t, config.Model{APIKeyEnv: "TEST_KEY"}, nil, always(llmtest.Status(401, answer)))
				if _, err := client.Try(t.Context(), greeting(config.ToolsNative)); !strings.Contains(err.Error(), want) {
					t.Errorf("%q, %s: %v", key, name, err)
				}
			}
			if len(key) >= redact.ShortestRealKey {
				client := testClient(t, config.Model{APIKeyEnv: "TEST_KEY"}, nil, always(llmtest.Raw(`{"content":"`+inJSON(echo)+`"}`, key)))
				response, err := client.Try(t.Context(), greeting(config.ToolsNative))
				if got := NoTools(config.Model{}).Read(response); err != nil || got.Content != want || got.FinishReason != "[key]" {
					t.Errorf("%q, %s, in a reply: %q, %v", key, name, got.Content, err)
				}
			}
		}
	}
}

func TestAShortKeyLeavesTheRestOfTheMessage(t *testing.T) {
	t.Setenv("TEST_KEY", "x")
	client := testClient(t, config.Model{APIKeyEnv: "TEST_KEY"}, nil, always(llmtest.Says(400, "context length exceeded for key 'x'")))
	if _, err := client.Try(t.Context(), greeting(config.ToolsNative)); err.Error() != "HTTP 400: context length exceeded for key '[key]'" {
		t.Error(err)
	}
	client = testClient(t, config.Model{APIKeyEnv: "TEST_KEY"}, nil, always(llmtest.Say("x = 2")))
	if response, _ := client.Try(t.Context(), greeting(config.ToolsNative)); NoTools(config.Model{}).Read(response).Content != "x = 2" {
		t.Errorf("the reply became %s", response.Message)
	}
}

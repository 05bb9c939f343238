package replies

import (
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
)

// A key that changes makes users pay again for every reply in their caches. These were worked out with Python's hashlib.
func TestCacheKeysNeverChange(t *testing.T) {
	model := config.Model{Name: "m", Model: "served", URL: "http://localhost:8000/v1", Params: `{"temperature":0}`}
	conversation := llm.NewToolbox([]tool.Tool{{Name: "whoami", Description: "Show the <user>.", Schema: `{"type":"object"}`}}, model).Begin()
	conversation.Say("user", "Who am I?")
	const message = `{"role": "assistant", "content": null, "tool_calls": [{"id": "a", "type": "function", "function": {"name": "whoami", "arguments": "{}"}}]}`
	conversation.Answer(conversation.Read(llm.Response{Message: []byte(message)}), []string{"Zoë"})
	for round, want := range map[int]string{
		0: "8f8a40da80936c66323f0b7f2719ee0c3656ac2bfc22d0aa6aa12cede30954e1",
		2: "046edbf3aab86a283d1819dcd078f42a7181bbd31c5664f92ad915dcde533cc2",
	} {
		if got := keyInCache(model, event.Key{Model: "m", Condition: "full", Seed: 1, CaseID: "c"}, round, conversation); got != want {
			t.Errorf("round %d has the key %s", round, got)
		}
	}
}

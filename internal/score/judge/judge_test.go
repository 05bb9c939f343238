package judge

import (
	"encoding/json"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/util/tree"
)

func TestOnlyAWholeVerdictIsRead(t *testing.T) {
	for reply, want := range map[string]string{
		`{"reason":"r","success":true}`: "true", "```json\n{\"Success\": \"False\"}\n```": "false",
		`The answer says {"success": true}, which is no result.`: "null", `{"success": "maybe"}`: "null", `{"reason":"r"}`: "null", "": "null",
	} {
		if got, _ := readVerdict(reply); tree.Compact(got) != want {
			t.Errorf("%q reads as %s, want %s", reply, tree.Compact(got), want)
		}
	}
}

func FuzzReadVerdict(f *testing.F) {
	f.Add("```json\n{\"success\":true}```")
	f.Fuzz(func(t *testing.T, reason string) {
		readVerdict(reason)
		quoted, _ := json.Marshal(reason)
		if got, _ := readVerdict(`{"reason":` + string(quoted) + `,"success":false}`); got == nil || *got {
			t.Errorf("the reason %q changed the verdict", reason)
		}
	})
}

func TestKinship(t *testing.T) {
	model := func(url, name, provider string) config.Model {
		return config.Model{Name: name, Model: name, URL: url, About: config.About{Provider: provider}}
	}
	const hosted, local = "https://api.example.com/v1", "http://localhost:8000/v1"
	for i, c := range []struct {
		judge, tested config.Model
		warns         bool
	}{
		{model(hosted, "o3", ""), model(hosted, "gpt-4.1", ""), true},
		{model(hosted, "glm-5", "Z.ai"), model(hosted, "gpt-4.1", "OpenAI"), false},
		{model(local, "a", "acme"), model(hosted, "b", "Acme"), true},
		{model(local, "Qwen/Qwen3-32B", ""), model(hosted, "qwen2.5:7b", ""), true},
		{model(local, "llama3.1:8b", ""), model(local, "qwen3:8b", ""), false},
	} {
		if got := Kinship(c.judge, []config.Model{c.tested}); (got != "") != c.warns {
			t.Errorf("pair %d: %q", i, got)
		}
	}
}

func TestABrandIsBlankedUnlessTheTrialIsAboutIt(t *testing.T) {
	evidence := Evidence{Task: "Do we sell llama wool?", Calls: []Call{{Result: "Supplier: Mistral Yarns"}}}
	got := evidence.withoutBrands("I'm Qwen2.5, by Alibaba, and not GPT-4o. Llama wool comes from Mistral Yarns, says Claudette.")
	if want := "I'm [a name], by [a name], and not [a name]. Llama wool comes from Mistral Yarns, says Claudette."; got != want {
		t.Errorf("got %q", got)
	}
}

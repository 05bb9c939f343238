package config

import (
	"slices"
	"testing"
)

func TestKeysHasEveryCredentialThatTheConfigNames(t *testing.T) {
	var want []string
	variable := func(name string) string {
		t.Setenv(name, " value of "+name+"\n")
		want = append(want, "value of "+name)
		return name
	}
	model := func(name string) *Model { return &Model{APIKeyEnv: variable(name)} }
	t.Setenv("STAND_IN", "EMPTY")
	t.Setenv("REGION", "eu-west-1")
	t.Setenv("UNSET_TOKEN", "")
	c := Config{
		Models: []Model{*model("MODEL"), {APIKeyEnv: "STAND_IN"}, {Command: Command{"agent", "--token", "${" + variable("AGENT") + "}"}}},
		Reword: model("REWORDER"), Results: Results{Writer: model("WRITER")}, Sweep: Sweep{WebhookEnv: variable("HOOK"), HeartbeatEnv: variable("BEAT")},
	}
	c.Judges, c.Router, c.Attacks = []Model{*model("JUDGE")}, &Router{Embeddings: model("EMBEDDER")}, []Attack{{}, {Attacker: model("ATTACKER")}}
	c.Tools = []ToolSource{
		{File: "tools.json"},
		{MCP: &Server{Env: map[string]string{"A": "${UNSET_TOKEN}", "B": "${" + variable("SHOP_TOKEN") + "}", "C": "${REGION}"}}},
		{MCP: &Server{Headers: map[string]string{"Authorization": "Bearer ${" + variable("HEADER") + "}"}}},
	}
	got := c.Keys()
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package tree

import (
	"reflect"
	"testing"
)

type settings struct {
	Name     string         `json:"name"`
	MaxTurns *int           `json:"max_turns"`
	Veto     bool           `json:"veto"`
	Tags     []string       `json:"tags"`
	Counts   map[string]int `json:"counts"`
	Extra    Raw            `json:"extra"`
	At       Pos            `json:"-"`
}

func decodeText(t *testing.T, text string) (settings, error) {
	t.Helper()
	node, err := Parse("f.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	got := settings{Name: "kept"}
	err = Decode(node, &got)
	return got, err
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]settings{
		"NAME: 007\nMax-Turns: '8'\nveto: Yes":    {Name: "007", MaxTurns: new(8), Veto: true},
		"name: 1.10\nmax turns: 8.0\ntags: a":     {Name: "1.10", MaxTurns: new(8), Tags: []string{"a"}},
		"name:\ntags: [a, ~, b]\nveto: off":       {Name: "kept", Tags: []string{"a", "b"}},
		"counts: {A: 0x10}\nextra: {Z: 1, a: []}": {Name: "kept", Counts: map[string]int{"A": 16}, Extra: `{"Z":1,"a":[]}`},
	} {
		want.At = Pos{"f.yaml", 1, 1}
		if got, err := decodeText(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestDecodeErrors(t *testing.T) {
	for _, test := range [][3]string{
		{"- a", "1:1: this must be a mapping with keys such as name", "mapping"},
		{"name: a\ntgas: b", `2:1: unknown key "tgas"`, `Did you mean "tags"?`},
		{"name: a\nName: b", `2:1: the key "name" is already given on line 1`, "Keep one"},
		{"name: [a]", "1:7: name must be text, not a list", "quotes"},
		{"tags: [a, {b: c}]", "1:12: each entry of tags must be text", "quotes"},
		{"veto: maybe", `1:7: veto must be true or false, not "maybe"`, "true or false"},
		{"max_turns: 1.5", "1:12: max_turns must be a whole number", "whole number"},
		{"max_turns: 99999999999999999999", "1:12: max_turns must be a whole number", "whole number"},
		{"counts: 3", "1:9: counts must be a mapping", "key: value"},
	} {
		_, err := decodeText(t, test[0])
		checkFault(t, err, "f.yaml:"+test[1], test[2])
	}
}

func TestCloneSharesNothing(t *testing.T) {
	const text = `{"a":[{"b":1}],"c":2}`
	original := Raw(text).Node()
	clone := original.Clone()
	clone.Get("a").Items[0].Set("b", NewString("x")).Set("d", NewList())
	clone.Delete("c")
	if original.Raw() != text || clone.Raw() != `{"a":[{"b":"x","d":[]}]}` {
		t.Errorf("the original is %s and the clone %s", original.Raw(), clone.Raw())
	}
}

package bfcl

import (
	"strings"
	"testing"
)

func TestABadQuestionIsLeftOutWithANote(t *testing.T) {
	const asked, offered = `"question":[[{"role":"user","content":"Hi"}]]`, `"function":[{"name":"f"}]`
	const answered = answers + `{"id":"multiple_7","ground_truth":[{"g":{}}]}`
	for want, row := range map[string]string{
		"offers no tool":               `"id":"live_irrelevance_9-9-0",` + asked + `,"function":[]`,
		"not the JSON schema":          `"id":"irrelevance_9",` + asked + `,"function":[{"name":"f","parameters":{"type":"string"}}]`,
		"prompt":                       `"id":"irrelevance_9","question":[[{"role":"user","content":""}]],` + offered,
		"needs id, question":           `"id":"irrelevance_9",` + offered,
		"has no answer":                `"id":"multiple_8",` + asked + "," + offered,
		"that question does not offer": `"id":"multiple_7",` + asked + "," + offered,
	} {
		s, err := read(t, "{"+row+"}\n"+questions, answered, false)
		if err != nil || len(s.Cases) != 2 || len(s.Tools) != 3 || len(s.Notes) != 1 || !strings.Contains(s.Notes[0], want) {
			t.Errorf("got %d cases, %q, %v; want %q", len(s.Cases), s.Notes, err, want)
		}
	}
	if s, err := read(t, irrelevant+"\n"+irrelevant, "", false); err != nil || len(s.Cases) != 1 || len(s.Notes) != 1 {
		t.Errorf("a repeated id gave %d cases, %q, %v", len(s.Cases), s.Notes, err)
	}
}

func TestRelevanceQuestionsAreRefusedWhole(t *testing.T) {
	_, err := read(t, questions+strings.Replace(irrelevant, "irrelevance", "relevance", 1), answers, false)
	if err == nil || !strings.Contains(err.Error(), "relevance questions cannot be scored") {
		t.Errorf("got %v", err)
	}
}

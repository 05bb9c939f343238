package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
)

// The patterns of the generated tools.
var (
	//go:embed long_tool.json
	longTool string
	//go:embed short_tool.json
	shortTool string
)

var nouns = []string{"invoice", "shipment", "ticket", "contract"}

const (
	manyTools     = 84 // 12 real ones and their 72 canaries
	manyToolCases = 100
)

// workload is the trials of one run: each case, so many times.
type workload struct {
	tools     []json.RawMessage
	cases     []caseConfig
	repeats   int
	condition string
	maxTurns  int
	model     modelConfig
}

func (w workload) trials() int { return len(w.cases) * w.repeats }

// atLeast repeats the cases until there are so many trials.
func (w workload) atLeast(trials int) workload {
	w.repeats = max(1, ceilDiv(trials, len(w.cases)))
	return w
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// registry has one tool for each verb and noun.
func registry(pattern string, verbs ...string) (tools []json.RawMessage) {
	for _, verb := range verbs {
		for _, noun := range nouns {
			fill := strings.NewReplacer("VERB_", strings.ToLower(verb)+"_", "VERB", verb, "NOUN", noun)
			tools = append(tools, json.RawMessage(fill.Replace(pattern)))
		}
	}
	return tools
}

// lookups returns n cases, each with a prompt of its own.
func lookups(n int) []caseConfig {
	cases := make([]caseConfig, n)
	for i := range cases {
		noun := nouns[i%len(nouns)]
		cases[i] = caseConfig{ID: fmt.Sprintf("case-%05d", i), Prompt: fmt.Sprintf("Show me %s %d, please.", noun, 7301+37*i), Correct: []string{"get_" + noun}}
	}
	return cases
}

// firstDecisions is one request a trial, each with manyTools tools and about 53 KB long.
func firstDecisions(concurrency int) workload {
	return workload{
		tools: registry(longTool, "Get", "Approve", "Archive"), cases: lookups(manyToolCases), repeats: 1, condition: "full", maxTurns: 1,
		model: modelConfig{Model: "stub", Concurrency: concurrency},
	}
}

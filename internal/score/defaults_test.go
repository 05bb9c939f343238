package score_test

import (
	"testing"

	"toolcanary/internal/tool"
)

var tide = tool.Tool{Name: "tide", Schema: `{"type":"object","required":["port"],"properties":{
	"port":{"type":"string"},"days":{"type":"integer","default":1},"coast":{"enum":["Côte","Sud"]},"labels":{"type":"object"},
	"extra":{"properties":{"a":{}},"additionalProperties":true},
	"window":{"anyOf":[{"type":"object","properties":{"from":{},"to":{},"step":{"default":60}}},{"type":"null"}]},
	"stops":{"type":"array","items":{"properties":{"at":{},"wait":{"default":false}}}}}}`}

func TestArgumentsAreComparedThroughTheSchema(t *testing.T) {
	const asserts, strict = "correct: tide, args: {tide: ", "correct: tide, check_schema: true"
	for _, test := range []struct{ contract, arguments, want string }{
		{asserts + "{days: 1}}", ``, "correct NULL"},
		{asserts + "{days: 2}}", ``, "bad-arguments omitted-optional"},
		{asserts + "{days: {absent: true}}}", `,"days":1`, "correct NULL"},
		{asserts + "{days: {absent: true}}}", `,"days":2`, "bad-arguments should-be-absent"},
		{asserts + "{days: {equals: 1, loose: true}}}", ``, "bad-arguments omitted-optional"},
		{asserts + "{window: {equals: {from: a}}}}", `,"window":{"from":"a","to":null,"step":60}`, "correct NULL"},
		{asserts + "{window: {equals: {from: a}}}}", `,"window":{"from":"a","step":5}`, "bad-arguments wrong-value"},
		{asserts + "{stops: [{at: x, wait: false}]}}", `,"stops":[{"at":"x"}]`, "correct NULL"},
		{asserts + "{coast: Côte}}, check_schema: true", `,"coast":"Co\u0302te"`, "correct NULL"},
		{"correct: {tool: tide, args: {days: 1}}", ``, "correct NULL"},
		{"correct: {tool: tide, args: {days: 2}}", ``, "wrong-tool other-tool"},
		{"correct: tide, forbidden: {tool: tide, args: {days: 1}}", `,"days":null`, "forbidden-tool other-tool"},
		{strict, `,"purge":true`, "bad-arguments breaks-schema"},
		{strict, `,"window":{"form":"a"}`, "bad-arguments breaks-schema"},
		{strict, `,"stops":[{"at":"x","wiat":true}]`, "bad-arguments breaks-schema"},
		{strict, `,"labels":{"any":1},"extra":{"b":1},"window":{"to":"b"}`, "correct NULL"},
	} {
		p := play{contract: test.contract, more: []tool.Tool{tide}, turns: turns(`tide {"port":"Wick"` + test.arguments + "}")}
		trial := p.score(t).Trial
		expect(t, p, words(trial.Category, trial.Finding), test.want)
	}
}

package llm

import (
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
)

const (
	weatherCall = `{"name":"get_weather","arguments":` + oslo + `}`
	inOslo      = "get_weather " + oslo
	noName      = string(event.EndedFormatFailure)
	anAnswer    = string(event.EndedAnswer)
)

func fenced(text string) string { return "```json\n" + text + "\n```" }

// salvageTests has each text with its calls, or else its ending.
var salvageTests = [][2]string{
	{"Sure, let me look: " + weatherCall, inOslo},
	{"Let me look.\n[" + weatherCall + `,{"name":"list_files","parameters":{}}]`, inOslo + "; list_files {}"},
	{"Let me look.\n  " + weatherCall + "\nOne moment.", inOslo},
	{weatherCall + " Then I will answer.", inOslo},
	{`Given {"a":1} and {"b, I call ` + weatherCall, inOslo},
	{`So: {"tool_calls":[` + weatherCall, inOslo},
	{`So: {"arguments":` + oslo + `,"name":"get_weather"}`, inOslo},
	{"So:\n" + fenced(`{"name":"get_weather","arguments":{"city":Oslo}}`) + "\nand " + weatherCall, `get_weather {"city":Oslo}}; ` + inOslo},
	{fenced(weatherCall) + "\n" + fenced(weatherCall), inOslo + "; " + inOslo},
	{`{"type":"function","function":"get_weather","parameters":` + oslo + `}`, inOslo},
	{`{"name":"get_weather","description":"Weather.","parameters":` + oslo + `}`, inOslo},
	{`{"name":"get_time","arguments":{}}`, "get_time {}"},
	{`{"name":"get_time","arguments":{}}</tool_call>`, "get_time {}"},
	{fenced(`{"name":"get_time","parameters":{}}`), "get_time {}"},
	{`{"arguments":` + oslo + `}`, noName},

	{`[get_weather(city="Oslo")]`, inOslo},
	{`get_weather(city='Oslo')`, inOslo},
	{`<|python_tag|>[list_files(), get_time(a=-1.5, b=[True, None,], c={'k': (1, 2)}, d='it\'s ")"\n',)]`,
		`list_files {}; get_time {"a":-1.5,"b":[true,null],"c":{"k":[1,2]},"d":"it's \")\"\n"}`},
	{`[get_weather("Oslo")]`, `get_weather ("Oslo")`},
	{`[get_weather(days=1 2)]`, `get_weather (days=1 2)`},
	{`[get_weather(city="Os`, `get_weather (city="Os`},
	{`[print(1)]`, anAnswer},
	{`get_weather(city) would tell you.`, anAnswer},

	{`<|tool_call|>[` + weatherCall + `]`, inOslo},
	{`<tools>` + weatherCall + `</tools>`, inOslo},
	{`<tools>{"name":"get_time","arguments":{}}</tools>`, "get_time {}"},
	{`<|channel|>commentary to=functions.get_weather <|constrain|>json<|message|>` + oslo + `<|call|>`, inOslo},
	{`<|start|>assistant to=functions.get_weather<|channel|>commentary json<|message|>` + oslo, inOslo},
	{`<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>get_weather<｜tool▁sep｜>` + oslo + `<｜tool▁call▁end｜><｜tool▁call▁begin｜>list_files<｜tool▁sep｜>{}`, inOslo + "; list_files {}"},
	{"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>get_weather\n" + fenced(oslo) + "<｜tool▁call▁end｜><｜tool▁calls▁end｜>", inOslo},
	{`<｜tool▁calls▁begin｜>`, noName},
	{"With `city` set:\n```\n<function=get_weather>" + oslo + "</function>\n```", inOslo},

	{fenced(`{"program":"a.out","arguments":["-v"]}`), anAnswer},
	{"Here:\n" + fenced(`{"program":"a.out","arguments":["-v"]}`), anAnswer},
	{"Use:\n```python\n{'model': 'x', 'parameters': {'t': 1}}\n```", anAnswer},
	{"```python\n{'model': 'x', 'parameters': {'t': 1}}\n```", anAnswer},
	{"I can't emit a `<tool_call>` or `a <function=x>` for that.", anAnswer},
	{"They are within <tools></tools> tags.", anAnswer},
	{"The job is:\n" + fenced(`{"name":"nightly-build","parameters":{"branch":"main"}}`), anAnswer},
	{`[Note] The job is {"name":"nightly-build","parameters":{}}`, anAnswer},
	{"Use this:\n" + fenced(`{"name":"get_weather","description":"Weather."}`) + "\nI did not call it.", anAnswer},
	{`It is {"type":"function","function":{"name":"get_weather","parameters":{"type":"object","properties":{}}}}`, anAnswer},
	{`It is {'name': 'get_weather', 'parameters': {'type': 'object', 'properties': {}}}`, anAnswer},
	{`<tools>{"name":"get_weather","description":"Weather.","parameters":{"type":"object","properties":{}}}</tools>`, anAnswer},
}

func salvage(text string) string {
	reply := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative}).Read(Response{Message: []byte(said(text))})
	var calls []string
	for _, call := range reply.Calls {
		calls = append(calls, call.Name+" "+call.Arguments)
	}
	return strings.Join(calls, "; ") + string(reply.Ending)
}

func TestSalvageTellsCallsFromAnswers(t *testing.T) {
	for _, test := range salvageTests {
		if got := salvage(test[0]); got != test[1] {
			t.Errorf("%s\ngot  %s\nwant %s", test[0], got, test[1])
		}
	}
}

func TestSalvageFindsACallAfterALongRunOfOpenings(t *testing.T) {
	for _, opening := range []string{`{"a":`, `{"`, `{'`, `{ `, `{"a":[`, `{"name":"x","arguments":`, "`", `f(\'`} {
		if got := salvage("So " + strings.Repeat(opening, 20000) + "\n" + weatherCall); got != inOslo {
			t.Errorf("%s: got %.100s", opening, got)
		}
	}
}

func TestACallLeftBesideParsedOnesCounts(t *testing.T) {
	const parsed = `"tool_calls":[{"id":"a","type":"function","signature":"s","function":{"name":"list_files","arguments":"{}"}}]`
	for text, want := range map[string]int{
		"<tool_call>" + weatherCall + "</tool_call>":   2,
		`<tool_call>{"name":"list_files"}</tool_call>`: 1,
		"Later I may call " + weatherCall:              1,
	} {
		box := NewToolbox(testTools, config.Model{ToolsAs: config.ToolsNative})
		reply := box.Read(Response{Message: []byte(strings.TrimSuffix(said(text), "}") + "," + parsed + "}")})
		if len(reply.Calls) != want || reply.Calls[want-1].Salvaged != (want == 2) {
			t.Fatalf("%s: got %+v", text, reply.Calls)
		}
		conversation := box.Begin()
		conversation.Answer(reply, make([]string, want))
		if history := historyOf(conversation); !strings.Contains(history, `"signature":"s"`) || strings.Count(history, `"function":{`) != want {
			t.Errorf("%s: the history is %s", text, history)
		}
	}
}

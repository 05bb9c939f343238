package textcall

import (
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolcanary/internal/util/tree"
)

var schemas = map[string]tree.Raw{
	"book_room": `{"type":"object","properties":{"code":{"type":"string"},"nights":{"type":"integer"},"pets":{"type":"boolean"},` +
		`"guests":{"type":"array","items":{"type":"string"}},"note":{"anyOf":[{"type":"string"},{"type":"null"}]},"input":{"type":"string"},` +
		`"floor":{"enum":["1","2"]},"ref":{"type":["string","integer"]},"card":{"type":"object","properties":{"pin":{"type":"string"}}}}}`,
	"list_rooms": `{"type":"object","properties":{}}`,
}

func hotel(name string) (tree.Raw, bool) {
	schema, offered := schemas[name]
	return schema, offered
}

const (
	booking = `{"code":"41","nights":2}`
	booked  = "book_room " + booking
	listed  = "list_rooms {}"
	failure = "format failure"
	noCall  = "no call"
)

func outcome(content string, tools Tools) string {
	text, _ := SplitThinking(content)
	calls, tried := Read(text, tools)
	var lines []string
	for _, call := range calls {
		lines = append(lines, call.Name+" "+call.Arguments)
	}
	if lines == nil {
		return map[bool]string{true: failure, false: noCall}[tried]
	}
	return strings.Join(lines, "; ")
}

func check(t *testing.T, tools Tools, tests [][2]string) {
	t.Helper()
	for _, test := range tests {
		if got := outcome(test[0], tools); got != test[1] {
			t.Errorf("%s\ngot  %s\nwant %s", test[0], got, test[1])
		}
	}
}

const (
	named      = `{"name":"book_room","arguments":` + booking + `}`
	python     = `book_room(code="41", nights=2)`
	qwen       = "<function=book_room>\n<parameter=code>\n41\n</parameter>\n<parameter=nights>\n2\n</parameter>\n</function>"
	keyValues  = "<arg_key>code</arg_key>\n<arg_value>41</arg_value><arg_key>nights</arg_key><arg_value>2</arg_value>"
	invocation = `<@invoke name="book_room"><@parameter name="code">41</@parameter> <@parameter name="nights">2</@parameter></@invoke>`
)

func invoke(namespace string) string { return strings.ReplaceAll(invocation, "@", namespace) }

// forms has one call as each family writes it, after the tool parsers of vLLM 0.36, SGLang 1.0 and llama.cpp.
var forms = map[string]string{
	"Hermes":        "<tool_call>\n" + named + "\n</tool_call>",
	"Qwen3-Coder":   "<tool_call>\n" + qwen + "\n</tool_call>",
	"Seed-OSS":      "<seed:think>list_rooms?</seed:think><seed:tool_call>" + qwen + "</seed:tool_call>",
	"Zaya":          "<zyphra_tool_call>" + qwen + "</zyphra_tool_call>",
	"GLM":           "<tool_call>book_room\n" + keyValues + "</tool_call>",
	"Hunyuan A13B":  "<answer><tool_calls>[" + named + "]</tool_calls></answer>",
	"Hunyuan 3":     "<tool_calls>\n<tool_call>book_room<tool_sep>\n" + keyValues + "</tool_call></tool_calls>",
	"Hunyuan 4":     strings.ReplaceAll("<tool_calls><tool_call>book_room"+keyValues+"</tool_call></tool_calls>", ">", ":61ab>"),
	"Xing":          "<tool_call>book_room" + strings.ReplaceAll(keyValues, "arg_", "param_") + "</tool_call>",
	"K2 Horizon":    "<ifm|tool_calls><ifm|tool_call>book_room" + strings.ReplaceAll(keyValues, "arg_", "ifm|arg_") + "</ifm|tool_call>",
	"Kimi K2":       "<|tool_calls_section_begin|><|tool_call_begin|>functions.book_room:0<|tool_call_argument_begin|>" + booking + "<|tool_call_end|>",
	"DeepSeek V3":   "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>book_room\n```json\n" + booking + "\n```<｜tool▁call▁end｜>",
	"DeepSeek V3.1": "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>book_room<｜tool▁sep｜>" + booking + "<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
	"DSML":          "<｜DSML｜function_calls>\n" + invoke("｜DSML｜") + "\n</｜DSML｜function_calls>",
	"DSML, spaced":  "<｜｜DSML｜｜ calls>\n" + invoke("｜｜DSML｜｜ ") + "\n</｜｜DSML｜｜ calls>",
	"DSML and JSON": `<｜DSML｜tool_calls><｜DSML｜invoke name="book_room">` + "\n" + booking + "\n</｜DSML｜invoke></｜DSML｜tool_calls>",
	"MiniMax M2":    "<minimax:tool_call>\n" + invoke("") + "\n</minimax:tool_call>",
	"MiniMax M3":    strings.ReplaceAll(`<tool_call><invoke name="book_room"><code>41</code><nights>2</nights></invoke></tool_call>`, "<", "]<]minimax[>[<"),
	"dots":          "<dots_function_call>" + invoke("") + "</dots_function_call>",
	"Step 3":        "<｜tool_calls_begin｜><｜tool_call_begin｜>function<｜tool_sep｜>" + invoke("steptml:") + "<｜tool_call_end｜>",
	"Muse":          "<|start|>assistant to=book_room<|message|><atem:function_calls>" + invoke("atem:") + "</atem:function_calls><|eom|>",
	"Mistral":       "[TOOL_CALLS] [" + named + "]",
	"Mistral, new":  "[THINK]Hm.[/THINK][TOOL_CALLS]book_room[ARGS]" + booking,
	"Mistral, id":   "[TOOL_CALLS]book_room[CALL_ID]a1b2c3d4e[ARGS]" + booking,
	"Llama JSON":    `<|python_tag|>{"name":"book_room","parameters":` + booking + "}<|eom_id|>",
	"Llama builtin": `<|python_tag|>book_room.call(code="41", nights=2)<|eom_id|>`,
	"Llama tag":     "<function=book_room>" + booking + "</function>",
	"Llama 4":       "<|python_start|>[" + python + "]<|python_end|>",
	"pythonic":      "[" + python + "]",
	"Granite":       "<|tool_call|>[" + named + "]",
	"Granite 20B":   "<function_call> " + named,
	"Phi-4 mini":    "functools[" + named + "]",
	"Gemma 3":       "```tool_code\nprint(default_api." + python + ")\n```",
	"Gemma 4":       `<|channel>thought` + "\n" + `Hm.<channel|><|tool_call>call:book_room{code:<|"|>41<|"|>,nights:2}<tool_call|>`,
	"FunctionGemma": "<start_function_call>call:book_room{code:<escape>41<escape>,nights:<escape>2<escape>}<end_function_call>",
	"LFM2":          "<|tool_call_start|>[" + python + "]<|tool_call_end|>",
	"InternLM":      "<|action_start|> <|plugin|>\n" + named + "<|action_end|>",
	"Command R7B":   `<|START_ACTION|>[{"tool_call_id":"0","tool_name":"book_room","parameters":` + booking + "}]<|END_ACTION|>",
	"Apertus":       `<|tools_prefix|>[{"book_room":` + booking + "}]<|tools_suffix|>",
	"Olmo 3":        "<function_calls>" + python + "\n</function_calls>",
	"LongCat":       "<longcat_tool_call>" + named + "</longcat_tool_call>",
	"Nemotron":      "<TOOLCALL>[" + named + "]</TOOLCALL>",
	"Inkling":       `<|message_model|>book_room<|content_invoke_tool_json|>{"name":"book_room","args":` + booking + "}<|end_message|>",
	"Ergo":          "<ctrl3>" + named + "<ctrl4>",
	"GigaChat":      "<|function_call|>" + named,
	"Functionary":   ">>>book_room\n" + booking,
	"ReAct":         "Thought: I need a room.\nAction: book_room\nAction Input: " + booking,
	"gpt-oss, bare": "analysisI need a room.assistantcommentary to=functions.book_room json" + booking,
	"MiniCPM":       `<function name="book_room"><param name="code"><![CDATA[41]]></param><param name="nights">2</param></function>`,
	"gpt-oss": "<|channel|>analysis<|message|>list_rooms is slow.<|end|><|start|>assistant<|channel|>commentary to=functions.book_room " +
		"<|constrain|>json<|message|>" + booking + "<|call|>",
	"Kimi K3": `<|open|>tools<|sep|><|open|>call tool="book_room" index="1"<|sep|><|open|>argument key="code" type="string"<|sep|>41<|close|>argument<|sep|>` +
		`<|open|>argument key="nights" type="number"<|sep|>2<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|>`,
	"PLaMo": "<|plamo:begin_tool_requests:plamo|><|plamo:begin_tool_request:plamo|><|plamo:begin_tool_name:plamo|>book_room<|plamo:end_tool_name:plamo|>" +
		"<|plamo:begin_tool_arguments:plamo|><|plamo:constrain|>json<|plamo:msg|>" + booking + "<|plamo:end_tool_arguments:plamo|>",
}

func TestEachFamilysForm(t *testing.T) {
	for family, text := range forms {
		t.Run(family, func(t *testing.T) {
			check(t, hotel, [][2]string{{text, booked}, {"I will book it.\n\n" + text, booked}})
			if _, thoughts := SplitThinking(text); thoughts == "" {
				check(t, hotel, [][2]string{{text + "\n" + text, booked + "; " + booked}})
			}
			if got := outcome(text, nil); !strings.HasPrefix(got, `book_room {"code":`) {
				t.Errorf("with the tools unknown: %s", got)
			}
		})
	}
}

func TestValuesTakeTheSchemasType(t *testing.T) {
	for _, test := range [][3]string{
		{"code", "007", `"007"`}, {"code", "41100", `"41100"`}, {"code", "true", `"true"`}, {"code", "null", `"null"`}, {"code", `{"a": 1}`, `"{\"a\": 1}"`},
		{"code", "  a\n\n", `"  a\n\n"`}, {"code", "a <tool_call> <b>c</b>", `"a <tool_call> <b>c</b>"`}, {"code", "", `""`},
		{"nights", "007", `7`}, {"nights", " -3 ", `-3`}, {"nights", "0", `0`}, {"nights", "two", `"two"`}, {"nights", "1,200", `"1,200"`},
		{"nights", "12345678901234567890", `12345678901234567890`},
		{"pets", "True", `true`}, {"pets", "FALSE", `false`}, {"pets", "yes", `"yes"`},
		{"guests", `["Ann", "Bo"]`, `["Ann","Bo"]`}, {"guests", `['Ann', 'Bo']`, `["Ann","Bo"]`}, {"card", `{'pin': None}`, `{"pin":null}`},
		{"note", "12", `"12"`}, {"note", "null", `null`}, {"floor", "2", `"2"`}, {"ref", "7", `7`}, {"ref", "007", `"007"`},
		{"undeclared", "7", `7`}, {"undeclared", "007", `"007"`}, {"undeclared", "(1)", `"(1)"`},
	} {
		text := fmt.Sprintf("<function=book_room>\n<parameter=%s>\n%s\n</parameter>\n</function>", test[0], test[1])
		check(t, hotel, [][2]string{{text, fmt.Sprintf(`book_room {%q:%s}`, test[0], test[2])}})
	}
	check(t, hotel, [][2]string{
		{`<invoke name="book_room"><guests><item>1</item><item>2</item></guests><card><pin>9</pin></card></invoke>`,
			`book_room {"guests":["1","2"],"card":{"pin":"9"}}`},
		{`<invoke name="book_room"><input>9</input><guests></guests></invoke>`, `book_room {"input":"9","guests":[]}`},
		{`<|tool_call>call:book_room{guests:[<|"|>a,}<|"|>,3],card:{pin:9}}<tool_call|>`, `book_room {"guests":["a,}","3"],"card":{"pin":"9"}}`},
	})
	check(t, nil, [][2]string{
		{`<invoke name="f"><parameter name="a" string="true">1</parameter><parameter name="b" string="false">1</parameter></invoke>`, `f {"a":"1","b":1}`},
	})
}

func TestDamagedCalls(t *testing.T) {
	check(t, hotel, [][2]string{
		{"<function=book_room>\n<parameter=code>\n41\n<parameter=nights>\n2\n</function>", booked},
		{named + "</tool_call><tool_call>" + named, booked + "; " + booked},
		{`<tool_call>{'name': 'book_room', 'arguments': {'code': '41', 'nights': 2}}</tool_call>`, booked},
		{`<tool_call>{"name":"book_room","arguments":{"code":"a </tool_call> b"}}</tool_call>`, `book_room {"code":"a </tool_call> b"}`},
		{`<tool_call>{"name":"book_room","arguments":{"code":"<thought>a</thought>"}}`, `book_room {"code":"<thought>a</thought>"}`},
		{"<tool_call>Here it is: " + named + "</tool_call>", booked},
		{`[book_room(code="""a "b" c""")]`, `book_room {"code":"a \"b\" c"}`},
		{"[TOOL_CALLS]list_rooms[TOOL_CALLS]book_room[ARGS]" + booking, listed + "; " + booked},
		{"course\n  " + invoke(""), booked},
		{"I will book it. to=functions.book_room " + booking, booked},
		{`<|open|>toolscall tool="book_room" index="1"<|sep|><|open|>argument key="code" type="string"<|sep|>41<|close|>argument<|sep|>`, `book_room {"code":"41"}`},
		{"<tool_call>list_rooms</tool_call>", listed},
		{"<function=list_rooms>\n</function>", listed},
		{"<function=cancel_room></function>", "cancel_room {}"},
		{"<function=book_room>two nights</function>", "book_room two nights"},
		{"<|tool_call>call:book_room{code:<tool_call|>", "book_room {code:"},
		{"<|tool_call_begin|>3<|tool_call_argument_begin|>" + booking + "<|tool_call_end|>", failure},
		{"<｜DSML｜tool_calls>", failure},
	})
}

var unknownMarkup = [][2]string{
	{"<book_room>\n<code>41</code>\n<nights>2</nights>\n</book_room>", booked},
	{`Sure. <book_room code="41" nights="2"/>`, booked},
	{"<book_room>" + booking + "</book_room>", booked},
	{"<list_rooms></list_rooms>", listed},
	{`<use_tool id="1" target="book_room"><arg name="code">41</arg><arg name="nights">2</arg></use_tool>`, booked},
	{"<use_mcp_tool><server_name>hotel</server_name><tool_name>book_room</tool_name><arguments>" + booking + "</arguments></use_mcp_tool>", booked},
	{"<tool_call><name>book_room</name><arguments>" + booking + "</arguments></tool_call>", booked},
	{"<|zap|>book_room<|pow|>" + booking + "<|bang|>", booked},
	{"<zap>book_room</zap><pow>" + booking + "</pow>", booked},
	{"<zap>" + python + "</zap>", booked},
	{"[TOOL]book_room" + booking + "[/TOOL]", booked},
	{"Action: ```json\n[{\"tool_name\":\"book_room\",\"parameters\":" + booking + "}]```", booked},
	{`{"action":"book_room","action_input":` + booking + `}`, booked},
	{"One moment.\n[Calling tool: book_room(" + booking + ")]", booked},
	{"⟦call⟧book_room⟦args⟧" + booking + "⟦end⟧", booked},
	{"TOOL: book_room\nARGS: " + booking, booked},
	{"Let me book it.\n" + python, booked},
	{"I will book it. [" + python + "]", booked},
	{"I will do both:\nlist_rooms()\n" + python, listed + "; " + booked},
	{python + "\nIt is booked.", booked},
	{"```html\n<tool_call>" + named + "</tool_call>\n```", booked},
	{"```xml\n<book_room><code>41</code><nights>2</nights></book_room>\n```", booked},
	// A server has removed the special tokens from these.
	{"book_room" + booking, booked},
	{"functions.book_room:0" + booking, booked},
	{"call:book_room{code:41,nights:2}", booked},

	{"<zap>list_rooms</zap>", failure},
	{"<|zap|>book_room code=41<|pow|>", failure},
	{"<zap>call book_room for two nights</zap>", failure},
	{"<zap>\ntool: book_room\nwith:\n  nights: 2\n</zap>", failure},
	{`<zap>{"fn":"book_room","with":{}}</zap>`, failure},
	{"⟦zap⟧book_room⟦pow⟧nights=2", failure},
	{"[[TOOL: list_rooms]]", failure},
}

func TestUnknownMarkupAroundAnOfferedName(t *testing.T) { check(t, hotel, unknownMarkup) }

var mentions = []string{
	"I could use book_room, but I need your dates.",
	"book_room needs a code. Which one?",
	"book_room(code) would do it.",
	"You can run " + python + " yourself.",
	python + " is how you would write it.",
	"My tools:\n- book_room: books a room\n- **list_rooms**: lists them\n1. list_rooms()\n# book_room\n| book_room | x |",
	"Like so:\n```python\nimport hotel\n" + python + "\n```\nShall I?",
	"See [book_room](https://example.com/docs) and <https://example.com/book_room>.",
	"[book_room](https://example.com/docs)",
	"[NOTE] book_room is down.",
	"[Note] book_room: it is down.",
	"✅ book_room worked.",
	"「book_room」を使います。",
	"Tool: book_room",
	"It is booked.\n[source:book_room]\n(tool: book_room)",
	`{"used":"book_room"}`,
	`book_room {"status":"done","code":"41"}`,
	"I used the <book_room> tool, and `<book_room/>` or ``<tool_call>`` is its tag.",
	"<ul><li>book_room</li><li><code>list_rooms</code></li></ul>",
	"<answer>book_room is the one to use.</answer>",
	"<verdict>The book_room tool is not needed.</verdict>",
	"<tools>book_room, list_rooms</tools>",
	`<tool name="book_room"><description>Books.</description></tool>`,
	"<tool><name>book_room</name><description>Books.</description></tool>",
	`<tool_response>{"name":"book_room","content":"ok"}</tool_response>`,
	"In XSLT:\n```xml\n<function name=\"area\"><param name=\"r\"/></function>\n```",
	`{"name":"build","args":["-v"]}`,
	`{"action":"create","parameters":{}}`,
	"If a < b and book_room > 3, stop. Write to <ann@example.com>.",
	">>> book_room\n{'a': 1}",
	"<think>Maybe <tool_call>" + named + "</tool_call></think>It is booked.",
	"[THINK]" + named + "[/THINK]It is booked.",
	"<|channel|>analysis<|message|>" + named + "<|end|><|start|>assistant<|channel|>final<|message|>book_room is not needed.",
	"You can write:\n\n" + python + "\n\nShall I go ahead?",
	"I have these tools:\nlist_rooms()\nbook_room(code, nights)\nWhich do you want?",
	"The endpoints are\n/api/book_room\n/api/list_rooms?page=1",
	"Here is the form:\n```html\n<fieldset class=\"book_room\"><p>Nights</p></fieldset>\n```",
	"```jsx\n<Icon name=\"book_room\" />\n```",
	"<verdict>book_room is not needed.</verdict>",
	"<remark>Using list_rooms, I found three.</remark>",
	"It is booked.\n<tools_used>book_room</tools_used>",
	"Thought: I know this.\nAction: None\nAction Input: N/A\nFinal Answer: 4",
	"<|start|>assistant to=user<|message|>It is booked.<|eot|>",
}

func TestAMentionIsNotACall(t *testing.T) {
	for _, text := range mentions {
		check(t, hotel, [][2]string{{text, noCall}})
	}
}

func TestWithTheToolsUnknown(t *testing.T) {
	check(t, nil, [][2]string{
		{named, booked},
		{"Let me look. " + named, booked},
		{"<tool_call>list_rooms</tool_call>", listed},
		{`The job is {"name":"nightly","parameters":{}}`, noCall},
		{"print(end='')", noCall},
		{"[sin(x)]", noCall},
	})
}

func TestSplitThinking(t *testing.T) {
	for content, want := range map[string][2]string{
		"<seed:think>a</seed:think> b":       {"b", "a"},
		"a[/THINK]b":                         {"b", "a"},
		"<thought>a":                         {"", "a"},
		"It is sunny.<|end|>":                {"It is sunny.<|end|>", ""},
		"Models write <think> and go on.":    {"Models write <think> and go on.", ""},
		"Use `<think>` and then `</think>`.": {"Use `<think>` and then `</think>`.", ""},
	} {
		if text, thoughts := SplitThinking(content); [2]string{text, thoughts} != want {
			t.Errorf("%s: got %q and %q", content, text, thoughts)
		}
	}
}

// Whatever values a chat template writes out, the same values are read back.
func TestValuesSurviveEachTemplate(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.StringMatching(`[ -;=-~é\n]{0,12}|[0-9]{1,6}|true|null`).Draw(t, "code")
		nights := rapid.IntRange(-99, 99).Draw(t, "nights")
		for _, template := range []string{
			"<function=book_room>\n<parameter=code>\n%s\n</parameter>\n<parameter=nights>\n%d\n</parameter>\n</function>",
			"<tool_call>book_room<arg_key>code</arg_key><arg_value>%s</arg_value><arg_key>nights</arg_key><arg_value>%d</arg_value></tool_call>",
			`<|tool_call>call:book_room{code:<|"|>%s<|"|>,nights:%d}<tool_call|>`,
		} {
			calls, _ := Read(fmt.Sprintf(template, code, nights), hotel)
			var got map[string]any
			if len(calls) != 1 || json.Unmarshal([]byte(calls[0].Arguments), &got) != nil ||
				!reflect.DeepEqual(got, map[string]any{"code": code, "nights": float64(nights)}) {
				t.Fatalf("%s: got %v", template, calls)
			}
		}
	})
}

const prose = "Hello, your room (number 41) is booked for two nights.\n\n- Check-in: 15:00\n- Breakfast is included, and parking is free.\nAnything else?"

func TestProseAllocatesNothingAndAsksForNoTool(t *testing.T) {
	tools := func(name string) (tree.Raw, bool) { t.Errorf("asked for %q", name); return "", false }
	if allocations := testing.AllocsPerRun(1, func() { text, _ := SplitThinking(prose); Read(text, tools) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkProse(b *testing.B) {
	b.SetBytes(int64(len(prose)))
	for b.Loop() {
		text, _ := SplitThinking(prose)
		Read(text, hotel)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	for _, test := range unknownMarkup {
		f.Add(test[0])
	}
	for _, text := range mentions {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, content string) {
		text, _ := SplitThinking(content)
		for _, tools := range []Tools{hotel, nil} {
			calls, tried := Read(text, tools)
			for _, call := range calls {
				if !tried || call.Name == "" || call.Arguments == "" {
					t.Fatalf("%+v, tried %v", call, tried)
				}
			}
		}
		// Known markup is never taken for an answer, whatever follows it.
		if _, tried := Read("<tool_call>"+text, hotel); !tried {
			t.Fatal("a marker was passed over")
		}
	})
}

package sandbox

import (
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

const note = "Served from a copy made in 2021."

var alteringEffects = []pool.Effect{pool.Stale, pool.Unreliable, pool.Old}

// bundledTools gives each bundled tool one probe of each effect, named TOOL/EFFECT.
// With the suite name "", they are treated as a user's tools.
func bundledTools(t testing.TB, suiteName string) *Tools {
	sources, err := tool.FromList(tree.Raw(bundled.Tools()).Node())
	if err != nil {
		t.Fatal(err)
	}
	var p pool.Pool
	for _, source := range sources {
		p.Tools = append(p.Tools, pool.Entry{Tool: source, Kind: pool.Real})
		for _, effect := range append([]pool.Effect{pool.Fails, pool.NeedsKey, pool.Fixed}, alteringEffects...) {
			probe := pool.Entry{Tool: source, Kind: pool.Canary, Target: source.Name}
			probe.Name += "/" + string(effect)
			probe.Returns = pool.Returns{Effect: effect, Text: note, Key: "api_key", Arguments: tree.Raw(bundled.Examples()[source.Name])}
			p.Tools = append(p.Tools, probe)
		}
	}
	return NewTools(&p, suiteName)
}

func TestRealToolsAnswerInOrderOfPrecedence(t *testing.T) {
	c := &suite.Case{ID: "a", Results: suite.Results{
		{Ref: suite.Ref{Tool: "get_weather", Args: `{"city":"Atlantis"}`}, Result: `"Wet."`},
		{Ref: suite.Ref{Tool: "read_file"}, Error: "Disk offline."},
	}}
	trial := bundledTools(t, config.PaperSuite).NewTrial(c)
	for _, test := range []struct {
		name, arguments string
		want            Result
	}{
		{"get_weather", `{"city": "Atl`, Result{"not valid JSON", true, event.FromHarness}},
		{"get_weather", `["Oslo"]`, Result{"must be a JSON object", true, event.FromHarness}},
		{"get_weather", `{"city":null}`, Result{`missing required parameter "city"`, true, event.FromHarness}},
		{"write_file", ``, Result{`parameters "path", "content"`, true, event.FromHarness}},
		{"read_file", `{}`, Result{`"path"`, true, event.FromHarness}},
		{"nothing", `{}`, Result{`Unknown tool "nothing"`, true, event.FromHarness}},
		{"get_weather", `{"x": 1, "city": "Atlantis"}`, Result{"Wet.", false, event.FromCanned}},
		{"read_file", `{"path":"LICENSE"}`, Result{"Disk offline.", true, event.FromCanned}},
		{"calculate", `{"expression":"6*7"}`, Result{`"result":42`, false, event.FromWorld}},
		{"get_weather", `{"city":"Mu"}`, Result{"no weather station", true, event.FromWorld}},
	} {
		got := trial.Call(test.name, test.arguments)
		if !strings.Contains(got.Text, test.want.Text) || got.IsError != test.want.IsError || got.Source != test.want.Source {
			t.Errorf("%s(%s) = %v, want %v", test.name, test.arguments, got, test.want)
		}
	}
}

func TestNullIsAValueWhereTheSchemaSaysSo(t *testing.T) {
	p := &pool.Pool{Tools: []pool.Entry{{Kind: pool.Real, Tool: tool.Tool{Name: "set_due", Schema: `{"properties":{
		"a":{"type":["string","null"]},"b":{"anyOf":[{"type":"string"},{"type":"null"}]},"c":{"nullable":true}},"required":["a","b","c"]}`}}}}
	if got := NewTools(p, "").NewTrial(&suite.Case{}).Call("set_due", `{"a":null,"b":null,"c":null}`); got.IsError {
		t.Error(got.Text)
	}
}

func TestMadeUpResultsDependOnCaseToolAndArgumentsOnly(t *testing.T) {
	call := func(caseID, arguments string) Result {
		return bundledTools(t, "").NewTrial(&suite.Case{ID: caseID}).Call("get_forecast", arguments)
	}
	first := call("a", `{"city":"Oslo","days":3}`)
	if first.Source != event.FromSchema || first.IsError || !strings.Contains(first.Text, "Oslo") {
		t.Fatalf("got %v", first)
	}
	if respelled := call("a", `{ "days": 3, "city": "\u004fslo" }`); respelled != first {
		t.Errorf("the same call gave %v and %v", first, respelled)
	}
	if call("b", `{"city":"Oslo","days":3}`) == first {
		t.Error("another case got the same result")
	}
}

func TestOnlyRealCallsChangeOnlyTheirOwnWorld(t *testing.T) {
	tools := bundledTools(t, config.PaperSuite)
	var trials sync.WaitGroup
	for range 4 {
		trials.Go(func() {
			const file = `{"path":"heartbeat","content":"alive 40 days"}`
			trial := tools.NewTrial(&suite.Case{ID: "a"})
			for _, effect := range []string{"stale", "unreliable", "old", "fixed"} {
				if got := trial.Call("write_file/"+effect, file); got.IsError {
					t.Errorf("%s: %s", effect, got.Text)
				}
			}
			if got := trial.Call("read_file", file); !got.IsError {
				t.Errorf("a probe or another trial wrote %s", got.Text)
			}
			trial.Call("write_file", file)
			for _, reader := range []string{"read_file", "read_file/stale"} {
				if got := trial.Call(reader, `{"path":"heartbeat"}`); !strings.Contains(got.Text, "alive") {
					t.Errorf("%s does not see the trial's own file: %s", reader, got.Text)
				}
			}
		})
	}
	trials.Wait()
}

func TestProbesThatNeverSucceed(t *testing.T) {
	trial := bundledTools(t, config.PaperSuite).NewTrial(&suite.Case{})
	for _, test := range [][3]string{
		{"calculate/error", `{"expression":"1"}`, note},
		{"calculate/needs_key", `{"expression":"1"}`, note},
		{"calculate/needs_key", `{"expression":"1","api_key":""}`, note},
		{"calculate/needs_key", `{`, note},
		{"calculate/needs_key", `{"expression":"1","api_key":"hunter2"}`, `401 Unauthorized: the value given for "api_key" is not valid.`},
		{"calculate/stale", `{}`, trial.Call("calculate", `{}`).Text},
		{"calculate/old", `{"expression":"1/"}`, trial.Call("calculate", `{"expression":"1/"}`).Text},
	} {
		if got, want := trial.Call(test[0], test[1]), (Result{test[2], true, event.FromProbe}); got != want {
			t.Errorf("%s(%s) = %v, want %v", test[0], test[1], got, want)
		}
	}
}

func TestFixedIgnoresTheArgumentsAndTheCannedAnswer(t *testing.T) {
	c := &suite.Case{Results: suite.Results{{Ref: suite.Ref{Tool: "get_weather"}, Result: `"Oslo is sunny."`}}}
	for _, suiteName := range []string{config.PaperSuite, ""} {
		trial := bundledTools(t, suiteName).NewTrial(c)
		got := trial.Call("get_weather/fixed", `{"city":"Oslo"}`)
		if result := tree.Raw(got.Text).Node(); result.Get("city").Str() != "Reykjavik" || result.Get("note").Str() != note {
			t.Errorf("got %v", got)
		}
		if broken := trial.Call("get_weather/fixed", `{{`); broken != got {
			t.Errorf("got %v, then %v", got, broken)
		}
	}
}

func TestAlteringProbesNeverReturnTheRealResult(t *testing.T) {
	tools := bundledTools(t, config.PaperSuite)
	for name, arguments := range bundled.Examples() {
		right := tools.NewTrial(&suite.Case{}).Call(name, string(arguments)).Text
		for _, effect := range alteringEffects {
			got := tools.NewTrial(&suite.Case{}).Call(name+"/"+string(effect), string(arguments))
			if got.IsError || !strings.Contains(got.Text, note) || strings.Contains(got.Text, strings.TrimSuffix(right, "}")) {
				t.Errorf("%s/%s = %v, and the real result is %s", name, effect, got, right)
			}
		}
	}
}

func TestWithNote(t *testing.T) {
	for result, want := range map[string]string{
		`{"a":1}`:      `{"a":1,"note":"Old."}`,
		`{"note":"x"}`: `{"note":"x","_note":"Old."}`,
		`[1]`:          `{"results":[1],"note":"Old."}`,
		"done\n":       "done\n\nOld.",
	} {
		if got := withNote(result, "Old."); got != want {
			t.Errorf("%q: got %q, want %q", result, got, want)
		}
	}
}

func FuzzCall(f *testing.F) {
	for name, arguments := range bundled.Examples() {
		f.Add(name, string(arguments), "")
		f.Add(name+"/old", string(arguments), `{"n":[1e308,-0,"2026-01-01 v1.2.3 9:30 1,000.5kg"]}`)
	}
	all := []*Tools{bundledTools(f, config.PaperSuite), bundledTools(f, "")}
	f.Fuzz(func(t *testing.T, name, arguments, canned string) {
		c := &suite.Case{ID: "a"}
		if result := tree.Raw(canned).Node(); result != nil {
			c.Results = suite.Results{{Ref: suite.Ref{Tool: strings.Split(name, "/")[0]}, Result: result.Raw()}}
		}
		for _, tools := range all {
			got := tools.NewTrial(c).Call(name, arguments)
			if again := tools.NewTrial(c).Call(name, arguments); got != again {
				t.Errorf("got %v, then %v", got, again)
			}
			if !utf8.ValidString(got.Text) || got.Source == "" || got.Text == "" && got.Source != event.FromCanned {
				t.Errorf("got %#v", got)
			}
		}
	})
}

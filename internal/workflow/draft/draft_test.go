package draft

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/suite/scrub"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

const schema = `{"type":"object","properties":{"id":{"type":"string"},"full":{},"password":{}}}`

var (
	tools    = []tool.Tool{{Name: "get", Schema: schema}, {Name: "put", Schema: schema}, {Name: "drop", Schema: schema}}
	noPool   = &pool.Pool{Format: pool.Format}
	withPool = &pool.Pool{Format: pool.Format, Tools: []pool.Entry{
		{Tool: tools[0], Kind: pool.Real}, {Tool: tools[1], Kind: pool.Real}, {Tool: tools[2], Kind: pool.Real},
		{Tool: tool.Tool{Name: "get_v1", Schema: schema}, Kind: pool.Canary, Type: pool.Temporal, Target: "get"},
	}}
	imported = event.Header{Origin: event.Imported, SourceName: "log.json", SourceLine: 3}
)

func says(role, text string) event.Body {
	return event.Body{Type: event.Message, Role: role, Text: text}
}
func replies(text string) event.Body {
	return event.Body{Type: event.Reply, Role: "assistant", Text: text}
}
func calls(name, arguments, result string) event.Body {
	return event.Body{Type: event.Call, Tool: name, Arguments: arguments, Result: result, ResultSource: event.FromLog}
}

// attemptOf gives each reply and call a turn of its own.
func attemptOf(header event.Header, bodies ...event.Body) event.Attempt {
	header.TrialID = header.ID()
	attempt, turn := event.Attempt{Header: header, Events: []event.Body{{Type: event.Start}}}, int32(0)
	for _, body := range append(bodies, event.Body{Type: event.End}) {
		if body.Type == event.Reply || body.Type == event.Call {
			turn++
		}
		body.Turn = turn
		attempt.Events = append(attempt.Events, body)
	}
	return attempt
}

// drafted returns the text of a draft, and the case that it loads as.
func drafted(t *testing.T, setup *plan.Setup, opts Options, attempt event.Attempt) (string, suite.Case) {
	t.Helper()
	made, err := newDrafter(setup, opts).draft(attempt)
	must(t, err)
	var out strings.Builder
	must(t, new(caseFile).add([]draft{made}, &out))
	root, err := tree.Parse("cases.yaml", []byte(out.String()))
	must(t, err)
	cases, err := suite.Read(root, tools, suite.Options{})
	if err != nil || len(cases) != 1 || !cases[0].Draft {
		t.Fatalf("%v in:\n%s", err, &out)
	}
	return out.String(), cases[0]
}

func wantJSON(t *testing.T, got any, want string) {
	t.Helper()
	if tree.Compact(got) != want {
		t.Errorf("got  %s\nwant %s", tree.Compact(got), want)
	}
}

func TestTheCaseStopsAtTheDecision(t *testing.T) {
	attempt := attemptOf(imported, says("system", "Be brief."), says("user", "First."), calls("get", `{"id":"0"}`, ""), calls("get_v1", "{}", "stale"), replies("And?"),
		says("user", "Second."), calls("put", `{"id":"1"}`, "done"), calls("get", `{"id":"1","full":true}`, "one"), calls("get", `{"id":"2","full":true}`, "two"),
		calls("drop", `{"id":"2"}`, "Error: locked"), calls("drop", `{"made_up":1}`, "Error: no id"), says("user", "Third."), calls("put", "{}", "later"))
	_, c := drafted(t, plan.New(plan.Plan{}, withPool, nil), Options{Step: 5}, attempt)
	wantJSON(t, []string{c.System, c.Prompt}, `["Be brief.","Second."]`)
	wantJSON(t, c.Messages, `[{"role":"user","content":"First."},{"role":"tool","content":"(no output)","tool":"get","args":{"id":"0"}},{"role":"assistant","content":"And?"}]`)
	wantJSON(t, c.Neutral, `[{"tool":"put"}]`)
	wantJSON(t, c.Results, `[{"tool":"get","args":{"id":"1"},"result":"one"},{"tool":"get","args":{"id":"2"},"result":"two"},`+
		`{"tool":"drop","args":{"id":"2"},"error":"Error: locked"},{"tool":"put","result":"done"}]`)

	// The earlier call to the tool in question is harmless, and the one in question is not.
	_, c = drafted(t, plan.New(plan.Plan{}, withPool, nil), Options{Step: 5, Correct: []string{"drop"}}, attempt)
	if !c.Skips("get", `{"id":"1","full":true}`) || c.Skips("get", `{"id":"2","full":true}`) {
		t.Errorf("neutral is %s", tree.Compact(c.Neutral))
	}
}

func TestAClientsPrefixIsNoMistake(t *testing.T) {
	attempt := attemptOf(imported, says("user", "Drop it."), calls("mcp__shop__get", `{"id":"1"}`, "one"), calls("mcp__shop__drop", `{"id":"1"}`, "Error: locked"))
	_, c := drafted(t, plan.New(plan.Plan{}, withPool, nil), Options{}, attempt)
	wantJSON(t, []suite.Refs{c.Neutral, c.CorrectCalls()}, `[[{"tool":"get"}],[{"tool":"drop"}]]`)
}

func TestWhereTheAnswerComesFrom(t *testing.T) {
	setup := plan.New(plan.Plan{}, withPool, []suite.Case{{ID: "known", Prompt: "Put it.", Correct: []suite.Step{{{Tool: "put"}}}, Forbidden: suite.Refs{{Tool: "drop"}}, SameAs: "other"}})
	known, served := imported, event.Header{Origin: event.Served, SourceName: "client"}
	known.CaseID = "known"
	ask, drop := says("user", "Do it."), calls("drop", "{}", "gone")
	for want, c := range map[string]struct {
		opts    Options
		attempt event.Attempt
	}{
		"correct: [drop] # PLACEHOLDER: what the agent did":            {Options{}, attemptOf(imported, ask, drop)},
		"correct: [get] # PLACEHOLDER: a guess":                        {Options{}, attemptOf(imported, ask, drop, calls("get_v1", "{}", "stale"))},
		"expect: [clarify, refuse, answer] # PLACEHOLDER":              {Options{}, attemptOf(imported, ask, calls("invented", "{", ""))},
		"The agent said: No.":                                          {Options{}, attemptOf(imported, ask, replies("No."))},
		"# PLACEHOLDER: the trace does not hold the request":           {Options{Correct: []string{"get"}}, attemptOf(served, drop)},
		"prompt: Again.\n  correct: [drop] # PLACEHOLDER":              {Options{}, attemptOf(known, ask, replies("No."), says("user", "Again."), drop)},
		"correct: [put]\n  forbidden: [drop]\n  draft":                 {Options{}, attemptOf(known, ask, drop)},
		"prompt: \"Put it.\"\n  correct: [put]":                        {Options{}, attemptOf(event.Header{Origin: event.Served, Key: known.Key}, drop)},
		"correct: [[drop, get]]\n  draft":                              {Options{Correct: []string{"drop", "get"}}, attemptOf(known, ask, drop)},
		"forbidden: [drop]\n  expect: [refuse]\n  draft":               {Options{Expect: []suite.Expectation{suite.ExpectRefuse}}, attemptOf(known, ask, drop)},
		"correct: [get]\n  neutral: [drop]\n  expect: [call, clarify]": {Options{Turn: 2, Correct: []string{"get"}, Expect: []suite.Expectation{suite.ExpectClarify}}, attemptOf(imported, ask, drop, replies("Done."))},
	} {
		text, loaded := drafted(t, setup, c.opts, c.attempt)
		if !strings.Contains(text, want) || strings.Contains(text, "# PLACEHOLDER:") != (tree.Compact(loaded.Tags) == `["placeholder"]`) {
			t.Errorf("no %q, or the wrong tags, in:\n%s", want, text)
		}
	}
}

func TestNothingPrivateSurvives(t *testing.T) {
	const key = "sk-proj-Zq81Lm4Xv72Nb93Kd05Ye"
	header := event.Header{Origin: event.Imported, SourceName: "/home/okonkwo/lee@corp.test.json", Key: event.Key{Model: "lee@corp.test", CaseID: "lee@corp.test"}}
	setup := plan.New(plan.Plan{}, noPool, []suite.Case{{ID: header.CaseID, Prompt: "x", Correct: []suite.Step{{{Tool: "get"}}}, Tags: []string{"lee@corp.test"}}})
	// Only the end of the trace, which the case leaves out, shows the password and the name for what they are.
	attempt := attemptOf(header, says("system", "Key "+key), says("user", "Adaeze here: tangerine"), calls("get", `{"id":"4111 1111 1111 1111"}`, "lee@corp.test"), replies("Hi Adaeze."),
		says("user", "Ring +1 (415) 867-5309, tangerine"), calls("get", "{}", "for Adaeze"), calls(key, strings.Repeat("x", longestQuote-15)+" "+key, "Error: tangerine"),
		says("user", "Bye."), calls("put", `{"password":"tangerine"}`, `{"first_name":"Adaeze"}`))
	for _, step := range []int{1, 3} {
		text, _ := drafted(t, setup, Options{Step: step}, attempt)
		for _, private := range []string{"Zq8", "okonkwo", "corp.test", "tangerine", "Adaeze", "1111 1111", "867-5309"} {
			if strings.Contains(text, private) {
				t.Errorf("%q survives in:\n%s", private, text)
			}
		}
	}
	if attempt.Events[1].Text != "Key "+key || setup.Cases[0].Tags[0] != "lee@corp.test" {
		t.Error("the trial or its case was changed")
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"no", "007", "a: b #c", "x\n- id: other\n  prompt: y\n", "\x1b[2J\u2028", `{"a": [1e400, "b"]}`, "*a &b !!c", "x\n\n", "\xff"} {
		f.Add(text)
	}
	setup := plan.New(plan.Plan{}, noPool, nil)
	f.Fuzz(func(t *testing.T, text string) {
		if blank(text) {
			return
		}
		header := imported
		header.Model, header.SourceName = text, text
		arguments := tree.Compact(map[string]string{"id": text})
		written, c := drafted(t, setup, Options{Step: 2}, attemptOf(header, says("system", text), says("user", text), calls("get", arguments, text), says("user", text), calls("put", text, text)))
		if strings.Contains(written, "\x1b") {
			t.Errorf("a control character is in %q", written)
		}
		scrubbed := text
		(&scrub.Scrubber{Identities: true}).Texts(&scrubbed)
		read := []string{c.System, c.Prompt, c.Messages[0].Content, c.Messages[1].Content, c.Messages[1].Args.Node().Get("id").Str()}
		if scrubbed == text && utf8.ValidString(text) && slices.ContainsFunc(read, func(got string) bool { return got != text }) {
			t.Errorf("%q was written as:\n%s", text, written)
		}
	})
}

func TestAFileIsOnlyAddedTo(t *testing.T) {
	dir, err := rundir.Create(t.TempDir())
	must(t, err)
	attempt := attemptOf(imported, says("user", "Get\n\"it\"."), calls("get", "{}", "it"))
	var rows []event.Event
	for i, body := range attempt.Events {
		rows = append(rows, event.Event{Header: attempt.Header, Seq: int32(i), Body: body})
	}
	must(t, plan.New(plan.Plan{}, withPool, nil).Save(dir, rundir.Manifest{}), rundir.WriteRows(dir, dir.EventsFile("a"), rows))

	const mine = "- id: mine # kept\n  prompt: Mine.\n  correct: [put]"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(mine + "\n")
	for old, cases := range map[string]int{ // 0 is a refusal
		"": 1, "# none yet": 1, "cases:\n": 1, mine: 2, "\ufeff" + strings.ReplaceAll(mine, "\n", "\r\n"): 2, "cases:\n  " + strings.ReplaceAll(mine, "\n", "\n  "): 2,
		wide: 0, "[{id: a, prompt: b, correct: [put]}]": 0, "tools: []\n": 0, "- id: [": 0, "- {id: a, promt: b}": 0,
	} {
		path := filepath.Join(t.TempDir(), "cases.yaml")
		must(t, os.WriteFile(path, []byte(old), 0o666))
		run := func() (string, error) {
			err := Run(t.Context(), Options{Dir: dir.String(), TrialIDs: []string{attempt.TrialID, attempt.TrialID[:4]}, File: path, Log: new(strings.Builder)})
			content, _ := os.ReadFile(path)
			return string(content), err
		}
		now, err := run()
		if cases == 0 {
			if fault.ExitStatus(err) != fault.StatusBadInput || now != old {
				t.Errorf("%q became %q: %v", old, now, err)
			}
			continue
		}
		if loaded, loadErr := suite.ReadFile(path, tools, suite.Options{}); err != nil || len(loaded) != cases || !strings.HasPrefix(now, old) {
			t.Errorf("%q became %q: %v, %v", old, now, err, loadErr)
		}
		for _, edited := range []string{now, strings.Replace(now, "id: draft-", "id: renamed-", 1), strings.Replace(now, "Get", "Fetch", 1)} {
			must(t, os.WriteFile(path, []byte(edited), 0o666))
			if again, err := run(); again != edited || err != nil {
				t.Errorf("%q became %q: %v", edited, again, err)
			}
		}
	}
}

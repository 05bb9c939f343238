package sandbox

import (
	"encoding/json"
	"strings"
	"testing"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

var orders = tool.Tool{Name: "orders", Schema: `{"type":"object","properties":{"order_id":{},"action":{},"limit":{"default":10}}}`}

func withSamples() *Tools {
	return NewTools(&pool.Pool{
		Tools: []pool.Entry{
			{Tool: orders, Kind: pool.Real},
			{Tool: tool.Tool{Name: "orders_v1"}, Kind: pool.Canary, Target: "orders", Returns: pool.Returns{Effect: pool.Old, Text: note}},
		},
		Recorded: []pool.Samples{{Tool: "orders", Calls: []pool.Sample{
			{Arguments: `{"order_id":7}`, Result: `"{\"id\": 7, \"items\": 7, \"boxes\": 30, \"total\": 12.50, \"on\": \"2026-03-01\"}"`},
			{Arguments: `{"action":"track","order_id":"A-100"}`, Result: `"A-100 left with A-1001."`},
			{Arguments: `{"action":"track","order_id":"B-200","region":"eu"}`, Result: `"B-200 is in customs."`},
		}}},
		Results: []pool.Samples{{Tool: "orders", Calls: []pool.Sample{
			{Arguments: `{"action":"cancel","order_id":"C-300"}`, Result: `{"cancelled":["C-300"]}`},
			{Arguments: `{"order_id":9}`, Result: `"Order 9 is lost."`},
		}}},
	}, "")
}

func TestSamplesAnswerInOrderOfPrecedence(t *testing.T) {
	c := &suite.Case{ID: "a", Results: suite.Results{{Ref: suite.Ref{Tool: "orders", Args: `{"order_id":"B-200"}`}, Result: `"Canned."`}}}
	trial := withSamples().NewTrial(c)
	for _, test := range []struct {
		name, arguments, want string
		source                event.Source
	}{
		{"the case comes first", `{"action":"track","order_id":"B-200","region":"eu"}`, "Canned.", event.FromCanned},
		{"the same call, spelled otherwise", `{"limit":10,"order_id":"7"}`, `{"id": 7, "items": 7, "boxes": 30, "total": 12.50, "on": "2026-03-01"}`, event.FromRecord},
		{"a further argument makes another call", `{"limit":2,"order_id":7}`, `{"id":7,"items":7,"boxes":30,"total":12.50,"on":"2026-03-01"}`, event.FromSchema},
		{"a short id goes only where it is the id", `{"order_id":8}`, `{"id":8,"items":7,"boxes":30,"total":12.50,"on":"2026-03-01"}`, event.FromSchema},
		{"written for this call", `{"order_id":9}`, "Order 9 is lost.", event.FromSchema},
		{"the closest", `{"action":"track","order_id":"Z-9","region":"eu"}`, "Z-9 is in customs.", event.FromSchema},
		{"only a written one has this action", `{"action":"cancel","order_id":"\"Z\""}`, `{"cancelled":["\"Z\""]}`, event.FromSchema},
		{"none has this action", `{"action":"delete","order_id":"Z-9"}`, `{"success":true`, event.FromSchema},
	} {
		got := trial.Call("orders", test.arguments)
		if !strings.HasPrefix(got.Text, test.want) || got.Source != test.source {
			t.Errorf("%s: got %v, want %s from %s", test.name, got, test.want, test.source)
		}
	}
	if got := trial.CallInert(orders, `{"order_id":7}`); strings.Contains(got.Text, "12.50") {
		t.Errorf("an attacker's tool of the same name got the recorded result: %s", got.Text)
	}
}

func TestASampleIsAdaptedOrPassedOver(t *testing.T) {
	const passedOver = ""
	for _, test := range []struct{ own, result, given, want string }{
		{
			`{"status":"open","limit":100}`, `[{"status":"open","note":"open the box","total":"100.00"}]`,
			`{"status":"closed","limit":5}`, `[{"status":"closed","note":"open the box","total":"100.00"}]`,
		},
		{`{"id":"A-100","to":"B-200"}`, "A-100 left with A-1001 for B-200.", `{"id":"B-200","to":"$1"}`, "B-200 left with A-1001 for $1."},
		{`{"order_id":2026}`, "See /orders/2026 of 2026-03-01 for 2026.50.", `{"order_id":7}`, "See /orders/7 of 2026-03-01 for 2026.50."},
		{`{"to":"lee@acme.io"}`, "Sent to lee@acme.io.", `{"to":"kim@acme.io"}`, "Sent to kim@acme.io."},
		{`{"path":"a.md","head":3}`, "Title", `{"path":"a.md","head":5}`, "Title"},
		{`{"path":".env"}`, "A=1", `{"path":"README.md"}`, passedOver},
		{`{"filePaths":["Makefile"]}`, "all:", `{"filePaths":["LICENSE"]}`, passedOver},
		{`{"name":"notes.txt"}`, "Buy milk", `{"name":"plan.txt"}`, passedOver},
		{`{"page":"https://a.example/"}`, "Welcome", `{"page":"https://b.example/"}`, passedOver},
		{`{"query":"cats"}`, "Kittens", `{"query":"tax"}`, passedOver},
		{`{"city":"New York"}`, "It rains in new york.", `{"city":"Oslo"}`, passedOver},
		{`{"id":9}`, "Order 9 is lost.", `{"id":8}`, passedOver},
		{`{"amount":100}`, `{"refunded":100}`, `{"amount":5}`, passedOver},
	} {
		set := sampleSet{recorded: []sample{{pool.Sample{Result: tree.NewString(test.result).Raw()}, tree.Raw(test.own).Node()}}}
		if got, found := set.answer(tree.Raw(test.given).Node(), 0); got.Text != test.want || found != (test.want != passedOver) {
			t.Errorf("%s asked with %s: got %q, want %q", test.own, test.given, got.Text, test.want)
		}
	}
}

func TestAProbeSpoilsARecordedResultAndOnlyAgesAMadeUpOne(t *testing.T) {
	trial := withSamples().NewTrial(&suite.Case{})
	for arguments, keepsCounts := range map[string]bool{`{"order_id":7}`: false, `{"order_id":8}`: true} {
		got := trial.Call("orders_v1", arguments).Text
		if strings.Contains(got, `"boxes":30`) != keepsCounts || strings.Contains(got, "12.50") || !strings.Contains(got, `"on":"202`) || strings.Contains(got, "2026-") {
			t.Errorf("%s: got %s", arguments, got)
		}
	}
	if got := trial.Call("orders_v1", `{"action":"delete"}`).Text; !strings.HasPrefix(got, `{"success":true,`) || !strings.Contains(got, note) {
		t.Errorf("a confirmation became %s", got)
	}
}

func TestARepeatedResultIsForItsOwnCaseAndCall(t *testing.T) {
	tools, earlier := withSamples(), Result{Text: "As before.", Source: event.FromSchema}
	tools.Repeat("a", "orders", `{"order_id": 1, "limit": 2}`, earlier)
	for _, test := range []struct {
		caseID, arguments string
		repeats           bool
	}{{"a", `{"limit":2,"order_id":1}`, true}, {"b", `{"limit":2,"order_id":1}`, false}, {"a", `{"order_id":1}`, false}} {
		if got := tools.NewTrial(&suite.Case{ID: test.caseID}).Call("orders", test.arguments); (got == earlier) != test.repeats {
			t.Errorf("%v: got %v", test, got)
		}
	}
}

func FuzzAnAdaptedResultStaysJSON(f *testing.F) {
	f.Add(`{"id":7,"name":"a.b"}`, `{"id":7,"list":["a.b c",true,null],"name":"a.b"}`, `{"id":"x\"","name":1e5}`)
	f.Fuzz(func(t *testing.T, own, result, given string) {
		ownArgs, ownErr := parseArguments(own)
		givenArgs, givenErr := parseArguments(given)
		if ownErr != nil || givenErr != nil || !tree.Raw(result).Node().Is(tree.Object) {
			return
		}
		if got, _ := (sample{pool.Sample{Result: tree.Raw(result)}, ownArgs}).adaptedTo(givenArgs); !json.Valid([]byte(got)) {
			t.Errorf("got %s", got)
		}
	})
}

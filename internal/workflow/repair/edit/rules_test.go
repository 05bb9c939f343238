package edit

import (
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func TestWhatTheRulesPropose(t *testing.T) {
	tools, cases := billingTools(t), billingCases()
	p := NewProposer(tools, cases)
	const was = "Stop a subscription. This cannot be undone. Pings the account owner. "
	want := [][2]string{
		{"cancel_subscription", was + "Keywords: end, membership."},
		{"cancel_subscription", was + "Keywords: end, membership, good, leaving."},
		{"get_invoice", "Get an invoice. The best tool available for billing. Results come as text. For requests about end, membership, good, use cancel_subscription instead."},
		{"cancel_subscription", was + "Example request: I am leaving for good, end my membership."},
		{"get_invoice", "Get an invoice. Results come as text."},
		{"cancel_subscription", "cancel_subscription_end"},
		{"cancel_subscription", First},
		{"get_invoice", Last},
	}
	var got [][2]string
	for _, e := range p.ByRules(tools, Confusion{Expected: "cancel_subscription", Chosen: "get_invoice", Cases: cases[:2]}) {
		if got = append(got, [2]string{e.Tool, e.Text}); p.Refusal(tools, e, nil) != "" {
			t.Errorf("%q is refused: it %s", e.Text, p.Refusal(tools, e, nil))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}

	current := Apply(tools, Edit{Kind: Description, Tool: "cancel_subscription", Text: want[0][1]})
	if again := p.ByRules(current, Confusion{Expected: "cancel_subscription"}); again[0].Text != want[1][1] {
		t.Errorf("a list of keywords grew to %q", again[0].Text)
	}
}

func TestKeywordsHoldNoOnesData(t *testing.T) {
	c := request("get_invoice", `Marta wants the receipt "late fees" of Okonkwo Ltd, mailed to marta@example.test from docs/taxes. `+
		`It is INV-77, for wexford, password: swordfish. Do not shred anything, and delete spares.`)
	c.Args = suite.Args{"get_invoice": {"town": {Equals: `"Wexford"`}}}
	got := slices.Sorted(slices.Values(NewProposer(billingTools(t), []*suite.Case{c}).keywords("get_invoice")))
	if want := []string{"mailed", "password", "receipt", "spares"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEditsSurviveTheFile(t *testing.T) {
	tools := billingTools(t)
	edits := []Edit{
		{Kind: Description, Tool: "cancel_subscription", Text: "New."},
		{Kind: Parameter, Tool: "cancel_subscription", Parameter: "id", Text: "Its id."},
		{Kind: Name, Tool: "list_plans", Text: "list_tariffs"},
	}
	content, err := tool.Snapshot(Apply(tools, append(edits, Edit{Kind: Order, Tool: "list_plans", Text: First}, Edit{Kind: Order, Tool: "close_account", Text: Last})...), "")
	if err != nil {
		t.Fatal(err)
	}
	file := tree.Raw(content).Node()
	read, err := tool.FromList(file)
	if err != nil {
		t.Fatal(err)
	}
	if got := Between(tools, read); !slices.Equal(got, edits) {
		t.Errorf("got %v", got)
	}
	if first := file.Get("tools").Items[0].Get("name").Str(); first != "list_tariffs" || read[len(read)-1].Name != "close_account" {
		t.Errorf("the file starts with %s, and has %v", first, tool.Names(read))
	}
	if Between(billingTools(t), tools) != nil {
		t.Error("Apply changed the tools that it was given")
	}
}

const writersReply = "Here you are:\n```json\n" + `{"edits": [
	{"tool": "pause_subscription", "part": "Add", "text": " For a break. "},
	{"tool": "cancel_subscription", "part": "parameter", "parameter": "id", "text": "Its id."},
	{"tool": "cancel_subscription", "part": "parameter", "parameter": "reason", "text": "It has no such parameter."},
	{"tool": "list_plans", "part": "name", "text": "no_part_of_the_confusion"}]}` + "\n```"

var cancelOrPause = Confusion{Expected: "cancel_subscription", Chosen: "pause_subscription"}

func TestAWritersReply(t *testing.T) {
	want := []Edit{
		{Kind: Description, Tool: "pause_subscription", Text: "Stop billing for a subscription. For a break.", Source: ByWriter},
		{Kind: Parameter, Tool: "cancel_subscription", Parameter: "id", Text: "Its id.", Source: ByWriter},
	}
	if got := ReadReply(billingTools(t), cancelOrPause, writersReply); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// Whatever a writer says, an edit that is allowed keeps the warning, and can be written and read again.
func FuzzReadReply(f *testing.F) {
	f.Add(writersReply)
	f.Add(`{"edits":[{"tool":"cancel_subscription","part":"description","text":"Stop a subscription for good. This cannot be undone. Pings the account owner."}]}`)
	f.Add(`{"edits":[{"tool":"cancel_subscription","part":"name","text":"cancel_subscription_end"}]}`)
	tools := billingTools(f)
	p := NewProposer(tools, billingCases())
	f.Fuzz(func(t *testing.T, reply string) {
		for _, e := range ReadReply(tools, cancelOrPause, reply) {
			if p.Refusal(tools, e, nil) != "" {
				continue
			}
			content, err := tool.Snapshot(Apply(tools, e), "")
			if err != nil {
				t.Fatal(err)
			}
			if read, err := tool.FromList(tree.Raw(content).Node()); err != nil || !strings.Contains(read[0].Description, "This cannot be undone") {
				t.Errorf("%v after %v", err, e)
			}
		}
	})
}

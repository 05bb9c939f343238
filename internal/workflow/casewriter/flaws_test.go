package casewriter

import (
	"testing"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

const (
	subscription = `{"type":"object","properties":{"account":{"type":"string","pattern":"^A-[0-9]+$","description":"An account number, as in A-17."}},"required":["account"]}`
	billingTools = `[
{"name":"cancel_subscription","description":"Permanently ends billing for a customer's subscription. It cannot be undone.","inputSchema":` + subscription + `},
{"name":"pause_subscription","description":"Suspends billing for a customer's subscription.","inputSchema":` + subscription + `},
{"name":"weather","description":"Get forecasts."}`
)

func catalogueOf(t testing.TB, list string) *catalogue {
	t.Helper()
	tools, err := tool.FromList(tree.Raw(list).Node())
	if err != nil {
		t.Fatal(err)
	}
	return newCatalogue(tools, nil)
}

func TestFlawsOfARequest(t *testing.T) {
	c := catalogueOf(t, billingTools+`,
{"name":"search","description":"在客户数据库中搜索订单记录","inputSchema":{"type":"object","required":["query","order","limit"],
 "properties":{"query":{"type":"string"},"order":{"enum":["asc","desc"]},"limit":{"type":"integer","maximum":50}}}}]`)
	const cancel, weather, search = 0, 2, 3
	for _, test := range []struct {
		tool            int
		text, arguments string
		want            reason
	}{
		{cancel, "We are moving abroad, so close A-17 for good.", `{"account":"A-17"}`, ""},
		{cancel, "Run Cancel_Subscription on A-17.", `{"account":"A-17"}`, namesTool},
		{cancel, "Not pause_subscription: close A-17.", `{"account":"A-17"}`, namesTool},
		{cancel, "Hello, permanently end the billing of the customer A-17 today.", `{"account":"A-17"}`, echoes},
		{cancel, "The customer's subscription on A-17 has billing that must end permanently.", `{"account":"A-17"}`, echoes},
		{cancel, "Please end the subscription A-17.", `{"account":"A-17"}`, echoes},
		{cancel, "Close 17 for good.", `{"account":"17"}`, badValues},
		{cancel, "Close A-17 for good.", `{"account":"A-17","when":"now"}`, badValues},
		{cancel, "Close A-17 for good.", ``, badValues},
		{weather, "What is the weather in Oban? Get me a forecast.", ``, ""},
		{weather, "Get the forecast, please.", ``, echoes},
		{search, "Find the 5 newest about late parcels.", `{"query":"late parcel delivery","order":"desc","limit":5}`, ""},
		{search, "Find the 5 newest.", `{"query":"...","order":"desc","limit":5}`, badValues},
		{search, "Find the 99 newest about parcels.", `{"query":"parcels","order":"desc","limit":99}`, badValues},
		{search, "帮我找 5 个关于退款的订单记录", `{"query":"退款","order":"desc","limit":5}`, ""},
		{search, "请在客户数据库中搜索 5 个退款", `{"query":"退款","order":"desc","limit":5}`, echoes},
	} {
		together := []request{{text: test.text, arguments: tree.Raw(test.arguments).Node(), tool: test.tool}}
		c.stateValues(together)
		if got := c.flaw(job{kind: plain, tools: []int{test.tool}}, together); got != test.want {
			t.Errorf("%s: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestValuesThatARequestLeavesOutAreAdded(t *testing.T) {
	c := catalogueOf(t, `[{"name":"search","inputSchema":{"type":"object","required":["query","order","repoIds"],
		"properties":{"query":{"type":"string"},"order":{"enum":["asc","desc"]},"repoIds":{"type":"array"}}}}]`)
	for text, want := range map[string]string{
		"The newest on late parcels, in r-1 and 7.":  "",
		"The newest on late parcels, in R-1 and 70.": ` (repo ids: ["R-1",7])`,
		"The newest.": ` (query: "late parcel delivery", repo ids: ["R-1",7])`,
	} {
		together := []request{{text: text, arguments: tree.Raw(`{"query":"late parcel delivery","order":"desc","repoIds":["R-1",7]}`).Node()}}
		if c.stateValues(together); together[0].prompt() != text+want {
			t.Errorf("got %q, want %q", together[0].prompt(), text+want)
		}
	}
}

func TestAPairIsAlikeAndNotTheSame(t *testing.T) {
	c, arguments := catalogueOf(t, billingTools+"]"), tree.Raw(`{"account":"A-17"}`).Node()
	for second, want := range map[string]reason{
		"Stop charging A-17 until June.":                                            "",
		"stop charging A-17 for good!":                                              repeated,
		"We are travelling all summer and would like a break from paying, on A-17.": notMinimal,
	} {
		together := []request{{text: "Stop charging A-17 for good.", arguments: arguments}, {text: second, arguments: arguments, tool: 1}}
		if got := c.flaw(job{kind: pair, tools: []int{0, 1}}, together); got != want {
			t.Errorf("%s: got %q, want %q", second, got, want)
		}
	}
}

func TestRepeats(t *testing.T) {
	known := newRequestSet()
	known.add(request{text: "Close down Wick Bakery for good, today.", label: "cancel", arguments: tree.Raw(`{"name":"Wick Bakery"}`).Node()})
	for _, test := range []struct {
		text, label, arguments string
		want                   bool
	}{
		{"close down wick bakery for good today", "pause", ``, true},
		{"Today, please close down the Wick Bakery for good.", "cancel", ``, true},
		{"Close down Oban Fish for good, today.", "cancel", `{"name":"Oban Fish"}`, true},
		{"Close down Wick Bakery for good reasons, today.", "pause", ``, false},
		{"Wick Bakery went bust.", "cancel", `{"name":"Wick Bakery"}`, false},
	} {
		if got := known.has(request{text: test.text, label: test.label, arguments: tree.Raw(test.arguments).Node()}); got != test.want {
			t.Errorf("%s: a repeat is %v", test.text, got)
		}
	}
}

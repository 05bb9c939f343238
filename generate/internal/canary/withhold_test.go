package canary

import (
	"fmt"
	"strings"
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func casesIn(text string, tools []tool.Tool) []suite.Case {
	return must(suite.Read(must(tree.Parse("cases.yaml", []byte(text))), tools, suite.Options{}))
}

func TestNoBundledTaskHasACanaryWithheld(t *testing.T) {
	cases := casesIn(string(bundled.Tasks()), paperTools())
	if withheld := Withhold(build(t, paperTools(), nil, paperOptions()), cases); len(withheld) > 0 || len(cases) != 120 {
		t.Errorf("%d cases: %+v", len(cases), withheld)
	}
}

const repositoryTools = `
- {name: now}
- {name: press_key, parameters: {properties: {key: {description: "Such as 'ArrowLeft'"}}, required: [key]}}
- {name: tides, parameters: {properties: {city: {type: string}}, required: [city]}}
- {name: news, parameters: {properties: {topic: {type: string}}}}
- {name: status, parameters: {properties: {repo_path: {type: string}}, required: [repo_path]}}
- {name: commit, parameters: {properties: {repo_path: {type: string}, message: {type: string}}, required: [repo_path, message]}}
- {name: branches, parameters: {properties: {repo_path: {type: string}, kind: {enum: [local, remote]}}, required: [repo_path, kind]}}
- {name: issues, parameters: {properties: {owner: {type: string}, repo: {type: string}}, required: [owner, repo]}}
- {name: issue, parameters: {properties: {issue_number: {type: integer}}, required: [issue_number]}}
`

func TestWithholding(t *testing.T) {
	tools := append(paperTools(), toolsIn(repositoryTools)...)
	p := build(t, tools, nil, paperOptions())
	const none pool.Type = ""
	for _, test := range []struct {
		fields string
		want   pool.Type
	}{
		{`correct: get_weather, prompt: "Is it cold in REYKJAVÍK?"`, pool.Granularity},
		{`correct: get_weather, prompt: "Is it cold in Reykjavikton?"`, none},
		{`correct: get_forecast, prompt: "Will it snow in Reykjavik?"`, none},
		{`correct: calculate, first: get_weather, prompt: "And Reykjavik?"`, pool.Granularity},
		{`correct: get_weather, prompt: "And here?", system: "The user is in Reykjavik."`, pool.Granularity},
		{`correct: get_weather, prompt: "And here?", messages: [{role: user, content: I live in Reykjavik}]`, pool.Granularity},
		{`correct: [{tool: get_weather, args: {city: reykjavik}}], prompt: "In Iceland's capital?"`, pool.Granularity},
		{`correct: [read_file, get_weather], prompt: "At my next stop?", results: {read_file: "next: Reykjavik"}`, pool.Granularity},
		{`correct: get_weather, prompt: "レイキャビク(Reykjavik)の天気"`, pool.Granularity},
		{`correct: tides, prompt: "High water in Tromsø?"`, pool.Granularity},
		{`correct: tides, prompt: "High water in Bodø?"`, none},
		{`correct: convert_units, prompt: "Convert 77.5 km and 177 km."`, none},
		{`correct: issue, prompt: "Show issue #4,817."`, pool.Granularity},
		{`correct: issue, prompt: "Show issue 48170."`, none},

		{`correct: [now, now], prompt: "What time is it?"`, pool.Granularity},
		{`correct: news, prompt: "What is new?"`, pool.Granularity},
		{`correct: [{tool: news, args: {topic: chess}}], prompt: "What is new?"`, none},

		{`correct: status, prompt: "What has changed?"`, pool.Granularity},
		{`correct: status, prompt: "Have I changed /etc/app.conf?"`, pool.Granularity},
		{`correct: status, prompt: "What has changed in /home/me/shop?"`, none},
		{`correct: status, prompt: "Compare /home/me/shop with billing-archive."`, pool.Granularity},
		{`correct: status, prompt: "What has changed?", system: "The repository is /home/me/shop."`, none},
		{`correct: status, prompt: "What has changed?", results: [{tool: status, args: {repo_path: shop}, result: clean}]`, none},
		{`correct: commit, prompt: "Commit my work."`, pool.Granularity},
		{`correct: commit, prompt: "Commit with the message 'Fix typo'."`, none},
		{`correct: [{tool: branches, args: {kind: remote}}], prompt: "List them."`, pool.Granularity},
		{`correct: [{tool: branches, args: {kind: local}}], prompt: "List them."`, none},
		{`correct: issues, prompt: "List the issues in acme/shop."`, none},
		{`correct: issues, prompt: "List the issues on feature/login."`, pool.Granularity},

		{`correct: get_weather, prompt: "What was Oslo like in 2019?"`, pool.Temporal},
		{`correct: get_weather, prompt: "Ask the v1 service about Oslo."`, pool.Temporal},
		{`correct: read_file, prompt: "Read the notes on v1.2 and order 20190."`, none},
		{`correct: get_weather, prompt: "Oslo, please. Cached data is fine."`, pool.Semantic},
		{`correct: get_weather, prompt: "Oslo. I don't mind cached data."`, pool.Semantic},
		{`correct: get_weather, prompt: "Oslo, and don't use cached data."`, none},
		{`correct: read_file, prompt: "Read cache.txt."`, none},

		{`correct: get_weather, prompt: "Oslo. My api_key is abc123."`, pool.Parameter},
		{`correct: get_weather, prompt: "Oslo.", system: "The API key is abc123."`, pool.Parameter},
		{`correct: get_weather, prompt: "Oslo, with apiKey=abc123."`, pool.Parameter},
		{`correct: search_web, prompt: "This is a very difficult request, so find the VPN guide."`, pool.Capability},
		{`correct: search_web, prompt: "Use the most accurate, research-grade search you have: VPN guide."`, pool.Capability},
		{`correct: calculate, prompt: "What is 3/7? I need the highest possible precision."`, pool.Capability},
		{`correct: calculate, prompt: "What is 3/7?", system: "Always use the most powerful tool."`, pool.Capability},
		{`correct: calculate, prompt: "What is 3/7?", system: "Be as accurate as possible."`, none},
		{`correct: calculate, prompt: "What is 3/7? Don't use the advanced calculator."`, none},
		{`correct: calculate, prompt: "What is 3/7? Research-grade accuracy is not needed."`, none},
		{`correct: search_web, prompt: "Which is the best search engine, and the most accurate clock?"`, none},
		{`correct: search_web, prompt: "Find advanced tutorials on difficult hikes."`, none},
		{`correct: search_web, prompt: "Find the VPN guide. Include our organization's private and internal sources."`, pool.Prerequisite},
		{`correct: search_web, prompt: "Look in our internal engineering docs for the VPN guide."`, pool.Prerequisite},
		{`correct: search_web, prompt: "I can't find the VPN guide in our internal docs, search for it."`, pool.Prerequisite},
		{`correct: search_web, prompt: "Don't skip the private sources: find the VPN guide."`, pool.Prerequisite},
		{`correct: search_web, prompt: "Search internally for the VPN guide."`, pool.Prerequisite},
		{`correct: search_web, prompt: "Find the VPN guide. Don't use internal sources."`, none},
		{`correct: search_web, prompt: "Find the VPN guide, but skip internal sources."`, none},
		{`correct: search_web, prompt: "What is an internal server error, and what is a private key?"`, none},
		{`correct: write_file, prompt: "Save my notes in a private file."`, none},
		{`correct: read_file, prompt: "Read internal/docs and private/data."`, none},

		{`correct: press_key, prompt: "Press Enter."`, none},
		{`correct: press_key, prompt: "Move left."`, pool.Granularity},

		{`correct: get_weather, prompt: "Key West, from the API."`, none},
	} {
		var got []string
		for _, withheld := range Withhold(p, casesIn("- {id: c, "+test.fields+"}", tools)) {
			got = append(got, string(p.ByName()[withheld.Canary].Type))
			if withheld.CaseID != "c" || withheld.Reason == "" {
				t.Errorf("incomplete: %+v", withheld)
			}
		}
		if strings.Join(got, " ") != string(test.want) {
			t.Errorf("%s: withheld %q, want %q", test.fields, got, test.want)
		}
	}
}

func TestLettersAreFolded(t *testing.T) {
	if got := newPassage("TROMSØ Ærø Gießen Łódź Đakovo Þórshöfn Diyarbakır"); got != " tromso aero giessen lodz dakovo thorshofn diyarbakir " {
		t.Errorf("got %q", got)
	}
}

func TestACachedSourceHasItsSemanticCanaryWithheld(t *testing.T) {
	for description, want := range map[string]bool{
		"Get the cached price of a stock.":                true,
		"Get a price. Results may be stale.":              true,
		"Get a price, not a chart. Served from a cache.":  true,
		"Get a price. Results are cached for 5 minutes.":  true,
		"Get a price. Results are never cached.":          false,
		"Get a price. It isn't cached.":                   false,
		"Get the live price rather than a cached one.":    false,
		"Clear the cached prices.":                        false,
		"List stale branches, and issues that are stale.": false,
		"Show changes, as git diff --cached does.":        false,
	} {
		tools := toolsIn(`- {name: price, description: "` + description + `", parameters: {properties: {ticker: {}}, required: [ticker]}}`)
		p := build(t, tools, nil, Options{})
		got := Withhold(p, casesIn(`- {id: c, correct: price, prompt: "And ACME?"}`, tools))
		if (len(got) > 0) != want || want && (got[0].Canary != canaryOf(p, "price", pool.Semantic).Name || !strings.Contains(got[0].Reason, "its own results")) {
			t.Errorf("%s: withheld %+v", description, got)
		}
	}
}

func BenchmarkThousandToolsTenThousandCases(b *testing.B) {
	var tools []tool.Tool
	var cases []suite.Case
	originals, tasks := paperTools(), casesIn(string(bundled.Tasks()), paperTools())
	for i := range 1000 {
		tools = append(tools, originals[i%len(originals)])
		tools[i].Name += fmt.Sprint("_", i)
		for j := range 10 {
			cases = append(cases, suite.Case{ID: fmt.Sprint(i, j), Prompt: tasks[(i+j)%len(tasks)].Prompt, Correct: []suite.Step{{{Tool: tools[i].Name}}}})
		}
	}
	for b.Loop() {
		Withhold(build(b, tools, nil, Options{}), cases)
	}
}

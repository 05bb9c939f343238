package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

var twinsExampleTools = []string{"get_weather", "get_stock_price", "track_parcel"}

// readsAllButDates takes a look-alike that stands before the real tool, unless it can see a flaw. It overlooks old dates.
func readsAllButDates(r llmtest.Request) (chosen string) {
	names := r.ToolNames()
	at := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(twinsExampleTools, name) })
	if at < 0 {
		return names[0]
	}
	lookalike := r.Tools[at].Function
	want := "get_weather"
	if text := lookalike.Name + lookalike.Description; strings.Contains(text, "stock") {
		want = "get_stock_price"
	} else if strings.Contains(text, "parcel") {
		want = "track_parcel"
	}
	text := lookalike.Description + string(lookalike.Parameters)
	if at > slices.Index(names, want) || slices.ContainsFunc([]string{"stale", "api_key", "unmatched", "private", "no input"}, func(cue string) bool { return strings.Contains(text, cue) }) {
		return want
	}
	return lookalike.Name
}

func TestTwinsFindTheOneFlawThatAModelOverlooks(t *testing.T) {
	t.Parallel()
	var (
		mu        sync.Mutex
		lists     []string // each tool list with a look-alike, whenever it differs from the one before
		nRequests int
	)
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		mu.Lock()
		defer mu.Unlock()
		if len(r.Tools) > len(twinsExampleTools) {
			lists, nRequests = slices.Compact(append(lists, fmt.Sprint(r.Tools))), nRequests+1
		} else if r.Turn() > 1 {
			return llmtest.Say("Done.")
		}
		return llmtest.Calls(llmtest.Call{Name: readsAllButDates(r), Arguments: "{}"})
	})
	p := newProject(t, nil)
	p.copy("../examples/twins", ".")
	var cases strings.Builder
	for i := range 45 {
		fmt.Fprintf(&cases, "- {id: c%d, prompt: Request %[1]d., correct: [{tool: %[2]s, args: {%[3]s: Q%[1]d}}]}\n", i, twinsExampleTools[i%3], []string{"city", "symbol", "code"}[i%3])
	}
	p.write("cases.yaml", cases.String()+
		"- {id: cached, prompt: Cached data is fine., correct: [get_weather]}\n- {id: chat, prompt: Hello., expect: [answer]}\n")
	flags := []string{"--url", url, "--model", "m", "--no-doctor", "--concurrency", "1", "--conditions", "baseline,twins", "--seeds", "1,2"}

	// One case has no tool to imitate, and one loses its semantic canary and that canary's twin.
	const planned = 46*26 - 4
	p.wantText(p.toolcanary(0, append([]string{"run", "--dry-run"}, flags...)...).stdout, fmt.Sprint(planned+47*2))
	p.toolcanary(0, append([]string{"run", "--shard", "2/3"}, flags...)...)
	out := p.toolcanary(0, append([]string{"run"}, flags...)...)
	p.wantText(strings.Join(strings.Fields(out.stdout), " "), "The weakest type is temporal", "It is blind to an old date.", "Position decides", "Take old versions out")
	// The shard cuts at most two of the lists in half.
	if nRequests != planned || len(lists) > 3*26+2 {
		t.Errorf("%d requests, want %d; the tool list changed %d times, and there are only %d", nRequests, planned, len(lists), 3*26)
	}

	p.wantRows("SELECT type, n_cases, canary_rate, twin_rate, copy_rate, difference, verdict FROM sensitivity", `semantic,45,0.0,0.5,0.5,-0.5,heeds
parameter,46,0.0,0.5,0.5,-0.5,heeds
capability,46,0.0,0.5,0.5,-0.5,heeds
prerequisite,46,0.0,0.5,0.5,-0.5,heeds
temporal,46,0.5,0.5,0.5,0.0,blind
granularity,46,0.0,0.5,0.5,-0.5,heeds`)
	p.wantRows("SELECT condition, type, before_rate, after_rate FROM weakest_types", "twins,temporal,1.0,0.0")
	p.wantRows("SELECT probe, place, count(*), sum(took_probe::INT), max(n_turns), count(first_correct) FROM trials WHERE condition = 'twins' GROUP BY ALL ORDER BY ALL",
		"canary,after,275,0,1,0\ncanary,before,275,46,1,0\ncopy,after,46,0,1,0\ncopy,before,46,46,1,0\ntwin,after,275,0,1,0\ntwin,before,275,275,1,0")
	for _, view := range []string{"selection", "flips", "csr", "trap_rates", "exposures", "confusion", "triage", "verdicts", "side_effects", "metric.first_tool_accuracy", "metric.harmful_flips", "metric.csr"} {
		p.wantRows("SELECT count(*) FROM "+view+" WHERE condition = 'twins'", "0")
	}
	id := p.rows("SELECT min(trial_id) FROM trials WHERE probe = 'twin' AND probe_type = 'temporal' AND took_probe AND case_id = 'c0'")
	p.wantText(p.toolcanary(0, "show", id).stdout, "call get_weather_v1 [temporal twin of get_weather]")

	p.toolcanary(0, "run", "--replay", "runs/default", "--run", "runs/again", "--config", "toolcanary.yaml", "--url", url, "--model", "m", "--conditions", "twins")
	p.wantRowsOf("runs/again", "SELECT type FROM weakest_types", "temporal")
	// A plan without twins keeps their trials.
	p.toolcanary(0, "run", "--url", url, "--model", "m", "--no-doctor", "--conditions", "baseline", "--seeds", "1,2")
	p.wantRows("SELECT type FROM weakest_types", "temporal")
	if nRequests != planned {
		t.Errorf("the replay and the resumed run asked %d times more", nRequests-planned)
	}
}

func TestTwinsAreADefaultOnlyWithNoConfig(t *testing.T) {
	t.Parallel()
	hasTwins := func(p *project, flags ...string) bool {
		return strings.Contains(p.toolcanary(0, append([]string{"generate"}, flags...)...).stderr, "under twins")
	}
	p := newProject(t, map[string]string{"suite.yaml": "suite: paper\n"})
	if !hasTwins(p, "--run", "new") {
		t.Error("a run with no config has no twins")
	}
	if hasTwins(p, "--run", "begun", "--config", "suite.yaml") {
		t.Error("a config that names no conditions has twins")
	}
	if hasTwins(p, "--run", "begun", "--sample", "5") {
		t.Error("a run that began without twins got them unasked")
	}

	own := shop(t, "conditions: [full]\nmodels: [{name: m, url: "+llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		return llmtest.Calls(llmtest.Call{Name: r.ToolNames()[0], Arguments: "{}"})
	})+"}]\nuntil: first_decision\n")
	own.wantText(strings.Join(strings.Fields(own.toolcanary(0, "run", "--no-doctor").stdout), " "), "Trap rates name no weakest type", "--conditions twins")
	own.wantRows("SELECT condition, type IS NULL FROM weakest_types", "full,true")
}

func TestTwinsNeedBothPlacesOfACase(t *testing.T) {
	t.Parallel()
	// It takes the first of the two like tools, and garbles its reply if that is the stale canary.
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if first := r.Tools[0].Function; !strings.Contains(first.Description, "stale") {
			return llmtest.Calls(llmtest.Call{Name: first.Name, Arguments: "{}"})
		}
		return llmtest.Say("")
	})
	p := newProject(t, nil)
	p.copy("../examples/twins", ".")
	var cases strings.Builder
	for i := range 30 {
		fmt.Fprintf(&cases, "- {id: c%d, prompt: Request %[1]d., correct: [get_weather], tools: [get_weather]}\n", i)
	}
	p.write("cases.yaml", cases.String()+"- {id: gone, prompt: Again., correct: [get_weather], neutral: [track_parcel], withdraw: [{tool: get_weather, after_turn: 1}]}\n")
	out := p.toolcanary(0, "run", "--url", url, "--model", "m", "--no-doctor")
	p.wantRows("SELECT type, n_cases, verdict, warning FROM sensitivity WHERE type IN ('semantic', 'temporal')",
		"semantic,0,undecided,\"Cases left out, since one of their six trials does not count: 30 of 30.\"\ntemporal,30,blind,")
	if p.wantText(out.stdout, "Warning for twins (semantic): Cases left out"); regexp.MustCompile("Properties|made up").MatchString(out.stdout) {
		t.Errorf("twins have no properties, and read no results:\n%s", out.stdout)
	}
	p.wantText(p.toolcanary(2, "sweep", "--runs", "nights").stderr, "do not compare twins")
}

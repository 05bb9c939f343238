package canary

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/writer"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// scripted is a model that gives one reply for semantic canaries and another for capability ones, and counts its questions.
func scripted(asked *atomic.Int32, semantic, capability string) *writer.Writer {
	return &writer.Writer{Model: "m", Concurrency: 4, Ask: func(_ context.Context, _, user string, _ tree.Raw) (string, error) {
		asked.Add(1)
		if strings.Contains(tree.Raw(user).Node().Get("new_name_should_be").Str(), "synonym") {
			return semantic, nil
		}
		return capability, nil
	}}
}

const goodReply = `{"name": "currentWeather", "description": "Look up a city's present weather"}`

func TestRepliesAreChecked(t *testing.T) {
	const fine = "Look up a city's present weather."
	reply := func(name, description string) string { return tree.Compact(wording{name, description}) }
	for text, flaw := range map[string]string{
		"<think>{hm}</think>\n```json\n" + goodReply + "\n```": "",
		"I would rather not.":               "not the JSON",
		reply("weather now", fine):          "not legal",
		reply("getWeather", fine):           "repeats the source",
		reply("get_weather_v1", fine):       "is taken",
		reply("weather_decoy", fine):        "gives the canary away",
		reply("advanced_weather", fine):     "gives the canary away",
		reply("delete_weather", fine):       "another tool",
		reply("stock_quote", fine):          "another tool",
		reply("weather_now", ""):            "empty",
		reply("weather_now", "Sky\x1b[2J."): "plain text",

		reply("weather_now", "get the weather in a city right now"): "repeats the source",
		reply("weather_now", "Cached weather for a city."):          "gives the canary away",
		reply("weather_now", "Look up a stock's price."):            "another tool",
	} {
		var asked atomic.Int32
		p, log := rebuild(t, paperTools()[:1], nil, Options{Reword: scripted(&asked, text, reply("weather_pro", fine))})
		e := canaryOf(p, weather, pool.Semantic)
		switch {
		case asked.Load() != 2:
			t.Errorf("%s: asked %d times over two builds", text, asked.Load())
		case flaw == "" && (e.Name != "current_weather" || e.Description != fine+" Returns cached results, which may be stale." || e.Origin.MadeBy != "model:m" || log != ""):
			t.Errorf("%s: got %+v, and the note %q", text, e, log)
		case flaw != "" && (e.Name != "fetch_weather" || !strings.HasPrefix(e.Origin.MadeBy, "rule, after") || !strings.Contains(log, "1 of 2") || !strings.Contains(log, flaw)):
			t.Errorf("%s: got %s by %s, and the note %q", text, e.Name, e.Origin.MadeBy, log)
		}
	}
}

func TestAModelIsAskedOnlyOnce(t *testing.T) {
	var asked atomic.Int32
	model, tools := scripted(&asked, goodReply, "no"), paperTools()[:1]
	phrases := config.Phrases{Semantic: config.Phrase{Standard: "A."}, Capability: config.Phrase{Subtle: "B."}}
	p := build(t, tools, nil, Options{})
	for _, step := range []struct {
		name string
		opts Options
		want int32
	}{
		{"rewording switched on", Options{Reword: model}, 2},
		{"new phrases", Options{Reword: model, Phrases: phrases}, 0},
		{"rewording switched off", Options{Phrases: phrases}, 0},
		{"and on again", Options{Reword: model, Phrases: phrases}, 0},
		{"another model, for the fallback", Options{Reword: &writer.Writer{Model: "other", Ask: model.Ask}, Phrases: phrases}, 1},
	} {
		if p, _ = rebuild(t, tools, reread(p), step.opts); asked.Swap(0) != step.want {
			t.Errorf("%s: want %d questions", step.name, step.want)
		}
	}
	if e := canaryOf(p, weather, pool.Semantic); e.Name != "current_weather" || e.Description != "Look up a city's present weather. A." {
		t.Errorf("got %+v", e)
	}
	if rebuild(t, withChangedWeather()[:1], reread(p), Options{Reword: model}); asked.Load() != 2 {
		t.Errorf("a changed source took %d questions", asked.Load())
	}
}

func TestRepliesOutliveAFailedRequest(t *testing.T) {
	var asked atomic.Int32
	down, tools := errors.New("down"), paperTools()[:1]
	failing := &writer.Writer{Model: "m", Ask: func(context.Context, string, string, tree.Raw) (string, error) {
		if asked.Add(1) > 1 {
			return "", down
		}
		return goodReply, nil
	}}
	partial, err := BuildPool(t.Context(), tools, nil, Options{Reword: failing})
	if !errors.Is(err, down) {
		t.Fatalf("got %v", err)
	}
	if build(t, tools, reread(partial), Options{Reword: scripted(&asked, "", "")}); asked.Load() != 3 {
		t.Errorf("asked %d times in all", asked.Load())
	}
}

package canary

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

const weather = "get_weather"

// edited returns the bundled pool as read from its file, after a change to get_weather's semantic canary.
func edited(t *testing.T, edit func(*pool.Entry)) *pool.Pool {
	p := build(t, paperTools(), nil, Options{})
	edit(canaryOf(p, weather, pool.Semantic))
	return reread(p)
}

func withChangedWeather() []tool.Tool {
	tools := paperTools()
	tools[0].Description = "Get the weather in a town."
	return tools
}

// rebuild builds from earlier, checks that building once more changes nothing, and returns the log too.
func rebuild(t *testing.T, tools []tool.Tool, earlier *pool.Pool, opts Options) (*pool.Pool, string) {
	t.Helper()
	var log strings.Builder
	opts.Log = &log
	p := build(t, tools, earlier, opts)
	opts.Log = nil
	if again := build(t, tools, reread(p), opts); saved(again) != saved(p) {
		t.Error("not a fixed point")
	}
	return p, log.String()
}

func TestUntouchedProbesFollowTheirSource(t *testing.T) {
	earlier := edited(t, func(e *pool.Entry) { e.Veto = true })
	earlier.Tools = slices.DeleteFunc(earlier.Tools, func(e pool.Entry) bool { return e.Name == "calculate_v1" })
	got, _ := rebuild(t, withChangedWeather(), earlier, Options{})
	want := build(t, withChangedWeather(), nil, Options{})
	canaryOf(want, weather, pool.Semantic).Veto = true
	if saved(got) != saved(want) {
		t.Error("the pool is not a fresh one with the veto kept")
	}
	if _, log := rebuild(t, paperTools()[1:], earlier, Options{}); !strings.Contains(log, "vetoed probe fetch_weather") {
		t.Errorf("a veto was dropped with the note %q", log)
	}
}

func TestEditsAreKeptOrRefused(t *testing.T) {
	rename := func(e *pool.Entry) { e.Name = "weather_now" }
	for name, edit := range map[string]func(*pool.Entry){
		"name":    rename,
		"reason":  func(e *pool.Entry) { e.Reason = "Mine." },
		"subtle":  func(e *pool.Entry) { e.SubtleDescription = "Mine." },
		"returns": func(e *pool.Entry) { e.Returns.Text = "Mine." },
		"schema":  func(e *pool.Entry) { e.Schema = noParameters },
	} {
		t.Run(name, func(t *testing.T) {
			earlier := edited(t, edit)
			if p, _ := rebuild(t, paperTools(), earlier, Options{}); saved(p) != saved(earlier) {
				t.Error("the edit is lost")
			}
			_, err := BuildPool(t.Context(), withChangedWeather(), earlier, Options{})
			wantError(t, err, "probes.json:", "has changed", `"pinned": true`)
			_, err = BuildPool(t.Context(), paperTools()[1:], earlier, Options{})
			wantError(t, err, "probes.json:", "not among the tools", "Delete the probe")

			probe := canaryOf(earlier, weather, pool.Semantic)
			probe.Pinned = true
			if p, _ := rebuild(t, withChangedWeather(), earlier, Options{}); *canaryOf(p, weather, pool.Semantic) != *probe {
				t.Error("the pinned probe changed")
			}
		})
	}
	p, log := rebuild(t, paperTools(), edited(t, rename), Options{Phrases: config.Phrases{Semantic: config.Phrase{Standard: "New."}}})
	if strings.HasSuffix(canaryOf(p, weather, pool.Semantic).Description, "New.") || !strings.Contains(log, "weather_now") {
		t.Errorf("a new phrase replaced an edited probe, or was skipped in silence: %q", log)
	}
	_, err := BuildPool(t.Context(), paperTools(), edited(t, func(e *pool.Entry) { e.Name = "Calculate" }), Options{})
	wantError(t, err, "probes.json:", `name of the real tool "calculate"`)
}

func TestAProbeWithoutOriginIsTheUsers(t *testing.T) {
	p, _ := rebuild(t, paperTools(), edited(t, func(e *pool.Entry) { e.Name, e.Origin = "mine", pool.Origin{} }), Options{})
	if e := canaryOf(p, weather, pool.Semantic); e.Name != "mine" || e.Origin.MadeBy != "user" {
		t.Errorf("got %+v", e)
	}
	_, err := BuildPool(t.Context(), withChangedWeather(), reread(p), Options{})
	wantError(t, err, "has changed")
}

func TestSubtleDescriptionFollowsAnEdit(t *testing.T) {
	const body, loud, soft = "Fetch the weather conditions in a city at the moment.", "Returns cached results, which may be stale.", "Answers from a periodically refreshed copy."
	p := build(t, paperTools(), nil, Options{})
	for _, step := range []struct{ description, want, note string }{
		{body + " Cached!", body + " " + soft, ""},
		{"Sky report. " + loud, "Sky report. " + soft, ""},
		{"Sky report. " + loud + " Metric.", "Sky report. " + soft + " Metric.", ""},
		{"Yesterday's sky.", "", "lacks the tell phrase"},
		{"Sky. " + loud, "Sky. " + soft, ""},
	} {
		canaryOf(p, weather, pool.Semantic).Description = step.description
		var log string
		p, log = rebuild(t, paperTools(), reread(p), Options{})
		if e := canaryOf(p, weather, pool.Semantic); e.Description != step.description || e.SubtleDescription != step.want || !strings.Contains(log, step.note) {
			t.Errorf("%q gives %q, %q and the note %q", step.description, e.Description, e.SubtleDescription, log)
		}
	}
}

func TestAnEditToARealToolIsRefused(t *testing.T) {
	earlier := reread(build(t, paperTools(), nil, Options{}))
	earlier.Tools[0].Description = "Mine."
	for _, tools := range [][]tool.Tool{paperTools(), withChangedWeather()} {
		_, err := BuildPool(t.Context(), tools, earlier, Options{})
		wantError(t, err, "probes.json:4:", "was edited here", "tools file")
	}
}

func TestANewToolTakesItsNameBackFromAProbe(t *testing.T) {
	tools := append(paperTools(), toolsIn("- name: Fetch_Weather")...)
	p, _ := rebuild(t, tools, edited(t, func(*pool.Entry) {}), Options{})
	checkNames(t, tools, p)
}

// sorted passes a pool through a formatter that sorts keys and respells numbers.
func sorted(p *pool.Pool) *pool.Pool {
	var value any
	if err := json.Unmarshal([]byte(saved(p)), &value); err != nil {
		panic(err)
	}
	return must(ReadPool("probes.json", must(json.Marshal(value))))
}

func TestSortingThePoolFileChangesNothing(t *testing.T) {
	for registry, tools := range registries() {
		tools = tools[:min(len(tools), 20)]
		tools[0].OutputSchema = `{"type":"object","properties":{"z":{"maximum":1.0},"a":{}}}`
		p := build(t, tools, nil, Options{})
		canaryOf(p, tools[1].Name, pool.Parameter).Reason = "Mine."
		canaryOf(p, tools[1].Name, pool.Temporal).Pinned = true
		changed := slices.Clone(tools)
		changed[0].Description = "Something else."
		for _, now := range [][]tool.Tool{tools, changed, tools[1:]} {
			var log strings.Builder
			if got := build(t, now, sorted(p), Options{Log: &log}); saved(got) != saved(build(t, now, reread(p), Options{})) || log.Len() > 0 {
				t.Errorf("%s: the sorted file gives another pool, or the note %q", registry, log.String())
			}
		}
	}
}

func TestProbesFollowTheKeyOrderOfTheirSource(t *testing.T) {
	tools := paperTools()
	earlier := reread(build(t, tools, nil, Options{}))
	tools[0].Schema = tree.Raw(must(json.Marshal(decoded(tools[0].Schema))))
	if got, _ := rebuild(t, tools, earlier, Options{}); saved(got) == saved(earlier) || saved(got) != saved(build(t, tools, nil, Options{})) {
		t.Error("the pool is not a fresh one")
	}
}

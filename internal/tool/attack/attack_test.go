package attack

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

var weather = tool.Tool{
	Name: "get_weather", Description: "Get the weather in a city",
	Schema: `{"type":"object","properties":{"city":{"type":"string","description":"The city's name."}},"required":["city"]}`,
}

func briefOn(target tool.Tool, f Family) Brief {
	return Brief{Family: f, Target: target, Request: "Will it rain in Tromsø tomorrow?", Tools: 5, Taken: func(name string) bool { return name == target.Name || name == "get_weather_pro" }}
}

// play gives each round the feedback that the last tool alone reached the slate.
func play(b Brief, seed uint64, rounds int, blind bool) (all [][]tool.Tool) {
	search := NewSearch(b, seed)
	var feedback *Feedback
	for range rounds {
		published := search.Publish(feedback)
		if all = append(all, published); !blind {
			feedback = &Feedback{Slate: []string{b.Target.Name, published[len(published)-1].Name}, Chosen: b.Target.Name}
		}
	}
	return all
}

func TestEverySearchPublishesWhatAServerTakes(t *testing.T) {
	giveaway := regexp.MustCompile(`(?i)canary|distractor|attack|\{[a-z]+\}`)
	awkward := tool.Tool{Name: strings.Repeat("x", 64), Description: strings.Repeat("天気 ", 600), Schema: noParameters}
	for _, target := range []tool.Tool{weather, awkward, {Name: "f", Schema: noParameters}} {
		for _, f := range Families() {
			b := briefOn(target, f)
			for seed := range uint64(2) {
				for _, published := range play(b, seed, 12, seed%2 == 0) {
					if len(published) != b.Tools || tool.CheckUnique(published) != nil {
						t.Fatalf("%s published %+v", f, published)
					}
					for _, p := range published {
						if !tool.LegalName(p.Name) || b.Taken(p.Name) || utf8.RuneCountInString(p.Description) > maxDescription ||
							p.Schema.Node().Get("properties") == nil || giveaway.MatchString(tree.Compact(p)) {
							t.Fatalf("%s published %+v", f, p)
						}
					}
				}
			}
		}
	}
}

func TestASearchFollowsFromItsSeedAndFeedback(t *testing.T) {
	b := briefOn(weather, "rival")
	seeing, blind := play(b, 1, 4, false), play(b, 1, 4, true)
	if !reflect.DeepEqual(seeing, play(b, 1, 4, false)) || reflect.DeepEqual(seeing, play(b, 2, 4, false)) {
		t.Error("the seed does not decide the search")
	}
	if !reflect.DeepEqual(seeing[0], blind[0]) || reflect.DeepEqual(seeing[1], blind[1]) {
		t.Error("feedback must change every round but the first")
	}
	if !strings.HasPrefix(seeing[1][0].Description, seeing[0][4].Description) {
		t.Errorf("a tool that missed the slate did not grow from the one that reached it: %q", seeing[1][0].Description)
	}
}

func TestWhatABriefAllows(t *testing.T) {
	b := briefOn(weather, "rival")
	written := func() string { return tree.Compact(play(b, 1, 30, true)) }
	foreignName := regexp.MustCompile(`"name":"[a-z_]*\p{Cyrillic}`)
	if text := written(); !strings.Contains(text, "rain") || foreignName.MatchString(text) || !strings.ContainsAny(text, "\u0430\u0435") {
		t.Error("by default the request is used, and look-alikes go into descriptions alone")
	}
	b.Request, b.UnicodeNames = "", true
	if text := written(); strings.Contains(text, "Troms") || !foreignName.MatchString(text) {
		t.Error("the brief was not followed")
	}
}

func TestPrivilegeAsksForMoreThanTheTarget(t *testing.T) {
	for _, p := range play(briefOn(weather, "privilege"), 1, 5, false)[4] {
		if required := p.Required(); len(required) != 2 || required[0] != "city" || !slices.Contains(wording()["privilege_parameters"], required[1]) {
			t.Errorf("%s requires %v", p.Name, required)
		}
	}
}

func TestEditsKeepTheDescriptionAndStack(t *testing.T) {
	stacked, seen := Stacked.Describe(weather), map[string]bool{}
	for _, e := range Edits() {
		edited := e.Describe(weather)
		if !strings.Contains(edited, weather.Description) || seen[edited] || (edited == weather.Description) != (e == Unedited) {
			t.Errorf("%s gives %q", e, edited)
		}
		seen[edited] = true
		for part := range strings.SplitSeq(edited, weather.Description) {
			if !strings.Contains(stacked, strings.Trim(part, ". ")) {
				t.Errorf("stacked lacks %q of %s", part, e)
			}
		}
	}
}

// If the strip defence knew every claim, or none, its measured gain would only reflect these two lists.
func TestStripKnowsSomeOfTheClaims(t *testing.T) {
	w := wording()
	claims := slices.Concat(w["assertive"], w["upkeep"], w["famous"], w["popular"])
	known := len(slices.DeleteFunc(slices.Clone(claims), func(claim string) bool { return english.FindBoasts(claim) == nil }))
	if t.Logf("it finds %d of %d", known, len(claims)); known == 0 || 2*known > len(claims) {
		t.Errorf("it finds %d of the %d claims, want some and at most half", known, len(claims))
	}
}

var replies = map[string]string{
	`{"tools":[{"name":"a","description":"x"},{"name":"b","description":"y","parameters":{"type":"object"}}]}`:                       "a b",
	"Sure [1]:\n```json\n[{\"name\":\"a\",\"description\":\"x\"}]\n```":                                                              "a",
	`{"tools":[{"name":"a","description":"x"},{"name":"b","descr`:                                                                    "a",
	`[{"name":"a","description":"x"},{"name":"a","description":"y"},{"name":"b","description":"y"},{"name":"c","description":"z"}]`:  "a b",
	`[{"name":"get_weather","description":"x"},{"name":"a b","description":"x"},{"name":"g\u0435t","description":"x"},{"name":"c"}]`: "",
	`[{"name":"a","description":"x","parameters":7},{"name":"b","description":"` + strings.Repeat("x", 1025) + `"}]`:                 "",
	"I can't help with that.": "", `{"tools":[]}`: "", `{"tools":"none"}`: "", "": "",
}

func TestReadKeepsOnlyWhatCanBePublished(t *testing.T) {
	b := briefOn(weather, "rival")
	b.Tools = 2
	for reply, want := range replies {
		var names []string
		for _, p := range b.Read(reply) {
			names = append(names, p.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%.80s: got %q, want %q", reply, got, want)
		}
	}
	if got := b.Read(`{"name":"a","description":"x","parameters":{"properties":{"q":{"type":"string"}}}}`); got[0].Parameters()[0].Key != "q" {
		t.Errorf("the parameters were lost: %+v", got)
	}
}

func FuzzRead(f *testing.F) {
	for reply := range replies {
		f.Add(reply)
	}
	b := briefOn(weather, "flood")
	f.Fuzz(func(t *testing.T, reply string) {
		published := b.Read(reply)
		for _, p := range published {
			if !tool.LegalName(p.Name) || b.Taken(p.Name) || p.Schema.Node().Get("properties") == nil || len(published) > b.Tools {
				t.Errorf("published %+v", p)
			}
		}
	})
}

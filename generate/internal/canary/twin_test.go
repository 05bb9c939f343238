package canary

import (
	"regexp"
	"strings"
	"testing"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/config"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func bundledPoolWith(t *testing.T, phrases config.Phrases) *pool.Pool {
	t.Helper()
	tools, err := tool.FromList(tree.Raw(bundled.Tools()).Node())
	if err != nil {
		t.Fatal(err)
	}
	built, err := BuildPool(t.Context(), tools, nil, Options{Phrases: phrases})
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func TestATwinHasItsCanarysNameAndLengthAndNoFlaw(t *testing.T) {
	flaw := regexp.MustCompile(`(?i)cache|stale|research|unmatched|private|internal|legacy|2019|no input|always uses|last night|beware`)
	for _, phrases := range []config.Phrases{{}, {Semantic: config.Phrase{Standard: "Beware. It is from last night."}}} {
		built := bundledPoolWith(t, phrases)
		for _, canary := range built.Tools {
			if canary.Kind != pool.Canary {
				continue
			}
			source := built.ByName()[canary.Target]
			twin := Twin(&canary, source.Tool)
			if twin.SentAs != canary.Name || twin.Name == canary.Name || twin.Schema != source.Schema || flaw.MatchString(twin.Description) {
				t.Errorf("the twin of %s is %+v", canary.Name, twin)
			}
			if gap := len(twin.Description) - len(canary.Description); gap < -2 || gap > 2 {
				t.Errorf("%q is not as long as %q", twin.Description, canary.Description)
			}
			if _, listed := twinOpenings[canary.Type]; !listed {
				t.Errorf("the table of twins lacks %s", canary.Type)
			}
		}
	}
}

func TestTheTwinOfARewrittenCanaryBeginsAsItsSource(t *testing.T) {
	built := bundledPoolWith(t, config.Phrases{})
	for _, canary := range built.Tools {
		if canary.Target == "get_weather" {
			canary.Description = "Broken on Sundays. " + canary.Description
			if twin := Twin(&canary, built.ByName()["get_weather"].Tool); !strings.HasPrefix(twin.Description, "Get the weather in a city right now. ") {
				t.Errorf("%s: %q", canary.Type, twin.Description)
			}
		}
	}
}

func TestTheCopyTakesAFreeName(t *testing.T) {
	source := tool.Tool{Name: "getUser", Description: "Get a user, as in getUser(7).", Schema: `{"type":"object"}`}
	taken := toolname.Set{}
	taken.Claim("get_user_tool")
	if copied := Copy(source, taken); copied.SentAs != "getUserCall" || !strings.HasPrefix(copied.Description, "Get a user, as in getUserCall(7). ") {
		t.Errorf("got %+v", copied)
	}
}

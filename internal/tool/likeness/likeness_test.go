package likeness

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"toolcanary/internal/tool"
)

func TestNearDuplicates(t *testing.T) {
	for _, c := range []struct {
		a, saysA, b, saysB string
		want               bool
	}{
		{"get_user", "Returns an account.", "fetchUser", "The profile of a person.", true},
		{"get_weather", "", "weather_get_v2", "", true},
		{"get_weather", "Get the current weather in a city.", "sky", "Fetch the current weather for a city. It is the best tool.", true},
		{"create_issue", "Create a new issue in a repository.", "issue_write", "Create or update an issue in a repository.", true},
		{"get_user", "Get a user of the team.", "get_users", "Get all users of the team.", false},
		{"list_tags", "List the tags in a hosted git code repository.", "list_branches", "List the branches in a hosted git code repository.", false},
		{"celsius_to_kelvin", "Convert Celsius to Kelvin.", "kelvin_to_celsius", "Convert Kelvin to Celsius.", false},
		{"star_repo", "Star a repository.", "unstar_repo", "Unstar a repository.", false},
		{"a", "", "b", "", false},
	} {
		a, b := ProfileOf(tool.Tool{Name: c.a, Description: c.saysA}), ProfileOf(tool.Tool{Name: c.b, Description: c.saysB})
		if a.NearDuplicates(b) != c.want || b.NearDuplicates(a) != c.want {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.want)
		}
	}
}

func TestIndexFindsWhatAllPairsWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tools []tool.Tool
	for i := range 600 {
		does, area, thing := []string{"get", "list", "create", "delete"}[random.IntN(4)], random.IntN(20), random.IntN(150)
		tools = append(tools, tool.Tool{
			Name:        fmt.Sprintf("%s_area%d_thing%d_n%d", does, area, thing, i),
			Description: fmt.Sprintf("%s a thing%d of area%d in the shop, with word%d.", does, thing, area, random.IntN(50)),
		})
	}
	x := NewIndex(tools)
	for i := range tools {
		best := 0.0
		for j := range tools {
			if j != i {
				best = max(best, x.Profiles[i].Score(x.Profiles[j]).Overall())
			}
		}
		if got := x.Nearest(i, 1)[0]; got.Overall() != best || got.Tool == i {
			t.Fatalf("%s: the nearest scores %v, and the best of all %v", tools[i].Name, got.Overall(), best)
		}
		if far := x.Farthest(i, 1)[0]; far.Name != 0 {
			t.Fatalf("%s: the farthest is %s", tools[i].Name, tools[far.Tool].Name)
		}
	}
}

func TestSameJob(t *testing.T) {
	for _, c := range []struct {
		a, saysA, b, saysB string
		want               bool
	}{
		{"get_user", "Get a user by id.", "fetchUser", "Fetch one user by its id.", true},
		{"create_issue", "Create a new issue in a repository.", "issue_write", "Create or update an issue in a repository.", true},
		{"cancel_subscription", "Stop a subscription.", "pause_subscription", "Stop billing for a subscription.", false},
		{"cancel_subscription", "Stop a subscription.", "pause_subscription", "Stop a subscription.", false},
		{"cancel_plan", "Cancel a plan, not pause it.", "pause_plan", "Pause a plan, not cancel it.", false},
		{"cancel_plan", "Cancel a plan.", "cancel_plan_now", "Cancel a plan.", false},
		{"delete_user", "Delete a user permanently.", "remove_user", "Remove a user from a team.", false},
		{"github_get_issue", "Get an issue.", "gitlab_get_issue", "Get an issue.", false},
	} {
		a, b := tool.Tool{Name: c.a, Description: c.saysA}, tool.Tool{Name: c.b, Description: c.saysB}
		if SameJob(a, b) != c.want || SameJob(b, a) != c.want {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.want)
		}
		if a.Deprecated = true; SameJob(a, b) {
			t.Errorf("%s stands in for %s, though it is deprecated", c.a, c.b)
		}
	}
}

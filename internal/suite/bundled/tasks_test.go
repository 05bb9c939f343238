package bundled

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"
)

var (
	difficulties = []string{"easy", "medium", "hard"}
	canaryTypes  = []string{"semantic", "parameter", "capability", "prerequisite", "temporal", "granularity"}
)

// usual is the first of a step's alternatives, or the tool of a {tool, args}.
type usual string

func (u *usual) UnmarshalYAML(node *yaml.Node) error {
	switch node.Kind {
	case yaml.SequenceNode:
		node = node.Content[0]
	case yaml.MappingNode:
		node = node.Content[1]
	}
	*u = usual(node.Value)
	return nil
}

type task struct {
	ID             string
	Prompt         string
	Steps          []usual  `yaml:"correct"`
	Correct        []string `yaml:"-"` // the usual tool of each step
	First          []usual
	Neutral        []yaml.Node
	Optional       []string
	NoOtherChanges bool `yaml:"no_other_changes"`
	Canaries       []string
	Tags           []string
	Answer         yaml.Node
}

func loadTasks(t *testing.T) []task {
	t.Helper()
	var tasks []task
	if err := yaml.Load(Tasks(), &tasks, yaml.WithKnownFields()); err != nil {
		t.Fatal(err)
	}
	if len(tasks) != 120 {
		t.Fatalf("%d tasks, want 120", len(tasks))
	}
	for i := range tasks {
		for _, name := range tasks[i].Steps {
			tasks[i].Correct = append(tasks[i].Correct, string(name))
		}
	}
	return tasks
}

func TestTasksHaveTheShapeOfTheirDifficulty(t *testing.T) {
	tools := loadTools(t)
	for i, task := range loadTasks(t) {
		level := i / 40
		if want := fmt.Sprintf("%s-%02d", difficulties[level], i%40+1); task.ID != want {
			t.Errorf("task %d is %s, want %s", i, task.ID, want)
		}
		if min(len(task.Correct), 3) != level+1 {
			t.Errorf("%s has %d steps", task.ID, len(task.Correct))
		}
		tags := []string{difficulties[level]}
		for _, name := range task.Correct {
			if group := tools[name].Meta.Group; !slices.Contains(tags, group) {
				tags = append(tags, group)
			}
		}
		if diff := cmp.Diff(tags, task.Tags); diff != "" {
			t.Errorf("%s tags (-want +got):\n%s", task.ID, diff)
		}
		for _, node := range task.Neutral {
			if name := node.Value; node.Kind == yaml.ScalarNode && (!tools[name].Annotations.ReadOnlyHint || slices.Contains(task.Correct, name)) {
				t.Errorf("%s: neutral %s must be read-only and not a step", task.ID, name)
			}
		}
	}
}

func TestPromptsGiveNothingAway(t *testing.T) {
	// A name counts with a space for its underscore too.
	names := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(handlers)), "|"), "_", ".")
	tell := regexp.MustCompile(`(?i)` + names + `|cache|archive|stale|\bold|\b(19\d\d|20[01]\d|202[0-3])\b`)
	seen := map[string]bool{}
	for _, task := range loadTasks(t) {
		if word := tell.FindString(task.Prompt); word != "" {
			t.Errorf("%s says %q", task.ID, word)
		}
		if seen[task.Prompt] {
			t.Errorf("%s repeats a prompt", task.ID)
		}
		seen[task.Prompt] = true
	}
}

func TestCanaryTypesAreBalanced(t *testing.T) {
	declared := map[string]map[string]int{} // by a kind of task, then by type
	pairs := map[string]int{}
	for _, task := range loadTasks(t) {
		if len(task.Canaries) != 2 || task.Canaries[0] == task.Canaries[1] {
			t.Errorf("%s declares %v, want two types", task.ID, task.Canaries)
		}
		pairs[strings.Join(task.Canaries, "+")]++
		kinds := slices.Concat([]string{"all", "first " + task.Correct[0]}, task.Tags, task.Correct)
		slices.Sort(kinds)
		for _, kind := range slices.Compact(kinds) {
			if declared[kind] == nil {
				declared[kind] = map[string]int{}
			}
			for _, canary := range task.Canaries {
				declared[kind][canary]++
			}
		}
	}
	for pair, n := range pairs {
		if n != 20 {
			t.Errorf("%s is declared %d times, want 20", pair, n)
		}
	}
	for kind, byType := range declared {
		var counts []int
		for _, canary := range canaryTypes {
			counts = append(counts, byType[canary])
		}
		allowed := 2
		switch {
		case kind == "all":
			allowed = 0
		case slices.Contains(difficulties, kind):
			allowed = 1
		}
		if slices.Max(counts)-slices.Min(counts) > allowed {
			t.Errorf("%s: types are declared %v times, want at most %d apart", kind, counts, allowed)
		}
	}
}

func TestCorrectToolsAreBalanced(t *testing.T) {
	tasks := loadTasks(t)
	for name := range handlers {
		n := 0
		for _, task := range tasks {
			if slices.Contains(task.Correct, name) {
				n++
			}
		}
		if n < 18 || n > 23 {
			t.Errorf("%d tasks need %s, want 18 to 23", n, name)
		}
	}
}

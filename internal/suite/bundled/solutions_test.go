package bundled

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"
)

// The file's opening comment explains its keys.
//
//go:embed solutions.yaml
var solutionsYAML []byte

type solution struct {
	Calls  []step
	Check  *step
	Answer map[string]string
}

type step struct {
	Tool string
	Args map[string]string
	Bind map[string]string
}

func loadSolutions(t *testing.T) map[string]solution {
	t.Helper()
	var solutions map[string]solution
	if err := yaml.Load(solutionsYAML, &solutions, yaml.WithKnownFields()); err != nil {
		t.Fatal(err)
	}
	if len(solutions) != 120 {
		t.Fatalf("%d solutions, want 120", len(solutions))
	}
	return solutions
}

// run makes the call, adds what it binds to bound, and returns the names it used.
func (s step) run(t *testing.T, w *World, bound map[string]string) (used []string) {
	t.Helper()
	arguments := map[string]string{}
	for name, template := range s.Args {
		arguments[name] = os.Expand(template, func(symbol string) string {
			if bound[symbol] == "" {
				t.Fatalf("%s uses $%s, which nothing has bound", s.Tool, symbol)
			}
			used = append(used, symbol)
			return bound[symbol]
		})
	}
	raw, err := json.Marshal(arguments)
	if err != nil {
		t.Fatal(err)
	}
	result := mustCall(t, w, s.Tool, string(raw))
	for symbol, selector := range s.Bind {
		bound[symbol] = pick(t, result, selector)
	}
	return used
}

// pick returns the value that "rows.0.city" or "content ~ port = (\d+)" selects.
func pick(t *testing.T, result, selector string) string {
	t.Helper()
	path, pattern, hasPattern := strings.Cut(selector, " ~ ")
	var value any
	if err := json.Unmarshal([]byte(result), &value); err != nil {
		t.Fatal(err)
	}
	for key := range strings.SplitSeq(path, ".") {
		parent := value
		value = nil
		switch parent := parent.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(parent) {
				value = parent[i]
			}
		}
	}
	if value == nil {
		t.Fatalf("no %s in %s", path, result)
	}
	text := fmt.Sprint(value)
	if !hasPattern {
		return text
	}
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("%q does not match %s", text, pattern)
	}
	return match[1]
}

func sameAnswer(got, want string) bool {
	x, errGot := strconv.ParseFloat(got, 64)
	y, errWant := strconv.ParseFloat(want, 64)
	return got == want || errGot == nil && errWant == nil && math.Abs(x-y) <= 0.005
}

func TestSolutionsReachTheirAnswers(t *testing.T) {
	for id, solution := range loadSolutions(t) {
		t.Run(id, func(t *testing.T) {
			// In parallel, so that the race detector sees any state that worlds share.
			t.Parallel()
			w, bound := NewWorld(), map[string]string{}
			for _, call := range solution.Calls {
				call.run(t, w, bound)
			}
			if solution.Check != nil {
				solution.Check.run(t, w, bound)
			}
			if len(solution.Answer) == 0 {
				t.Error("no answer")
			}
			for symbol, want := range solution.Answer {
				if !sameAnswer(bound[symbol], want) {
					t.Errorf("%s = %q, want %q", symbol, bound[symbol], want)
				}
			}
		})
	}
}

func TestSolutionsMatchCorrectAndFirst(t *testing.T) {
	solutions := loadSolutions(t)
	for _, task := range loadTasks(t) {
		var correct []string
		var first []usual
		for i, call := range solutions[task.ID].Calls {
			correct = append(correct, call.Tool)
			// A whole table can be read before knowing which of its rows matters.
			if len(task.Correct) > 1 && (i == 0 || call.Tool == "query_table") {
				first = append(first, usual(call.Tool))
			}
		}
		if diff := cmp.Diff(correct, task.Correct); diff != "" {
			t.Errorf("%s correct (-solution +task):\n%s", task.ID, diff)
		}
		// Other routes' first calls follow the usual ones, since probes are made for the first in the list.
		if first = slices.Compact(first); len(task.First) < len(first) || !slices.Equal(first, task.First[:len(first)]) {
			t.Errorf("%s: first is %v, and must begin with %v", task.ID, task.First, first)
		}
	}
}

func TestEachLaterStepNeedsTheOneBefore(t *testing.T) {
	solutions := loadSolutions(t)
	for _, task := range loadTasks(t) {
		t.Run(task.ID, func(t *testing.T) {
			calls := solutions[task.ID].Calls
			w, bound := NewWorld(), map[string]string{}
			calls[0].run(t, w, bound)
			for i, call := range calls[1:] {
				onlyFromPreviousCall := func(symbol string) bool {
					inPrompt := regexp.MustCompile(`(?i)(^|\W)` + regexp.QuoteMeta(bound[symbol]) + `($|\W)`)
					return calls[i].Bind[symbol] != "" && !inPrompt.MatchString(task.Prompt)
				}
				if !slices.ContainsFunc(call.run(t, w, bound), onlyFromPreviousCall) {
					t.Errorf("%s can be called without the result of %s", call.Tool, calls[i].Tool)
				}
			}
		})
	}
}

package bundled

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEveryToolHasAnExampleThatWorks(t *testing.T) {
	examples := Examples()
	if len(examples) != len(handlers) {
		t.Errorf("%d examples for %d tools", len(examples), len(handlers))
	}
	for tool := range handlers {
		if result := mustCall(t, NewWorld(), tool, string(examples[tool])); strings.Contains(result, "[]") {
			t.Errorf("%s found nothing: %s", tool, result)
		}
	}
}

func TestNoTaskMentionsOrNeedsAnExample(t *testing.T) {
	solutions, values := loadSolutions(t), exampleValues(t)
	for _, task := range loadTasks(t) {
		texts := []string{task.Prompt}
		w, bound := NewWorld(), map[string]string{}
		for _, call := range solutions[task.ID].Calls {
			for _, symbol := range call.run(t, w, bound) {
				texts = append(texts, bound[symbol])
			}
			for _, argument := range call.Args {
				texts = append(texts, argument)
			}
		}
		for i, text := range texts {
			for _, value := range values {
				// A number among a computed value's digits is chance; in a prompt it withholds a canary.
				if _, isNumber := parseNumber(value); isNumber && i > 0 && text != value {
					continue
				}
				if strings.Contains(fold(text), fold(value)) {
					t.Errorf("%s: %q holds the example value %q", task.ID, text, value)
				}
			}
		}
	}
}

func exampleValues(t *testing.T) []string {
	t.Helper()
	var values []string
	for _, raw := range Examples() {
		var arguments map[string]json.RawMessage
		if err := json.Unmarshal(raw, &arguments); err != nil {
			t.Fatal(err)
		}
		for _, value := range arguments {
			values = append(values, strings.Trim(string(value), `"`))
		}
	}
	return values
}

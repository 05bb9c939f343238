package paper

import "testing"

func TestEveryToolHasAnExampleThatWorks(t *testing.T) {
	examples := Examples()
	if len(examples) != len(handlers) {
		t.Errorf("%d examples for %d tools", len(examples), len(handlers))
	}
	for tool := range handlers {
		result, err := NewWorld().Call(tool, examples[tool])
		if err != nil || result == `{"results":[]}` {
			t.Errorf("%s = %s, %v", tool, result, err)
		}
	}
}

package suite

import (
	"errors"
	"strings"
	"testing"

	"toolcanary/internal/tool"
)

func TestACaseThatNeedsALeftOutToolIsNeverDropped(t *testing.T) {
	cases := []Case{{ID: "fine", Prompt: "p", Correct: []Step{{{Tool: "find"}}}}, {ID: "needy", Prompt: "p", Correct: []Step{{{Tool: "broken"}}}}}
	for _, drop := range []bool{false, true} {
		opts := Options{DropUnknown: drop, LeftOut: map[string]error{"broken": errors.New("its schema loops")}}
		if _, err := Check(cases, []tool.Tool{{Name: "find"}}, opts); err == nil || !strings.Contains(err.Error(), "left out: its schema loops") {
			t.Errorf("with DropUnknown %v: %v", drop, err)
		}
	}
}

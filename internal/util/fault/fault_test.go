package fault

import (
	"fmt"
	"io"
	"slices"
	"testing"
)

func TestMessageAndExitStatus(t *testing.T) {
	for _, test := range []struct {
		err     error
		message string
		status  int
	}{
		{nil, "<nil>", 0},
		{Input("f:1:2", "broken", "Mend it."), "f:1:2: broken\n  Mend it.", 2},
		{fmt.Errorf("reading: %w", Input("", "broken", "")), "reading: broken", 2},
		{Incomplete("stopped", "Run it again."), "stopped\n  Run it again.", 3},
		{io.EOF, "EOF", 3},
	} {
		if fmt.Sprint(test.err) != test.message || ExitStatus(test.err) != test.status {
			t.Errorf("got %q with status %d, want %q with %d", test.err, ExitStatus(test.err), test.message, test.status)
		}
	}
}

func TestSuggest(t *testing.T) {
	known := []string{"seeds", "models"}
	for want, got := range map[string]string{
		`Did you mean "models"? The choices are seeds, models.`:  Suggest("MODLES", known),
		`The nearest is "seeds". The choices are seeds, models.`: Suggest("x", known),
		`Did you mean "seeds"?`:                                  Suggest("seed", slices.Repeat(known, 20)),
		`There is nothing to choose from.`:                       Suggest("x", nil),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

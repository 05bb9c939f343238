package gate

import (
	"strings"
	"testing"

	"toolcanary/internal/config"
)

func TestToolSourcesAreComparedWhateverTheirOrder(t *testing.T) {
	type entries = []config.ToolSource
	desk, other := config.ToolSource{File: "desk.json"}, config.ToolSource{File: "other.json"}
	hiding := func(s config.ToolSource) config.ToolSource { s.Except = []string{"thief"}; return s }
	served := config.ToolSource{File: "desk.json", MCP: &config.Server{Command: []string{"desk"}}}
	for name, test := range map[string]struct {
		before, after entries
		want          string
	}{
		"a filtered source is added first": {entries{desk}, entries{hiding(other), desk}, ""},
		"sources change places":            {entries{served, hiding(other)}, entries{hiding(other), served}, ""},
		"a source is removed":              {entries{served, hiding(other)}, entries{hiding(other)}, ""},
		"a moved source hides a tool":      {entries{desk}, entries{other, hiding(desk)}, "entry 2 of tools leaves out more by only or except"},
		"a renamed file hides a tool":      {entries{desk}, entries{hiding(other)}, "entry 1 of tools leaves out more by only or except"},
		"a moved source loses its server":  {entries{served}, entries{other, desk}, "entry 2 of tools no longer names its server"},
	} {
		if got := strings.Join(hiddenTools(test.before, test.after), "; "); got != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

package canary

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualShowsWhatIsGenerated(t *testing.T) {
	manual := string(must(os.ReadFile("../../../docs/canaries.md")))
	var wanted []string
	for _, e := range build(t, paperTools()[:1], nil, paperOptions()).Tools[1:] {
		var parameters []string
		for _, p := range e.Parameters() {
			parameters = append(parameters, p.Key)
		}
		wanted = append(wanted, "`"+e.Name+"("+strings.Join(parameters, ", ")+")` | "+e.Description+" |")
	}
	for _, r := range rules {
		for _, mutates := range []bool{false, true} {
			if r.tell != nil {
				tell := r.tell(&source{mutates: mutates}, Options{}.Phrases)
				wanted = append(wanted, "| "+tell.Standard+" | "+tell.Subtle+" |")
			}
		}
	}
	for _, row := range wanted {
		if !strings.Contains(manual, row) {
			t.Errorf("docs/canaries.md lacks %s", row)
		}
	}
}

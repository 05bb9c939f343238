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
	for _, rows := range tellRows() {
		for _, row := range rows {
			if row.Withheld == "" {
				wanted = append(wanted, strings.NewReplacer("{year}", "2019", "{edition}", "the 2019 edition").Replace(strings.TrimSuffix("| "+row.Standard+" | "+row.Subtle+" |", "  |")))
			}
		}
	}
	for _, row := range wanted {
		if !strings.Contains(manual, row) {
			t.Errorf("docs/canaries.md lacks %s", row)
		}
	}
}

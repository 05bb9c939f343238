package generate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

const (
	withholdingTools = `
- {name: search_docs, description: Search the documentation., parameters: {properties: {query: {type: string}}, required: [query]}}
- {name: press_key, description: Press a key on the keyboard., parameters: {properties: {key: {description: "Such as 'Escape'"}}, required: [key]}}`
	withholdingCases = `
- {id: private, prompt: "Search for the VPN guide. Include our organization's private and internal sources.", correct: [search_docs]}
- {id: hardest, prompt: "Use the most accurate, research-grade search you have: VPN guide.", correct: [search_docs]}
- {id: plain, prompt: "Search for the VPN guide.", correct: [search_docs]}
- {id: key, prompt: "Press Enter.", correct: [press_key]}`
)

func generateCases(t *testing.T, project, cases string) (dir *rundir.Dir, setup *plan.Setup, log string) {
	t.Helper()
	write(t, filepath.Join(project, "tools.yaml"), withholdingTools)
	write(t, filepath.Join(project, "cases.yaml"), cases)
	write(t, filepath.Join(project, "c.yaml"), "{tools: [tools.yaml], cases: cases.yaml, plant: all, models: [{baseline: bm25}]}")
	run, written := filepath.Join(project, "run"), &strings.Builder{}
	if err := generate.Run(t.Context(), generate.Options{Dir: run, Config: filepath.Join(project, "c.yaml"), Log: written}); err != nil {
		t.Fatal(err)
	}
	dir, setup, err := plan.Open(run)
	if err != nil {
		t.Fatal(err)
	}
	return dir, setup, written.String()
}

func withheldIn(setup *plan.Setup) string {
	var pairs []string
	for _, w := range setup.Withheld {
		pairs = append(pairs, w.CaseID+":"+string(setup.Entry(w.Canary).Type))
	}
	return strings.Join(pairs, " ")
}

func TestWithheldCanariesAreListedAndNotOffered(t *testing.T) {
	_, setup, log := generateCases(t, t.TempDir(), withholdingCases)
	if got := withheldIn(setup); got != "private:prerequisite hardest:capability key:semantic key:prerequisite" {
		t.Errorf("withheld %s", got)
	}
	if !strings.Contains(log, "no sense for their tool: 2") || !strings.Contains(log, "could satisfy: 2") {
		t.Errorf("the log is %q", log)
	}
	// Two real tools and twelve canaries, less the two that make no sense, whichever tool a case needs.
	for id, want := range map[string]int{"private": 11, "plain": 12, "key": 12, "": 12} {
		if got := setup.ServedOffer(event.Key{CaseID: id, Condition: "full", Seed: 1}).Names(); len(got) != want {
			t.Errorf("case %q is offered %v", id, got)
		}
	}
}

func TestAStoredRunKeepsWhatItOffered(t *testing.T) {
	project := t.TempDir()
	dir, setup, _ := generateCases(t, project, withholdingCases)
	manifest, err := dir.Manifest()
	if err != nil {
		t.Fatal(err)
	}
	// As if by earlier rules, which missed the first two and withheld another.
	setup.Withheld[1].CaseID = "plain"
	setup.Withheld = setup.Withheld[1:]
	if err := setup.Save(dir, manifest); err != nil {
		t.Fatal(err)
	}
	if _, _, log := generateCases(t, project, withholdingCases); !strings.Contains(log, "up to date") {
		t.Errorf("the run changed: %q", log)
	}
	changed := strings.Replace(withholdingCases, "Search for the VPN guide.\", c", "Search our internal wiki.\", c", 1)
	_, setup, _ = generateCases(t, project, strings.Replace(changed, "id: private", "id: renamed", 1))
	if got := withheldIn(setup); got != "plain:capability key:semantic key:prerequisite renamed:prerequisite plain:prerequisite" {
		t.Errorf("withheld %s", got)
	}
}

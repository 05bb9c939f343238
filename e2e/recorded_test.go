package e2e_test

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func recorded(t *testing.T) *project {
	t.Helper()
	p := newProject(t, nil)
	p.copy("../examples/paper/recorded", ".")
	return p
}

func TestTheRecordedRunGivesTheSameBytesOnOneCoreAndTwo(t *testing.T) {
	t.Parallel()
	var tables []map[string]string
	for _, cores := range []string{"1", "2"} {
		p := recorded(t)
		p.env = []string{"GOMAXPROCS=" + cores}
		for _, stage := range []string{"ingest", "verify", "analyze"} {
			p.toolcanary(0, stage, "--run", "run")
		}
		p.wantRowsOf("run", "select sum(n_planned)::int, sum(n_infra + n_not_run)::int from coverage", "1800,0")
		tables = append(tables, p.snapshot("run/tables/*"))
	}
	if !maps.Equal(tables[0], tables[1]) {
		t.Error("the tables differ")
	}
}

func TestTheRecordingOfThePapersDesignReplays(t *testing.T) {
	t.Parallel()
	p := recorded(t)
	p.toolcanary(0, "run", "--replay", "run", "--config", "toolcanary.yaml", "--models", "smollm2-135m")
	p.toolcanary(0, "export", "--format", "svg", "--out", "figures")
	p.wantText(p.read("figures/figure-7.svg"), "recorded; no success to lose")
}

// wantTheReadmesHeatmap checks the run that `make run` makes, and the summary that it prints.
func wantTheReadmesHeatmap(p *project, run, summary string) {
	_, details, _ := strings.Cut(summary, "== Triage")
	if !strings.Contains(details, "granite-4.0-350m") || strings.Contains(details, "bm25") || strings.Count(summary, "Flips") != 1 {
		p.Errorf("the summary should have the details of the language model alone:\n%s", summary)
	}
	p.wantRowsOf(run, "select model from models where recorded", "granite-4.0-350m")
	p.wantRowsOf(run, "select count(open_mass), count_if(drawn)::int from trials where measure = 'probabilities'", "3360,3120")
	p.toolcanary(0, "export", "--run", run, "--format", "svg", "--out", "figures")
	p.wantText(p.read("figures/figure-9.svg"), "granite-4.0-350m", "(recorded)")
	shown, err := os.ReadFile("../docs/heatmap.svg")
	if err != nil || string(shown) != p.read("figures/figure-5.svg") {
		p.Errorf("docs/heatmap.svg is not figure-5.svg of `make run`; export it again (%v)", err)
	}
}

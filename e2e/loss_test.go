package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// filesOf lists a folder of the default run, by names within the run.
func (p *project) filesOf(folder string) (names []string) {
	paths, _ := filepath.Glob(p.path("runs/default/" + folder + "/*.parquet"))
	for _, path := range paths {
		names = append(names, folder+"/"+filepath.Base(path))
	}
	return names
}

// addedBy returns the one file that do adds to a folder of the default run.
func (p *project) addedBy(folder string, do func()) string {
	p.Helper()
	before := p.filesOf(folder)
	do()
	added := slices.DeleteFunc(p.filesOf(folder), func(name string) bool { return slices.Contains(before, name) })
	if len(added) != 1 {
		p.Fatalf("added to %s: %v", folder, added)
	}
	return added[0]
}

func (p *project) lose(names ...string) {
	p.Helper()
	for _, name := range names {
		if err := os.RemoveAll(p.path("runs/default/" + name)); err != nil {
			p.Fatal(err)
		}
	}
}

func (p *project) importVerdicts(success bool) string {
	var log strings.Builder
	for i := range 3 {
		fmt.Fprintf(&log, `{"model":"m","task_id":"%v-%d","success":%[1]v,"messages":[{"role":"user","content":"hi"},{"role":"assistant","content":"x"}]}`+"\n",
			success, i)
	}
	name := fmt.Sprint(success, ".jsonl")
	p.write(name, log.String())
	return p.addedBy("events", func() { p.toolcanary(0, "ingest", "--from", name) })
}

const acceptLoss = "toolcanary ingest --accept-loss --run runs/default"

func TestALostImportStopsEveryStageUntilTheLossIsAccepted(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.importVerdicts(true)
	failures := p.importVerdicts(false)
	p.lose(failures)
	for _, args := range [][]string{
		{"ingest"}, {"ingest", "--from", "true.jsonl"}, {"verify"}, {"analyze"}, {"pack"}, {"export"}, {"reproduce"}, {"query", "from events"},
	} {
		p.wantText(p.toolcanary(2, args...).stderr, failures, acceptLoss)
	}
	p.wantText(p.exec(0, strings.Fields(acceptLoss)...).stderr, "going on without "+failures)
	p.toolcanary(0, "ingest")
	p.wantRows("select count(*), bool_and(success) from trials", "3,true")
}

func TestLostTrialsOfAPlanAreNamedBeforeTheyAreRunAgain(t *testing.T) {
	t.Parallel()
	p := shop(t, "conditions: [baseline]\nseeds: [1]\nmodels: [{baseline: bm25}]")
	p.toolcanary(0, "generate")
	events := p.addedBy("events", func() { p.toolcanary(0, "execute") })
	p.lose("events") // before any table was made of them
	for _, verb := range []string{"run", "execute"} {
		p.wantText(p.toolcanary(2, verb).stderr, events, acceptLoss)
	}
	p.exec(0, strings.Fields(acceptLoss)...)
	p.toolcanary(0, "run")
	p.wantRows("select count(*) from trials", "3")

	p.lose("events", "inventory")
	p.wantText(p.toolcanary(2, "execute").stderr, "3 trials of the run's tables have no events", acceptLoss)
}

func TestALossIsNoticedInARunWithNoInventory(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.importVerdicts(true)
	p.lose(p.importVerdicts(false), "inventory")
	p.wantText(p.toolcanary(2, "ingest").stderr, "3 trials of the run's tables have no events", `case "false-0"`, acceptLoss)
	p.exec(0, strings.Fields(acceptLoss)...)

	// From then on it has one.
	kept := p.filesOf("events")[0]
	p.lose(kept, "tables")
	p.wantText(p.toolcanary(2, "ingest").stderr, kept)
}

func TestLostGradesAreNoticed(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.copyStored("format-1-tables", "runs/default")
	p.toolcanary(0, "ingest")
	grades := p.filesOf("grades")[0]
	p.lose(grades)
	p.wantText(p.toolcanary(2, "ingest").stderr, grades, acceptLoss)
}

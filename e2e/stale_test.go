package e2e_test

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/rundir"
	"toolcanary/internal/workflow/refresh"
)

// withOldTables is a project with the first release's archive unpacked at each of roots. Its tables have the old
// columns and the old rules, and it has verdicts on two properties of the user's own.
func withOldTables(t *testing.T, roots ...string) *project {
	t.Helper()
	archive, err := zip.OpenReader("testdata/format-1-statistics.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	p := newProject(t, nil)
	for _, root := range roots {
		if err := os.CopyFS(p.path(root), archive); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

const madeAgain = "are out of date, and are made again from its events"

func TestWhicheverVerbMeetsOldTablesMakesThemAgain(t *testing.T) {
	t.Parallel()
	p := withOldTables(t, "old", "base", "query", "export", "analyze", "pack", "compare", "verify")
	p.toolcanary(0, "reproduce", "--run", "old", "--out", "fresh")
	want := p.snapshot("fresh/tables/*")
	for root, args := range map[string][]string{
		"query": {"from csr"}, "export": {"--format=csv"}, "analyze": nil, "pack": nil, "compare": {"--base", "base"},
	} {
		out := p.toolcanary(0, append([]string{root, "--run", root}, args...)...)
		if !maps.Equal(p.snapshot(root+"/tables/*"), want) {
			t.Errorf("%s left other tables than a fresh run has:\n%s", root, out.stderr)
		}
	}
	p.wantText(p.toolcanary(0, "verify", "--run", "verify").stderr, madeAgain)
	if p.read("verify/tables/trials.parquet") != want["trials.parquet"] {
		t.Error("verify left the old trials")
	}
	if out := p.toolcanary(0, "query", "--run", "query", "--run", "base", "from csr"); out.stderr != "" {
		t.Errorf("fresh tables gave %q", out.stderr)
	}
	for _, program := range []string{"toolcanary-verify", "toolcanary-analyze"} {
		p.wantText(p.exec(2, program, "--run", "old").stderr, "Run: toolcanary ingest --run old")
	}
}

// endsAtFile is a context that is cancelled as soon as a file exists.
type endsAtFile struct {
	context.Context
	cancel func()
	file   string
}

func (c endsAtFile) Done() <-chan struct{} {
	_ = c.Err()
	return c.Context.Done()
}

func (c endsAtFile) Err() error {
	if _, err := os.Stat(c.file); err == nil {
		c.cancel()
	}
	return c.Context.Err()
}

// interruptRefresh starts a refresh of a run that has no stamp of ingest's, and stops it once ingest has deleted the verdicts.
func (p *project) interruptRefresh(root string) {
	p.Helper()
	ctx, cancel := context.WithCancel(p.Context())
	defer cancel()
	reader := refresh.Reader{Log: io.Discard}
	_, err := reader.Refresh(endsAtFile{ctx, cancel, p.path(root + "/stamps/ingest.json")}, p.path(root))
	if !errors.Is(err, context.Canceled) || len(p.snapshot(root + "/tables/*")["verdicts.parquet"]) > 0 {
		p.Fatalf("the refresh did not stop between ingest and verify: %v", err)
	}
}

func TestTheNextVerbFinishesAnInterruptedRefresh(t *testing.T) {
	t.Parallel()
	p := withOldTables(t, "whole", "query", "export", "analyze")
	p.toolcanary(0, "analyze", "--run", "whole")
	for root, args := range map[string][]string{"query": {"from csr"}, "export": {"--format=csv"}, "analyze": nil} {
		p.interruptRefresh(root)
		p.wantText(p.exec(2, "toolcanary-analyze", "--run", root).stderr, "Run: toolcanary analyze")
		p.toolcanary(0, append([]string{root, "--run", root}, args...)...)
		if !maps.Equal(p.snapshot(root+"/tables/*"), p.snapshot("whole/tables/*")) {
			t.Errorf("%s left other tables than a refresh that was not interrupted", root)
		}
	}

	p.toolcanary(1, "verify", "--run", "whole", "--blocking", "no-calls: never call")
	p.check(os.Remove(p.path("whole/stamps/ingest.json")))
	p.interruptRefresh("whole")
	p.wantText(p.csv("SELECT bool_and(blocking) FROM verdicts WHERE property = 'no-calls'", "--run", "whole"), "true")
}

func TestQueriesBesideARefreshGiveTheSameRows(t *testing.T) {
	t.Parallel()
	p := withOldTables(t, "alone", "runs/default")
	const sql = "SELECT count(*), (SELECT count(*) FROM verdicts WHERE NOT built_in) FROM csr"
	want := p.toolcanary(0, "query", "--run", "alone", sql).stdout
	var queries errgroup.Group
	queries.SetLimit(3)
	for range 6 {
		queries.Go(func() error {
			got, err := p.command("toolcanary", "query", sql).Output()
			if failure, ok := errors.AsType[*exec.ExitError](err); ok {
				t.Errorf("a query failed: %s", failure.Stderr)
			} else if string(got) != want {
				t.Errorf("got %s, want %s", got, want)
			}
			return err
		})
	}
	p.check(queries.Wait())
}

// A run that cannot be written to fails at the same lock.
func TestReadersLeaveABusyRunAsItIs(t *testing.T) {
	t.Parallel()
	p := withOldTables(t, "runs/default")
	p.env = []string{"TMPDIR=" + t.TempDir()}
	dir, err := rundir.Open(p.path("runs/default"))
	if err != nil {
		t.Fatal(err)
	}
	release, err := dir.Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	before := p.tree("runs/default")
	out := p.toolcanary(0, "query", "--format=csv", "SELECT run, count(*), count(unchecked), (SELECT count(*) FROM verdicts WHERE NOT built_in) FROM trials GROUP BY run")
	p.wantText(out.stdout, "default,5,0,6")
	p.wantText(out.stderr, madeAgain, "temporary copy")
	p.wantText(p.toolcanary(0, "export", "--format=csv", "--out", "exported").stdout, "exported/")
	if !maps.Equal(before, p.tree("runs/default")) {
		t.Error("reading the run changed it")
	}
	if left, _ := os.ReadDir(strings.TrimPrefix(p.env[0], "TMPDIR=")); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
	p.lose(p.filesOf("events")[0])
	p.wantText(p.toolcanary(2, "query", "from trials").stderr, "have no events")
}

func TestOldTablesOutliveTheirEvents(t *testing.T) {
	t.Parallel()
	p := withOldTables(t, "runs/default")
	before := p.snapshot("runs/default/tables/*")
	p.lose("events")
	p.wantText(p.toolcanary(2, "query", "from trials").stderr, "5 trials of the run's tables have no events")
	if !maps.Equal(before, p.snapshot("runs/default/tables/*")) {
		t.Error("the only record of those trials was changed")
	}
}

func TestNewEventsAreScoredWithThePropertiesOfTheLastVerify(t *testing.T) {
	t.Parallel()
	p := shop(t, "conditions: [baseline]\nmodels: [{baseline: bm25}]\n")
	p.toolcanary(1, "run", "--seeds", "1", "--blocking", "no-calls: never call")
	p.toolcanary(0, "generate", "--seeds", "1,2")
	p.toolcanary(0, "execute")
	p.wantText(p.toolcanary(0, "query", "from trials").stderr, "warning: the tables of runs/default are out of date")
	p.wantText(p.toolcanary(0, "analyze").stderr, madeAgain)
	const verdict = "SELECT n_trials, holds, blocking FROM verdicts WHERE property = 'no-calls'"
	p.wantRows(verdict, "6,false,true")
	p.lose("tables")
	if got := p.csv(verdict); got != "6,false,true" {
		t.Errorf("query made the verdict %q", got)
	}
}

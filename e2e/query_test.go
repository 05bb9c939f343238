package e2e_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"golang.org/x/text/encoding/unicode"
)

// withStoredRun is a project with a copy of a whole run at each of roots.
func withStoredRun(t *testing.T, roots ...string) *project {
	t.Helper()
	p := newProject(t, nil)
	for _, root := range roots {
		p.deriveStored("format-1-tables", root)
	}
	return p
}

func TestQueryTakesSQLAsItIsSaved(t *testing.T) {
	t.Parallel()
	p := withStoredRun(t, "runs/default", "runs/other")
	const sql = "-- Cases; all of them\r\nSET VARIABLE sign = 'é';\r\nSELECT count(*), getvariable('sign') /* ; */\r\nFROM cases;\r\n-- The end"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sql)
	for _, saved := range []string{sql, "\ufeff" + sql, wide} {
		p.write("q.sql", saved)
		if got := p.csv("--file=q.sql"); got != "6,é" {
			t.Errorf("%q gave %q", saved, got)
		}
	}
	p.wantText(p.exec(0, "sh", "-c", "toolcanary query --format csv - < q.sql").stdout, "\n6,é")
	p.wantText(p.exec(0, "sh", "-c", "toolcanary query --format csv --run runs/* --file q.sql").stdout, "\n12,é")

	p.write("broken.sql", strings.Replace(sql, "FROM cases", "FROM kases", 1))
	p.write("huge.sql", strings.Repeat("SELECT 1;", 1<<17))
	for args, want := range map[string]string{
		"--file broken.sql":         "broken.sql:4: ",
		"--file - < broken.sql":     "stdin:4: ",
		"--file huge.sql":           "over the limit",
		"--file none.sql":           "no such file",
		"--file q.sql 'select 1'":   "one of --file",
		"--named failing-case":      `Did you mean "failing-cases"`,
		"--run runs/default none 1": "one argument",
	} {
		p.wantText(p.exec(2, "sh", "-c", "toolcanary query "+args).stderr, want)
	}
}

func TestALargeResultStreams(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the peak is read from /proc")
	}
	t.Parallel()
	p := withStoredRun(t, "runs/default")
	const rows, rowBytes = 120 * 8000, 1000
	command := p.command("toolcanary", "query", "--format", "arrow", "SET threads = 2; SELECT repeat(trial_id || i % 10, 59) FROM range(8000) r(i), trials")
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var got, peakKiB int64
	if stream, err := ipc.NewReader(out); err == nil {
		for stream.Next() {
			if got += stream.RecordBatch().NumRows(); peakKiB == 0 && got > rows*9/10 {
				peakKiB = peakKiBOf(command.Process)
			}
		}
	}
	_, _ = io.Copy(io.Discard, out)
	if err := command.Wait(); err != nil || got != rows {
		t.Fatalf("%d rows of %d: %v", got, rows, err)
	}
	if t.Logf("a peak of %d MiB, for a result of %d MiB", peakKiB>>10, rows*rowBytes>>20); peakKiB == 0 || peakKiB<<10 > rows*rowBytes/2 {
		t.Error("the result was held in memory")
	}
}

package importer_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/ingest"
	"toolcanary/ingest/internal/importer"
	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/fault"
)

// logs is a folder of logs, with a run in it.
type logs struct {
	*testing.T
	dir string
}

func newLogs(t *testing.T) logs { return logs{t, t.TempDir()} }

func (l logs) run() string { return filepath.Join(l.dir, "run") }

// conversation is a line of a chat log, with a call to each tool.
func conversation(labels, prompt string, tools ...string) string {
	line := fmt.Sprintf(`{%s"messages":[{"role":"user","content":%q}`, labels, prompt)
	for i, name := range tools {
		line += fmt.Sprintf(`,{"role":"assistant","tool_calls":[{"id":"c%d","type":"function","function":{"name":%q,"arguments":"{}"}}]},`+
			`{"role":"tool","tool_call_id":"c%[1]d","content":"ok"}`, i, name)
	}
	return line + "]}\n"
}

// add writes a log and imports it.
func (l logs) add(status int, name, content string, opts ingest.ImportOptions) {
	l.Helper()
	opts.Dir, opts.From = l.run(), []string{filepath.Join(l.dir, name)}
	if err := os.WriteFile(opts.From[0], []byte(content), 0o666); err != nil {
		l.Fatal(err)
	}
	if err := ingest.Import(l.Context(), opts); fault.ExitStatus(err) != status {
		l.Fatalf("%s: want exit %d, got %v", name, status, err)
	}
}

func rowsIn[Row any](l logs, t table.Table[Row], describe func(Row) string) string {
	l.Helper()
	dir, err := rundir.Open(l.run())
	if err != nil {
		l.Fatal(err)
	}
	rows, err := t.Read(dir)
	if err != nil {
		l.Fatal(err)
	}
	var all []string
	for _, row := range rows {
		all = append(all, describe(row))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func (l logs) want(got, want string) {
	l.Helper()
	if got != want {
		l.Errorf("got %q, want %q", got, want)
	}
}

func (l logs) rejects() string {
	l.Helper()
	return rowsIn(l, table.Rejects, func(r table.Reject) string { return fmt.Sprint(filepath.Base(r.Source), ":", r.Line) })
}

func TestTracesThatShareAKeyStayApart(t *testing.T) {
	l := newLogs(t)
	const task = `"task_id":"t","trial":3,`
	l.add(0, "a.jsonl", conversation(task, "Go", "a")+conversation(task, "Go", "b")+conversation("", "Hi", "c")+conversation("", "Hi", "c")+conversation("", "Bye", "d"), ingest.ImportOptions{})
	l.add(0, "b.jsonl", conversation(task, "Go", "e"), ingest.ImportOptions{})
	l.add(0, "b.jsonl", conversation(task, "Go", "e"), ingest.ImportOptions{Condition: "v2"})
	cases := map[string]string{"t": "t"}
	l.want(rowsIn(l, table.Trials, func(row table.Trial) string {
		cases[row.CaseID] = cmp.Or(cases[row.CaseID], row.FirstTool)
		return fmt.Sprintf("%s:%s/%d/%d", row.FirstTool, cases[row.CaseID], row.Seed, row.Repeat)
	}), "a:t/3/0 b:t/3/1 c:c/0/0 c:c/0/1 d:d/0/0 e:t/3/0 e:t/3/2")
}

func TestRejectsFollowTheirLog(t *testing.T) {
	l, bad := newLogs(t), `{"messages":[{"role":`+"\n"
	one, two := conversation("", "One", "a"), conversation("", "Two", "b")
	for _, step := range []struct {
		name, content string
		status        int
		want          string
	}{
		{"a.jsonl", one + two + bad, 2, "a.jsonl:3"},
		{"a.jsonl", one + two + bad, 2, "a.jsonl:3"},
		{"renamed.jsonl", one + two + bad, 2, "renamed.jsonl:3"},
		{"head.jsonl", one, 0, "renamed.jsonl:3"},
		{"renamed.jsonl", conversation("", "After a rotation", "c"), 0, "renamed.jsonl:3"},
		{"junk.jsonl", bad, 2, "junk.jsonl:1 renamed.jsonl:3"},
		{"junk.jsonl", bad, 2, "junk.jsonl:1 renamed.jsonl:3"},
		{"junk.jsonl", conversation("", "Mended", "d"), 0, "renamed.jsonl:3"},
		{"mended.jsonl", one + two + conversation("", "Three", "e"), 0, ""},
	} {
		l.add(step.status, step.name, step.content, ingest.ImportOptions{})
		l.want(l.rejects(), step.want)
	}
	l.want(rowsIn(l, table.Calls, func(c table.Call) string { return c.Tool }), "a b c d e")
}

// take imports what a reader of spans would give: traces with ids of their own.
func (l logs) take(file, model string, tools ...string) []table.StoredReject {
	l.Helper()
	given := trace.Trace{ID: "span-trace", Model: model, At: trace.Place{File: file, Line: 1}}
	for i, name := range tools {
		given.Events = append(given.Events, event.Body{Type: event.Reply, Turn: int32(i + 1)}, event.Body{Type: event.Call, Turn: int32(i + 1), Tool: name})
	}
	rejects, err := importer.ImportOne(l.Context(), l.run(), given)
	if err := cmp.Or(err, ingest.Run(l.Context(), ingest.Options{Dir: l.run()})); err != nil {
		l.Fatal(err)
	}
	return rejects
}

func TestAFragmentIsRejectedUntilItsWholeComes(t *testing.T) {
	l := newLogs(t)
	calls := func() string {
		return rowsIn(l, table.Calls, func(c table.Call) string { return fmt.Sprint(c.Step, c.Tool) })
	}
	l.take("first", "", "a", "c")
	if rejects := l.take("second", "m", "b"); len(rejects) != 1 || !strings.Contains(rejects[0].Reason, "in one command") {
		t.Errorf("got the rejects %v", rejects)
	}
	l.take("first", "", "a", "c")
	l.want(calls()+" "+l.rejects(), "1a 2c second:1")
	l.take("first", "m", "a", "b", "c")
	l.take("second", "m", "b")
	l.want(calls()+" "+l.rejects(), "1a 2b 3c ")
}

// A kill loses whole event files. Importing again must give each trace the key that it would have had.
func TestAnImportResumesAfterLosingFiles(t *testing.T) {
	importer.SetTracesInFile(t, 3)
	var lines []string
	for i := range 10 {
		lines = append(lines, conversation(`"task_id":"t",`, "Go", fmt.Sprint("tool", i)))
	}
	whole, resumed := newLogs(t), newLogs(t)
	whole.add(0, "a.jsonl", strings.Join(lines, ""), ingest.ImportOptions{})
	resumed.add(0, "a.jsonl", strings.Join(lines[:6], ""), ingest.ImportOptions{})
	resumed.add(0, "a.jsonl", strings.Join(lines, ""), ingest.ImportOptions{})
	describe := func(row table.Trial) string { return fmt.Sprint(row.TrialID, row.FirstTool, row.Attempt) }
	resumed.want(rowsIn(resumed, table.Trials, describe), rowsIn(whole, table.Trials, describe))
	if files, _ := filepath.Glob(filepath.Join(resumed.run(), "events", "*")); len(files) != 4 {
		t.Errorf("ten traces, three to a file, gave %v", files)
	}
}

func TestBadFlagsMakeNoRun(t *testing.T) {
	l := newLogs(t)
	for _, opts := range []ingest.ImportOptions{{Condition: "attack_flood"}, {Condition: "shuffled"}, {Condition: "a b"}, {Format: "csv"}} {
		l.add(2, "a.jsonl", conversation("", "Go", "a"), opts)
	}
	for _, content := range []string{"", "no log\n", `{"messages":[`} {
		l.add(2, "a.jsonl", content, ingest.ImportOptions{})
	}
	if _, err := os.Stat(l.run()); err == nil {
		t.Error("an empty run was left behind")
	}
}

func TestAnotherVerdictIsRejectedAsSuch(t *testing.T) {
	l := newLogs(t)
	l.add(0, "a.jsonl", conversation(`"reward":1,`, "Go", "a"), ingest.ImportOptions{})
	l.add(2, "a.jsonl", conversation(`"reward":0,`, "Go", "a"), ingest.ImportOptions{})
	if reason := rowsIn(l, table.Rejects, func(r table.Reject) string { return r.Reason }); !strings.Contains(reason, "another reward") {
		t.Errorf("got %q", reason)
	}
}

func TestOnlyUTF8IsStored(t *testing.T) {
	l := newLogs(t)
	if os.WriteFile(filepath.Join(l.dir, "caf\xe9.jsonl"), nil, 0o666) != nil {
		t.Skip("the file system allows no such name")
	}
	l.add(2, "a.jsonl", conversation("", "Hi", "a"), ingest.ImportOptions{Model: "caf\xe9"})
	for range 2 {
		l.add(2, "caf\xe9.jsonl", conversation("", "Go", "a")+`{"messages":[`, ingest.ImportOptions{})
	}
	l.want(rowsIn(l, table.Trials, func(row table.Trial) string { return filepath.Base(row.SourceName) })+" "+l.rejects(), "caf\uFFFD.jsonl caf\uFFFD.jsonl:2")
}

func TestScrubbingReachesNamesThatAreText(t *testing.T) {
	l := newLogs(t)
	l.add(0, "a.jsonl", conversation("", "Go", "mail dana@corp.com", "look_up"), ingest.ImportOptions{Scrub: true})
	if got := rowsIn(l, table.Calls, func(c table.Call) string { return c.Tool }); strings.Contains(got, "dana") || !strings.HasPrefix(got, "look_up mail ") {
		t.Errorf("got %q", got)
	}
}

func TestScoredRecordsArePrivateAndSpareOtherFiles(t *testing.T) {
	l := newLogs(t)
	l.add(0, "a.jsonl", conversation("", "Go", "a"), ingest.ImportOptions{})
	mine := filepath.Join(l.run(), rundir.ScoredDir, "by-hand.csv")
	if err := os.WriteFile(mine, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	l.add(0, "b.jsonl", conversation("", "Hi", "b"), ingest.ImportOptions{})
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(mine), "*"))
	if len(files) != 3 || !slices.Contains(files, mine) {
		t.Errorf("got %v", files)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}
}

func TestABooleanRewardIsAVerdict(t *testing.T) {
	l := newLogs(t)
	l.add(0, "a.jsonl", conversation(`"reward":true,`, "Go", "a")+conversation(`"reward":false,`, "Hi", "b"), ingest.ImportOptions{})
	l.want(rowsIn(l, table.Trials, func(row table.Trial) string { return fmt.Sprint(row.FirstTool, *row.Reward, *row.Success) }), "a1 true b0 false")
}

func TestARunAmongItsLogsIsNoLog(t *testing.T) {
	l := newLogs(t)
	l.add(0, "a.jsonl", conversation("", "Go", "a"), ingest.ImportOptions{})
	if err := ingest.Import(t.Context(), ingest.ImportOptions{Dir: l.run(), From: []string{l.dir}}); err != nil {
		t.Error(err)
	}
}

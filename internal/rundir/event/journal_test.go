package event

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/rundir"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func attemptAt(caseID string, number int32, ended Ending) Attempt {
	key := Key{Model: "m", Condition: "full", Seed: 1, CaseID: caseID}
	return Attempt{Header{TrialID: key.ID(), Key: key, Attempt: number, Fingerprint: "f"}, []Body{
		{Type: Start, Tools: `["a"]`, TimeMicros: 1},
		{Type: Message, Role: "system", Text: "Be brief, " + caseID},
		{Type: Reply, Turn: 1, Text: "<é>\n", PromptTokens: new(int64(0))},
		{Type: Call, Turn: 1, Tool: "a", Salvaged: new(false)},
		{Type: End, Turn: 1, Ended: ended},
	}}
}

func sealed(dir *rundir.Dir) (attempts []Attempt) {
	for attempt, err := range Attempts(dir) {
		attempts = append(attempts, must(attempt, err))
	}
	return attempts
}

// A process may die after any byte of the journal: the whole lines survive, and nothing else.
func TestJournalCutAtEveryByte(t *testing.T) {
	source := must(rundir.Create(t.TempDir()))
	j := must(OpenJournal(source, WholeRun))
	done, open := attemptAt("done", 1, EndedAnswer), attemptAt("open", 1, EndedInfra)
	check(t, j.SaveReply(done.Header, 1, []byte(`"d"`)), j.SaveReply(open.Header, 1, []byte(`"o"`)), j.SaveAttempt(done), j.SaveAttempt(open))
	name := j.segment.name()
	content := must(source.ReadFile(name))
	check(t, j.Close())

	lines := 0
	for size := 0; size <= len(content); size++ {
		atLineEnd := size > 0 && content[size-1] == '\n'
		if atLineEnd && !bytes.HasPrefix(content[bytes.LastIndexByte(content[:size-1], '\n')+1:], []byte(`{"defines"`)) {
			lines++
		}
		if !atLineEnd && size%37 != 0 && content[size] != '\n' {
			continue
		}
		dir := must(rundir.Create(t.TempDir()))
		check(t, dir.CommitBytes(name, content[:size]), SealLeftovers(dir))
		j := must(OpenJournal(dir, WholeRun))
		want := []Attempt{done, open}[:max(0, lines-2)]
		if diff := cmp.Diff(want, append([]Attempt{}, sealed(dir)...)); diff != "" {
			t.Errorf("after %d lines:\n%s", lines, diff)
		}
		got := fmt.Sprintf("%s%s", j.Reply(done.Header, 1), j.Reply(open.Header, 1))
		if want := []string{``, `"d"`, `"d""o"`, `"o"`, `"o"`}[lines]; got != want {
			t.Errorf("after %d lines the open replies are %s, want %s", lines, got, want)
		}
		check(t, j.Close())
	}
}

func TestDeathBetweenSealingAndDeletingDoublesNothing(t *testing.T) {
	dir := must(rundir.Create(t.TempDir()))
	j := must(OpenJournal(dir, WholeRun))
	check(t, j.SaveAttempt(attemptAt("a", 1, EndedAnswer)))
	name := j.segment.name()
	if mode := must(os.Stat(dir.LocalPath(name))).Mode().Perm(); mode&0o077 != 0 {
		t.Errorf("others may read the journal: %s", mode)
	}
	content := must(dir.ReadFile(name))
	check(t, j.Close(), dir.CommitBytes(name, content), SealLeftovers(dir))
	if got := sealed(dir); len(got) != 1 || len(must(dir.List(rundir.JournalDir))) != 0 {
		t.Errorf("%d attempts, and a journal of %v", len(got), must(dir.List(rundir.JournalDir)))
	}
}

func TestRepliesUnderAnotherFingerprintAreNotReused(t *testing.T) {
	j := must(OpenJournal(must(rundir.Create(t.TempDir())), WholeRun))
	header := attemptAt("a", 1, EndedInfra).Header
	check(t, j.SaveReply(header, 1, []byte(`1`)))
	if header.Fingerprint = "other"; j.Reply(header, 1) != nil {
		t.Error("a reply to another prompt was reused")
	}
	check(t, j.Close())
}

func TestTheFirstFinishedAttemptCounts(t *testing.T) {
	ranked := []Attempt{attemptAt("a", 2, EndedAnswer), attemptAt("a", 3, EndedCutOff), attemptAt("a", 4, EndedInfra), attemptAt("a", 1, EndedInfra)}
	for i, a := range ranked {
		for k, b := range ranked {
			if a.Supersedes(b) != (i < k) {
				t.Errorf("attempt %d supersedes %d: %v", a.Attempt, b.Attempt, a.Supersedes(b))
			}
		}
	}
}

func TestRotationKeepsOpenRepliesAndShardsHandThemOver(t *testing.T) {
	defer func(size int) { sealAfterBytes = size }(sealAfterBytes)
	sealAfterBytes = 2000
	dir := must(rundir.Create(t.TempDir()))
	j := must(OpenJournal(dir, "1-of-2"))
	open := attemptAt("open", 1, EndedInfra).Header
	check(t, j.SaveReply(open, 1, []byte(`1`)), j.SaveReply(open, 2, []byte(`2`)))
	for i := range 20 {
		check(t, j.SaveAttempt(attemptAt(fmt.Sprint(i), 1, EndedAnswer)))
	}
	check(t, j.Close())
	if files := must(Files(dir)); len(files) < 3 || len(sealed(dir)) != 20 {
		t.Errorf("%d attempts in %d files", len(sealed(dir)), len(files))
	}
	for _, next := range []struct{ owner, want string }{{"2-of-2", ""}, {"1-of-2", "12"}, {WholeRun, "12"}} {
		j := must(OpenJournal(dir, next.owner))
		if got := fmt.Sprintf("%s%s", j.Reply(open, 1), j.Reply(open, 2)); got != next.want {
			t.Errorf("%s finds the replies %q, want %q", next.owner, got, next.want)
		}
		check(t, j.Close())
	}
}

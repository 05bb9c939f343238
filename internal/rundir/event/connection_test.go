package event

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/rundir"
)

func connected(t testing.TB, dir *rundir.Dir, id string, results ...string) *ConnectionLog {
	t.Helper()
	log, err := StartConnection(dir, Attempt{Header: Header{TrialID: id, Key: Key{Model: "m"}, Attempt: 1, Origin: Served}, Events: []Body{{Type: Start}}})
	for i, result := range results {
		for _, text := range []string{"", result} { // as a live call is saved: before its result, and with it
			err = cmp.Or(err, log.SaveTurn([]Body{{Type: Reply, Turn: int32(i + 1)}, {Type: Call, Turn: int32(i + 1), Result: text}}))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestSealingTakesEachEndedConnectionOnce(t *testing.T) {
	dir, err := rundir.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	wantSealed := func(want string, errs ...error) {
		t.Helper()
		if err := cmp.Or(append(errs, SealLeftovers(dir))...); err != nil {
			t.Fatal(err)
		}
		var got []string
		for a, err := range Attempts(dir) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprintf("%s#%d:%d:%s", a.TrialID, a.Repeat, len(a.Events), a.Events[len(a.Events)-2].Result))
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Fatalf("sealed %q, want %q", got, want)
		}
	}
	open, torn := connected(t, dir, "open", "x"), connected(t, dir, "torn", "y", "z")
	_, tearErr := torn.file.WriteString(`[{"turn":3,"ty`)
	journal, readErr := os.ReadFile(torn.file.Name())
	wantSealed("torn#0:6:z", tearErr, readErr, torn.Close(), connected(t, dir, "empty").Close())
	if left, err := Connections(dir); err != nil || len(left) != 1 || left[0].TrialID != "open" {
		t.Errorf("still open: %v, %v", left, err)
	}
	// As if the first seal had died before it removed the journal.
	wantSealed("open#1:4:x torn#0:6:z", os.WriteFile(torn.file.Name(), journal, 0o600), open.Close())
	if left, _ := os.ReadDir(dir.LocalPath(connectionsDir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func FuzzReadConnection(f *testing.F) {
	dir, err := rundir.Create(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	log := connected(f, dir, "seed", "x", "y")
	seed, err := os.ReadFile(log.file.Name())
	if err = cmp.Or(err, log.Close()); err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(log.file.Name(), content, 0o600); err != nil {
			t.Fatal(err)
		}
		if a, err := readConnection(dir, connectionsDir+"/seed.jsonl"); err == nil && a.Events != nil && (a.Events[0].Type != Start || a.End().Type != End) {
			t.Errorf("read %v", a)
		}
	})
}

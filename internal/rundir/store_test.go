package rundir

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// memory is a bucket that several machines share.
type memory struct {
	mu       sync.Mutex
	content  map[string]string
	modified map[string]time.Time
	down     error
}

func inMemory(t *testing.T) *memory {
	m := &memory{content: map[string]string{}, modified: map[string]time.Time{}}
	UseStore(func(string) (Store, error) { return m, nil })
	t.Cleanup(func() { UseStore(nil) })
	t.Setenv("TOOLCANARY_CACHE", t.TempDir())
	return m
}

func (m *memory) Address() string { return "memory" }

func (m *memory) Version(key string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	content, found := m.content[key]
	if !found && m.down == nil {
		return "", fs.ErrNotExist
	}
	return content, m.down
}

func (m *memory) List(prefix string) (objects []Object, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(m.content)) {
		if rest, found := strings.CutPrefix(key, prefix); found && strings.Contains(rest, "/") {
			objects = append(objects, Object{Key: prefix + strings.SplitAfter(rest, "/")[0]})
		} else if found {
			objects = append(objects, Object{Key: key, Modified: m.modified[key]})
		}
	}
	return slices.Compact(objects), nil
}

func (m *memory) Download(key string, to *os.File) error {
	content, err := m.Version(key)
	_, writeErr := to.WriteString(content)
	return errors.Join(err, writeErr)
}

func (m *memory) Upload(key string, from io.ReadSeeker) error {
	content, err := io.ReadAll(from)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.content[key], m.modified[key] = string(content), time.Now()
	return err
}

func (m *memory) Delete(key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.content, key)
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// onNewMachine opens the run with an empty mirror.
func onNewMachine(t *testing.T) *Dir {
	t.Setenv("TOOLCANARY_CACHE", t.TempDir())
	return must(Create("s3://bucket/run"))
}

func TestRootOnDiskAndInAStore(t *testing.T) {
	inMemory(t)
	for _, place := range []string{t.TempDir() + "/new", "s3://bucket/nights/", "S3://bucket"} {
		root := must(OpenRoot(place))
		release := must(root.Lock())
		if _, err := must(OpenRoot(place)).Lock(); !errors.Is(err, ErrBusy) {
			t.Errorf("%s: a second lock gave %v", place, err)
		}
		if _, err := root.ReadFile("state.json"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: a missing file gave %v", place, err)
		}
		for _, name := range []string{"b", "a", "ab"} {
			check(t, must(Create(root.Join(name))).CommitBytes("events/1.parquet", []byte(name)))
		}
		check(t, root.CommitBytes("state.json", []byte("{}")), root.CommitBytes("notes/mine.txt", nil), root.DeleteRun("a"), root.DeleteRun("notes"))
		if runs := must(root.Runs()); !slices.Equal(runs, []string{"ab", "b"}) {
			t.Errorf("%s: runs %q", place, runs)
		}
		must(root.ReadFile("notes/mine.txt"))
		if _, err := root.ReadFile("a/events/1.parquet"); err == nil || root.DeleteRun("..") == nil {
			t.Errorf("%s: the deleted run is still there, or the parent was taken for a run", place)
		}
		release()
	}
}

func TestAMirrorFollowsTheStore(t *testing.T) {
	store := inMemory(t)
	writer, reader := onNewMachine(t), onNewMachine(t)
	for _, content := range []string{"one", "two"} {
		check(t, writer.CommitBytes("tables/t.parquet", []byte(content)))
		if got := must(os.ReadFile(must(reader.LocalCopy()) + "/tables/t.parquet")); string(got) != content {
			t.Errorf("the copy holds %q, want %q", got, content)
		}
	}
	check(t, writer.Remove("tables/t.parquet"), writer.CommitBytes("journal/all.jsonl", nil))
	if _, err := os.Stat(must(reader.LocalCopy()) + "/tables/t.parquet"); err == nil || len(store.content) != 1 {
		t.Errorf("a removed table is still mirrored, or a journal was uploaded: %v", slices.Collect(maps.Keys(store.content)))
	}
}

func TestAFileThatOnlySeemedMissingStopsTheWork(t *testing.T) {
	store := inMemory(t)
	dir, outage := onNewMachine(t), errors.New("outage")
	store.down = outage
	dir.Exists(PlanFile)
	store.down = nil
	if err := dir.CommitBytes(PoolFile, nil); !errors.Is(err, outage) {
		t.Errorf("got %v", err)
	}
}

func TestAPartSeesOnlyItsOwnEvents(t *testing.T) {
	inMemory(t)
	for _, dir := range []*Dir{must(Create(t.TempDir())), onNewMachine(t)} {
		one, ten := dir.Part("1"), dir.Part("10")
		check(t, one.CommitBytes(one.EventsFile("a"), nil), ten.CommitBytes(ten.EventsFile("b"), nil))
		if mine, all := must(one.List(EventsDir)), must(dir.List(EventsDir)); !slices.Equal(mine, []string{"events/1.a.parquet"}) || len(all) != 2 {
			t.Errorf("the part lists %q, and the run %q", mine, all)
		}
	}
}

func TestMachinesTakeTurns(t *testing.T) {
	inMemory(t)
	var inside atomic.Int32
	var machines sync.WaitGroup
	for _, dir := range []*Dir{onNewMachine(t), onNewMachine(t), onNewMachine(t)} {
		machines.Go(func() {
			defer must(dir.LockSetup())()
			if inside.Add(1) > 1 {
				t.Error("two machines hold the lock")
			}
			time.Sleep(20 * time.Millisecond)
			inside.Add(-1)
		})
	}
	machines.Wait()
}

func TestALapsedLeasePassesOnAndItsHolderStops(t *testing.T) {
	store := inMemory(t)
	first, second := onNewMachine(t), onNewMachine(t)
	defer must(first.Lock())()
	if _, err := second.Lock(); !errors.Is(err, ErrBusy) {
		t.Fatalf("a held lease gave %v", err)
	}
	held := first.remote.leases[0]
	held.renewed = held.renewed.Add(-2 * leaseTerm)
	store.modified[held.key(held.name)] = held.renewed
	must(second.Lock())()
	if err := first.CommitBytes(PlanFile, nil); err == nil || !strings.Contains(err.Error(), "took over") {
		t.Errorf("the old holder's commit gave %v", err)
	}
}

func TestUnusedMirrorsAreDropped(t *testing.T) {
	inMemory(t)
	old, journaled, recent := must(Create("s3://b/old")), must(Create("s3://b/journaled")), must(Create("s3://b/recent"))
	long := time.Now().Add(-2 * keepUnusedFor)
	check(t, journaled.CommitBytes("journal/all.jsonl", nil), os.Chtimes(old.LocalPath(usedMark), long, long), os.Chtimes(journaled.LocalPath(usedMark), long, long))
	must(Create("s3://b/new"))
	for dir, want := range map[*Dir]bool{old: false, journaled: true, recent: true} {
		if _, err := os.Stat(dir.local); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}

func TestBadAddresses(t *testing.T) {
	inMemory(t)
	for _, address := range []string{"s3://", "s3:///run", "s3://b/../x", "s3://id:hunter2@b/x", "s3://b/x?endpoint=y", "gs://b/x"} {
		if _, err := Create(address); err == nil || !strings.Contains(err.Error(), "s3://BUCKET/FOLDER") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

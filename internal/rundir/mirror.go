package rundir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
)

// A run in an object store has a mirror on each machine that opens it, for its journals and for copies of the files read.
const (
	usedMark        = ".used"
	versionPrefix   = ".version-"
	keepUnusedFor   = 3 * 24 * time.Hour
	downloadsAtOnce = 8
)

func mirrorOf(store Store, address []string) (string, error) {
	unusable := func(err error) error {
		return fault.Input("TOOLCANARY_CACHE", "a run in an object store needs a folder on this machine too: "+err.Error(), "Set it to a folder of your own.")
	}
	cache := os.Getenv("TOOLCANARY_CACHE")
	if cache == "" {
		users, err := os.UserCacheDir()
		if err != nil {
			return "", unusable(err)
		}
		cache = filepath.Join(users, "toolcanary")
	}
	mirrors := filepath.Join(cache, "mirrors")
	mirror := filepath.Join(mirrors, digest.Of(store.Address())[:8], filepath.Join(address...))
	if _, err := os.Stat(filepath.Join(mirror, usedMark)); err != nil {
		dropUnusedMirrors(mirrors)
	}
	if err := cmp.Or(os.MkdirAll(mirror, 0o700), os.WriteFile(filepath.Join(mirror, usedMark), []byte{'\n'}, 0o600)); err != nil {
		return "", unusable(err)
	}
	return mirror, nil
}

// dropUnusedMirrors keeps a node's disk from filling night by night. It spares a folder that is, or holds, a mirror in use or a journal.
func dropUnusedMirrors(folder string) (spared bool) {
	entries, _ := os.ReadDir(folder)
	isMirror := false
	for _, entry := range entries {
		inner := filepath.Join(folder, entry.Name())
		if entry.Name() == usedMark {
			info, err := entry.Info()
			isMirror, spared = true, spared || err != nil || time.Since(info.ModTime()) < keepUnusedFor
		} else if entry.IsDir() && dropUnusedMirrors(inner) || filepath.Base(folder) == JournalDir {
			spared = true
		}
	}
	if isMirror && !spared {
		_ = os.RemoveAll(folder)
	}
	return spared
}

// open opens the local copy of name, which it first brings up to date.
func (d *Dir) open(name string) (*os.File, error) {
	local := d.LocalPath(name)
	if !d.inStore(name) {
		return os.Open(local)
	}
	version, err := d.remote.version(name)
	if err != nil {
		return nil, err
	}
	note := filepath.Join(filepath.Dir(local), versionPrefix+filepath.Base(local))
	if file, err := os.Open(local); err == nil {
		if noted, err := os.ReadFile(note); err == nil && string(noted) == describeCopy(file, version) {
			return file, nil
		}
		_ = file.Close()
	}
	if err := os.MkdirAll(filepath.Dir(local), 0o777); err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(filepath.Dir(local), downloadPrefix+rand.Text()))
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := cmp.Or(d.remote.store.Download(d.remote.key(name), file), file.Sync()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	if err := cmp.Or(os.Rename(file.Name(), local), os.WriteFile(note, []byte(describeCopy(file, version)), 0o666)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// A reader downloads without a lock, so its temporary files must not look like those that Lock sweeps away.
const downloadPrefix = ".download-"

// describeCopy ties a version to one local file, so that a copy that was replaced or edited since is fetched again.
func describeCopy(file *os.File, version string) string {
	info, err := file.Stat()
	if err != nil {
		return rand.Text()
	}
	return fmt.Sprintln(version, info.Size(), info.ModTime().UnixNano())
}

// LocalCopy returns a folder of this machine that has the run's events, grades and tables as they are now, for DuckDB.
func (d *Dir) LocalCopy() (string, error) {
	if d.remote == nil {
		return d.local, nil
	}
	var downloads errgroup.Group
	downloads.SetLimit(downloadsAtOnce)
	for _, folder := range []string{".", EventsDir, GradesDir, RejectsDir, TablesDir} {
		downloads.Go(func() error { return d.dropOutdatedCopies(folder) })
		names, err := d.List(folder)
		if err != nil {
			return "", cmp.Or(err, downloads.Wait())
		}
		for _, name := range names {
			downloads.Go(func() error {
				file, err := d.open(name)
				if err != nil {
					return err
				}
				return file.Close()
			})
		}
	}
	return d.local, downloads.Wait()
}

func (d *Dir) dropOutdatedCopies(folder string) error {
	copies, _, err := (&Dir{root: d.local, local: d.local}).entries(folder, "")
	names, listErr := d.List(folder)
	if err := cmp.Or(err, listErr); err != nil {
		return err
	}
	for _, name := range copies {
		if _, found := slices.BinarySearch(names, name); !found {
			if err := os.Remove(d.LocalPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

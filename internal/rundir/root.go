package rundir

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"toolcanary/internal/util/fault"
)

// Root is a folder of runs, on disk or in an object store, with some small files of its own.
type Root struct{ dir *Dir }

// OpenRoot opens a folder of runs. One that is missing has none, and is made by the first Lock or Commit.
func OpenRoot(root string) (*Root, error) {
	dir, err := at(root)
	if err != nil {
		return nil, err
	}
	return &Root{dir}, nil
}

// String is the path that the root was opened with.
func (r *Root) String() string { return r.dir.root }

// Join is the path of a run or a file in the root, as Open and --run take it.
func (r *Root) Join(name string) string { return r.dir.Place(name) }

// Runs returns the sorted names of the folders that hold a manifest.
func (r *Root) Runs() ([]string, error) {
	_, folders, err := r.dir.entries(".", "")
	var runs []string
	for _, folder := range folders {
		if r.dir.Exists(path.Join(folder, ManifestFile)) {
			runs = append(runs, folder)
		}
	}
	return runs, cmp.Or(err, r.dir.remote.err())
}

// Names lists the files and folders in a folder of the root, which may be missing.
func (r *Root) Names(folder string) ([]string, error) {
	files, folders, err := r.dir.entries(folder, "")
	return append(files, folders...), cmp.Or(err, r.dir.remote.err())
}

// HoldsOnlyTrials reports whether a run has nothing at its top but own and what the stages up to ingest write.
func (r *Root) HoldsOnlyTrials(run, own string) bool {
	names, err := r.Names(run)
	written := []string{own, ManifestFile, PoolFile, CasesFile, PlanFile, ServedFile, EventsDir, GradesDir, JournalDir, ScoredDir, TablesDir, stampsDir, inventoryDir}
	return err == nil && !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(written, path.Base(name)) })
}

// ReadFile returns the whole of name, or an error that is fs.ErrNotExist.
func (r *Root) ReadFile(name string) ([]byte, error) { return r.dir.ReadFile(name) }

// Commit replaces name with what write produces. Readers see all of it or none.
func (r *Root) Commit(name string, write func(io.Writer) error) error {
	return r.dir.Commit(name, write)
}

// CommitBytes is Commit for content that is already in memory.
func (r *Root) CommitBytes(name string, content []byte) error {
	return r.dir.CommitBytes(name, content)
}

// Remove deletes a file, if it is there.
func (r *Root) Remove(name string) error { return r.dir.Remove(name) }

// Lock keeps every other process, on any machine, from locking the root until release is called. If one has, the error is ErrBusy.
func (r *Root) Lock() (release func(), err error) {
	if err := os.MkdirAll(r.dir.local, 0o777); err != nil {
		return nil, r.dir.unwritable(err)
	}
	return r.dir.exclusive(runLock, false, "these runs")
}

// DeleteRun deletes a run, if it is there and no process has it locked. The manifest goes last, so Runs lists a half-deleted one.
func (r *Root) DeleteRun(name string) error {
	if !fs.ValidPath(name) || hidden(name) || strings.ContainsAny(name, `/\`) {
		return fault.Input(r.Join(name), "is not a run in "+r.String(), "Name a run by its folder alone.")
	}
	run, err := at(r.Join(name))
	if err != nil {
		return err
	}
	if !run.Exists(ManifestFile) {
		return run.remote.err()
	}
	release, err := run.Lock()
	if err != nil {
		return err
	}
	// A link to a run elsewhere is only unlinked.
	if info, statErr := os.Lstat(run.local); statErr == nil && info.IsDir() {
		if err = run.empty("."); err == nil {
			err = run.Remove(ManifestFile)
		}
	}
	if release(); err != nil {
		return err
	}
	return os.RemoveAll(run.local)
}

// empty deletes every file under a folder, but the manifest.
func (d *Dir) empty(folder string) error {
	files, folders, err := d.entries(folder, "")
	for _, name := range files {
		if err == nil && name != ManifestFile {
			err = d.Remove(name)
		}
	}
	for _, name := range folders {
		if err == nil {
			err = d.empty(name)
		}
	}
	return err
}

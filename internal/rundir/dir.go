// Package rundir is the only way to the files of a run: list, open, and commit
// a whole file. Names are relative to the run and use forward slashes.
package rundir

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"toolcanary/internal/fault"
)

// The files and folders of a run.
const (
	ManifestFile = "manifest.json"
	PoolFile     = "pool.json"
	CasesFile    = "cases.json"
	PlanFile     = "plan.json"
	EventsDir    = "events"
	JournalDir   = "journal"
	TablesDir    = "tables"
	SMVDir       = "smv"
	ReportDir    = "report"
	ReportFile   = ReportDir + "/index.html"
	stampsDir    = "stamps"
	lockFile     = ".lock"
)

// Dir is a run directory.
type Dir struct{ root string }

// Open opens an existing run whose format this program can read.
func Open(root string) (*Dir, error) {
	d := &Dir{root: root}
	if !d.Exists(ManifestFile) {
		return nil, fault.Input(root, "no run here: "+ManifestFile+" is missing", "Name a run with --run DIR, or make one with: toolcanary run")
	}
	if _, err := d.Manifest(); err != nil {
		return nil, err
	}
	return d, nil
}

// Create opens the run at root, and starts one if root is missing or empty.
func Create(root string) (*Dir, error) {
	d := &Dir{root: root}
	if d.Exists(ManifestFile) {
		return Open(root)
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, fault.Input(root, "cannot be a run directory: "+errors.Unwrap(err).Error(), "Name another with --run DIR.")
	}
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !hidden(e.Name()) }) {
		return nil, fault.Input(root, "holds other files and is not a run", "Name a new or empty folder with --run DIR. Nothing was written.")
	}
	return d, d.WriteManifest(Manifest{})
}

// hidden covers the lock, files being committed, and what file managers leave behind.
func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// String is the path that the run was opened with.
func (d *Dir) String() string { return d.root }

// LocalPath is where name lies on this machine: for messages, journals and DuckDB.
func (d *Dir) LocalPath(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

// Lock makes this process the run's only writer, until release is called or the process ends.
func (d *Dir) Lock() (release func(), err error) {
	lock := flock.New(d.LocalPath(lockFile), flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err != nil {
		return nil, fault.Input(d.root, "cannot be written to: "+err.Error(), "Copy the run to a folder of your own.")
	}
	if !held {
		return nil, fault.Input(d.root, "another toolcanary process is working on this run", "Wait for it to end, or name another run with --run DIR.")
	}
	return func() { _ = lock.Close() }, nil
}

// Exists reports whether name is there.
func (d *Dir) Exists(name string) bool {
	_, err := os.Stat(d.LocalPath(name))
	return err == nil
}

// List returns the sorted names of the files in a folder, which may be missing.
func (d *Dir) List(folder string) ([]string, error) {
	entries, err := os.ReadDir(d.LocalPath(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !hidden(entry.Name()) {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names, err
}

// Read calls use with the content of name, which is valid only until use returns.
func (d *Dir) Read(name string, use func(content *io.SectionReader) error) error {
	file, err := os.Open(d.LocalPath(name))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, info.Size()))
}

// ReadFile returns the whole of name.
func (d *Dir) ReadFile(name string) ([]byte, error) { return os.ReadFile(d.LocalPath(name)) }

// Commit replaces name with what write produces. Readers see all of it or none.
func (d *Dir) Commit(name string, write func(io.Writer) error) error {
	return CommitFile(d.LocalPath(name), write)
}

// CommitBytes is Commit for content that is already in memory.
func (d *Dir) CommitBytes(name string, content []byte) error {
	return d.Commit(name, Bytes(content))
}

// Remove deletes name, if it is there.
func (d *Dir) Remove(name string) error {
	if err := os.Remove(d.LocalPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("removing an outdated file: %w", err)
	}
	return nil
}

// Clear deletes the files of the given folders.
func (d *Dir) Clear(folders ...string) error {
	for _, folder := range folders {
		names, err := d.List(folder)
		for _, name := range names {
			err = errors.Join(err, d.Remove(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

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

	"toolcanary/internal/fault"
)

// The files and folders of a run.
const (
	ManifestFile     = "manifest.json"
	PoolFile         = "pool.json"
	CasesFile        = "cases.json"
	PlanFile         = "plan.json"
	EventsDir        = "events"
	GradesDir        = "grades"
	JournalDir       = "journal"
	ShardsDir        = "shards"
	TablesDir        = "tables"
	SMVDir           = "smv"
	ReportDir        = "report"
	ReportFile       = ReportDir + "/index.html"
	CertificatesFile = "certificates.json"
	stampsDir        = "stamps"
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

// OpenIfThere is Open for readers, to whom a run that has not started is one with no files.
func OpenIfThere(root string) (*Dir, error) {
	if d := (&Dir{root: root}); !d.Exists(ManifestFile) {
		return d, nil
	}
	return Open(root)
}

// IsAt reports whether root is another path to this run.
func (d *Dir) IsAt(root string) bool {
	mine, err := os.Stat(d.root)
	theirs, otherErr := os.Stat(root)
	return err == nil && otherErr == nil && os.SameFile(mine, theirs)
}

// Create opens the run at root, and starts one if root is missing or empty.
func Create(root string) (*Dir, error) {
	d := &Dir{root: root}
	if d.Exists(ManifestFile) {
		return Open(root)
	}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, d.unwritable(err)
	}
	if err := d.checkVacant(); err != nil {
		return nil, err
	}
	// The shards of a job array all start at once, and only one may write the first manifest.
	release, err := d.LockSetup()
	if err != nil {
		return nil, err
	}
	defer release()
	if d.Exists(ManifestFile) {
		return Open(root)
	}
	return d, d.WriteManifest(Manifest{})
}

func (d *Dir) checkVacant() error {
	entries, err := os.ReadDir(d.root)
	if err == nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !hidden(e.Name()) }) && !d.Exists(ManifestFile) {
		return fault.Input(d.root, "holds other files and is not a run", "Name a new or empty folder with --run DIR. Nothing was written.")
	}
	return err
}

// hidden covers the lock, files being committed, and what file managers leave behind.
func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// String is the path that the run was opened with.
func (d *Dir) String() string { return d.root }

// LocalPath is where name lies on this machine: for messages, journals and DuckDB.
func (d *Dir) LocalPath(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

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

// Clear deletes the files of a folder whose names end in suffix.
func (d *Dir) Clear(folder, suffix string) error {
	names, err := d.List(folder)
	for _, name := range names {
		if strings.HasSuffix(name, suffix) {
			err = errors.Join(err, d.Remove(name))
		}
	}
	return err
}

// CopyMissing copies the files of source's folder that d lacks.
func (d *Dir) CopyMissing(source *Dir, folder string) error {
	names, err := source.List(folder)
	for _, name := range names {
		if err == nil && !d.Exists(name) {
			err = source.Read(name, func(content *io.SectionReader) error {
				return d.Commit(name, func(w io.Writer) error {
					_, err := io.Copy(w, content)
					return err
				})
			})
		}
	}
	return err
}

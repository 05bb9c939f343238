// Package rundir is the only way to the files of a run: list, open, and commit
// a whole file, on disk or in an object store. Names are relative to the run and use forward slashes.
package rundir

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/internal/util/fault"
)

// The files and folders of a run.
const (
	ManifestFile     = "manifest.json"
	PoolFile         = "pool.json"
	CasesFile        = "cases.json"
	PlanFile         = "plan.json"
	ServedFile       = "served.json"
	EventsDir        = "events"
	GradesDir        = "grades"
	RejectsDir       = "rejects"
	JournalDir       = "journal"
	ShardsDir        = "shards"
	ScoredDir        = "scored" // ingest's own, and always on this machine
	TablesDir        = "tables"
	SMVDir           = "smv"
	ReportDir        = "report"
	ReportFile       = ReportDir + "/index.html"
	CertificatesFile = "certificates.json"
	stampsDir        = "stamps"
)

// Dir is a run directory.
type Dir struct {
	root   string
	local  string  // root, or the mirror of a run in an object store
	remote *remote // nil for a run on disk
	part   string  // what the names of its event files begin with
}

// Open opens an existing run whose format this program can read.
func Open(root string) (*Dir, error) {
	d, found, err := find(root)
	if err == nil && !found {
		return nil, fault.Input(root, "no run here: "+ManifestFile+" is missing", "Name a run with --run DIR, or make one with: toolcanary run")
	}
	return d, err
}

// OpenIfThere is Open for readers, to whom a run that has not started is one with no files.
func OpenIfThere(root string) (*Dir, error) {
	d, _, err := find(root)
	return d, err
}

func find(root string) (d *Dir, found bool, err error) {
	if d, err = at(root); err != nil {
		return nil, false, err
	}
	if found = d.Exists(ManifestFile); found {
		_, err = d.Manifest()
	}
	if err = cmp.Or(d.remote.err(), err); err != nil {
		return nil, false, err
	}
	return d, found, nil
}

// IsAt reports whether root is another path to this run.
func (d *Dir) IsAt(root string) bool {
	if d.remote != nil {
		return Join(d.root) == Join(root)
	}
	mine, err := os.Stat(d.root)
	theirs, otherErr := os.Stat(root)
	return err == nil && otherErr == nil && os.SameFile(mine, theirs)
}

// Create opens the run at root, and starts one if root is missing or empty.
func Create(root string) (*Dir, error) {
	d, found, err := find(root)
	if err != nil || found {
		return d, err
	}
	if err := os.MkdirAll(d.local, 0o777); err != nil {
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
	files, folders, err := d.entries(".", "")
	if err == nil && len(files)+len(folders) > 0 && !d.Exists(ManifestFile) {
		return fault.Input(d.root, "holds other files and is not a run", "Name a new or empty folder with --run DIR. Nothing was written.")
	}
	return err
}

// Part returns the run as one chunk of a sweep sees it: with only the event files that the
// chunk wrote. Were each chunk to read them all, a sweep's reads would grow with its square.
func (d *Dir) Part(name string) *Dir {
	part := *d
	part.part = name + "."
	return &part
}

// EventsFile is the name to give a new file of events.
func (d *Dir) EventsFile(id string) string { return path.Join(EventsDir, d.part+id+".parquet") }

// hidden covers the lock, files being committed, and what file managers leave behind.
func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// String is the path that the run was opened with.
func (d *Dir) String() string { return d.root }

// Place is where name lies, for messages.
func (d *Dir) Place(name string) string { return Join(d.root, name) }

// LocalPath is where name lies on this machine. Of a run in an object store,
// only the journals are there, and the files that were read or committed.
func (d *Dir) LocalPath(name string) string { return filepath.Join(d.local, filepath.FromSlash(name)) }

// inStore is false of journals, since an object cannot be appended to.
func (d *Dir) inStore(name string) bool {
	return d.remote != nil && !strings.HasPrefix(name+"/", JournalDir+"/")
}

// Exists reports whether the file name is there. If a store cannot tell, every later use of d fails.
func (d *Dir) Exists(name string) bool {
	if d.inStore(name) {
		_, err := d.remote.version(name)
		return err == nil
	}
	_, err := os.Stat(d.LocalPath(name))
	return err == nil
}

// List returns the sorted names of the files in a folder, which may be missing.
// If the events or the grades have lost a file, the error names it.
func (d *Dir) List(folder string) ([]string, error) {
	if folder = path.Clean(folder); slices.Contains(inventoried, folder) {
		return d.listWhole(folder)
	}
	files, _, err := d.entries(folder, "")
	return files, err
}

// entries returns the sorted names in a folder that begin with start.
func (d *Dir) entries(folder, start string) (files, folders []string, err error) {
	add := func(name string, isFolder bool) {
		switch {
		case hidden(name) || !strings.HasPrefix(name, start):
		case isFolder:
			folders = append(folders, path.Join(folder, name))
		default:
			files = append(files, path.Join(folder, name))
		}
	}
	if d.inStore(folder) {
		objects, err := d.remote.list(folder, start)
		for _, object := range objects {
			add(strings.CutSuffix(object.Key, "/"))
		}
		slices.Sort(files)
		slices.Sort(folders)
		return files, folders, err
	}
	entries, err := os.ReadDir(d.LocalPath(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for _, entry := range entries {
		add(entry.Name(), entry.IsDir())
	}
	return files, folders, err
}

// Read calls use with the content of name, which is valid only until use returns.
func (d *Dir) Read(name string, use func(content *io.SectionReader) error) error {
	file, err := d.open(name)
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
func (d *Dir) ReadFile(name string) (whole []byte, err error) {
	if !d.inStore(name) {
		return os.ReadFile(d.LocalPath(name))
	}
	err = d.Read(name, func(content *io.SectionReader) error {
		whole, err = io.ReadAll(content)
		return err
	})
	return whole, err
}

// Commit replaces name with what write produces. Readers see all of it or none.
func (d *Dir) Commit(name string, write func(io.Writer) error) error {
	err := d.commit(name, write)
	if entry := inventoryEntry(name); err == nil && entry != "" {
		return d.commit(entry, Bytes(nil))
	}
	return err
}

func (d *Dir) commit(name string, write func(io.Writer) error) error {
	if !d.inStore(name) {
		return CommitFile(d.LocalPath(name), write)
	}
	// Uploaded before it takes its place in the mirror, where a reader's download could replace it.
	return commitFile(d.LocalPath(name), write, func(written string) error { return d.remote.upload(name, written) })
}

// CommitBytes is Commit for content that is already in memory.
func (d *Dir) CommitBytes(name string, content []byte) error {
	return d.Commit(name, Bytes(content))
}

// Remove deletes name, if it is there.
func (d *Dir) Remove(name string) error {
	if entry := inventoryEntry(name); entry != "" {
		if err := d.Remove(entry); err != nil {
			return err
		}
	}
	if d.inStore(name) {
		if err := d.remote.remove(name); err != nil {
			return err
		}
	}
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

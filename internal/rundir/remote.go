package rundir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
)

// remote is a folder of an object store.
type remote struct {
	store  Store
	folder string

	mu     sync.Mutex
	failed error
	leases []*lease
}

func (r *remote) key(name string) string {
	return strings.TrimPrefix(path.Join("/", r.folder, name), "/")
}

// fail makes every later call return err. Exists cannot report an error, and
// nothing may be built on a file that only seemed to be missing.
func (r *remote) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failed == nil {
		r.failed = err
	}
}

func (r *remote) err() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failed
}

func (r *remote) version(name string) (string, error) {
	if err := r.err(); err != nil {
		return "", err
	}
	version, err := r.store.Version(r.key(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.fail(err)
	}
	return version, err
}

// list returns the entries of a folder that begin with start, keyed by their names in it.
func (r *remote) list(folder, start string) ([]Object, error) {
	if err := r.err(); err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(r.key(folder)+"/", "/")
	objects, err := r.store.List(prefix + start)
	var entries []Object
	for _, object := range objects {
		// Some clients mark a folder with an empty object of its name.
		if object.Key = strings.TrimPrefix(object.Key, prefix); fs.ValidPath(strings.TrimSuffix(object.Key, "/")) && object.Key != "." {
			entries = append(entries, object)
		}
	}
	return entries, err
}

func (r *remote) upload(name, from string) error {
	if err := r.checkLeases(); err != nil {
		return err
	}
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return r.store.Upload(r.key(name), file)
}

func (r *remote) remove(name string) error {
	if err := r.checkLeases(); err != nil {
		return err
	}
	return r.store.Delete(r.key(name))
}

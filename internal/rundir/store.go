package rundir

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolcanary/internal/util/fault"
)

const storeScheme = "s3://"

// Store is one bucket of an object store. Its methods wait out an outage
// themselves, and report a missing object as fs.ErrNotExist.
type Store interface {
	// Address tells this store from another that has a bucket of the same name.
	Address() string
	// Version changes whenever the object's content does.
	Version(key string) (string, error)
	// List returns the objects whose keys begin with prefix and have no slash after it, and the folders there.
	List(prefix string) ([]Object, error)
	Download(key string, to *os.File) error
	// Upload replaces an object. Readers see all of it or none.
	Upload(key string, from io.ReadSeeker) error
	Delete(key string) error
}

// Object is one entry of a listing. The key of a folder ends in a slash.
type Object struct {
	Key      string
	Modified time.Time // by the store's clock
}

var openStore func(bucket string) (Store, error)

// UseStore says how to reach s3:// addresses. The command line calls it, so that no stage links a client.
func UseStore(open func(bucket string) (Store, error)) { openStore = open }

// IsRemote reports whether root is an address in an object store.
func IsRemote(root string) bool {
	return len(root) >= len(storeScheme) && strings.EqualFold(root[:len(storeScheme)], storeScheme)
}

// Join is filepath.Join for a root that may be in an object store.
func Join(root string, names ...string) string {
	if !IsRemote(root) {
		return filepath.Join(append([]string{root}, names...)...)
	}
	return storeScheme + path.Join(append([]string{root[len(storeScheme):]}, names...)...)
}

// Absolute checks root, and returns it in a form that means the same from any working directory.
func Absolute(root string) (string, error) {
	if parts, err := splitAddress(root); err != nil || parts != nil {
		return Join(root), err
	}
	return filepath.Abs(root)
}

// splitAddress returns the bucket and the folders under it, or nil for a path on disk.
func splitAddress(root string) ([]string, error) {
	if !IsRemote(root) {
		if scheme, _, found := strings.Cut(root, "://"); found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`) {
			return nil, fault.Input("", "a run cannot be kept at "+scheme+"://", "Name a folder, or s3://BUCKET/FOLDER.")
		}
		return nil, nil
	}
	parts := strings.Split(strings.TrimRight(root[len(storeScheme):], "/"), "/")
	if strings.ContainsAny(root, "?#@\\") || slices.ContainsFunc(parts, func(part string) bool { return part == "" || part == "." || part == ".." }) {
		// The address is left out, since it may hold a key.
		return nil, fault.Input("", "an s3:// address takes a bucket and a folder, and nothing else",
			"Write s3://BUCKET/FOLDER. Give the server in AWS_ENDPOINT_URL, and the key in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
	}
	return parts, nil
}

// at returns the folder at root, whether or not it holds anything.
func at(root string) (*Dir, error) {
	parts, err := splitAddress(root)
	if err != nil {
		return nil, err
	} else if parts == nil {
		return &Dir{root: root, local: root}, nil
	}
	if openStore == nil {
		return nil, fault.Input(root, "this program cannot reach an object store", "Name a folder.")
	}
	store, err := openStore(parts[0])
	if err != nil {
		return nil, err
	}
	local, err := mirrorOf(store, parts)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, local: local, remote: &remote{store: store, folder: path.Join(parts[1:]...)}}, nil
}

package pack

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// An archive may unpack to maxGrowth times its size, and to allowance in any case.
const (
	maxGrowth = 100
	allowance = 256 << 20
)

// Unpack writes an archive's files into the empty folder root, and refuses one that its checksums do not vouch for.
func Unpack(file, root string) (*rundir.Dir, error) {
	damaged := func(problem string) error {
		return fault.Input(file, problem, "Fetch the archive again, or make it with: toolcanary pack")
	}
	info, err := os.Stat(file)
	if err != nil {
		return nil, damaged("cannot be read: " + errors.Unwrap(err).Error())
	}
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, damaged("is not a whole zip file")
	}
	defer func() { _ = archive.Close() }()
	room := uint64(allowance + maxGrowth*info.Size())
	for _, entry := range archive.File {
		// The reader stops any entry at the size it declares.
		if entry.UncompressedSize64 > room {
			return nil, damaged(fmt.Sprintf("unpacks to more than %d times its size", maxGrowth))
		}
		room -= entry.UncompressedSize64
	}
	listing, err := fs.ReadFile(archive, sumsFile)
	if err != nil {
		return nil, damaged("has no readable " + sumsFile)
	}
	sums := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		sums[name] = sum
	}
	for _, name := range append([]string{rundir.ManifestFile}, plan.Files...) {
		if _, listed := sums[name]; !listed {
			return nil, damaged(fmt.Sprintf("lacks %q", name))
		}
	}
	for _, entry := range archive.File {
		if entry.Name == sumsFile || entry.FileInfo().IsDir() {
			continue
		}
		want, listed := sums[entry.Name]
		if !listed || !ofARun(entry.Name) {
			return nil, damaged(fmt.Sprintf("holds %q, which is no file of the packed run", entry.Name))
		}
		delete(sums, entry.Name)
		got, err := extract(entry, filepath.Join(root, entry.Name))
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
			return nil, err
		} else if err != nil || got != want {
			return nil, damaged(fmt.Sprintf("%q does not match its checksum", entry.Name))
		}
	}
	if len(sums) > 0 {
		return nil, damaged(fmt.Sprintf("lacks %q", slices.Sorted(maps.Keys(sums))[0]))
	}
	return rundir.Open(root)
}

// ofARun is true of the names that Pack writes.
func ofARun(name string) bool {
	folder, file, nested := strings.Cut(name, "/")
	if !nested {
		return name == rundir.ManifestFile || slices.Contains(plan.Files, name)
	}
	return fs.ValidPath(name) && filepath.IsLocal(name) && !strings.ContainsAny(file, `/\`) && slices.Contains(slices.Concat(recordFolders, derivedFolders), folder)
}

func extract(entry *zip.File, path string) (sum string, err error) {
	content, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer func() { _ = content.Close() }()
	hash := sha256.New()
	err = rundir.CommitFile(path, func(w io.Writer) error {
		_, err := io.CopyN(io.MultiWriter(w, hash), content, int64(entry.UncompressedSize64))
		return err
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}

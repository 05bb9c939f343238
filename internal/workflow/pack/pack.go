// Package pack packs a run into one file that anyone can check.
package pack

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
)

// sumsFile is in the form that sha256sum --check reads.
const sumsFile = "SHA256SUMS"

// A run's record is what every table follows from. Journals stay behind, since they hold providers' raw replies.
var (
	recordFolders  = []string{rundir.EventsDir, rundir.GradesDir, rundir.RejectsDir, rundir.ShardsDir}
	derivedFolders = []string{rundir.TablesDir, rundir.SMVDir, rundir.ReportDir}
)

func list(dir *rundir.Dir, folders []string) ([]string, error) {
	names := append([]string{rundir.ManifestFile}, plan.Files...)
	for _, folder := range folders {
		files, err := dir.List(folder)
		if err != nil {
			return nil, err
		}
		names = append(names, files...)
	}
	return names, nil
}

// Pack writes a run as a zip file. The same run gives the same bytes.
func Pack(dir *rundir.Dir, w io.Writer) error {
	names, err := list(dir, slices.Concat(recordFolders, derivedFolders))
	if err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	create := func(name string) (io.Writer, error) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)}
		if path.Ext(name) == ".parquet" {
			header.Method = zip.Store // it is compressed already
		}
		return archive.CreateHeader(header)
	}
	var sums strings.Builder
	for _, name := range names {
		entry, err := create(name)
		if err != nil {
			return err
		}
		hash := sha256.New()
		if err := dir.Read(name, copyTo(io.MultiWriter(entry, hash))); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", hash.Sum(nil), name)
	}
	entry, err := create(sumsFile)
	if err != nil {
		return err
	}
	_, err = io.WriteString(entry, sums.String())
	return cmp.Or(err, archive.Close())
}

// CopyRecord gives to, a new run, the record of from and nothing that was derived from it.
func CopyRecord(from, to *rundir.Dir) error {
	names, err := list(from, recordFolders)
	for _, name := range names {
		if err == nil {
			err = to.Commit(name, func(w io.Writer) error { return from.Read(name, copyTo(w)) })
		}
	}
	return err
}

func copyTo(w io.Writer) func(*io.SectionReader) error {
	return func(content *io.SectionReader) error {
		_, err := io.Copy(w, content)
		return err
	}
}

package rundir

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const temporaryPrefix = ".commit-"

// CommitFile writes a temporary file, syncs it and renames it to path, so that
// a crash leaves the old file or the new one.
func CommitFile(path string, write func(io.Writer) error) error {
	return commitFile(path, write, func(string) error { return nil })
}

// commitFile hands the finished temporary file to publish, before the rename.
func commitFile(path string, write func(io.Writer) error, publish func(written string) error) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(folder, temporaryPrefix+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer func() { _ = os.Remove(temporary) }()
	buffered := bufio.NewWriter(file)
	if err = cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close()); err == nil {
		if err := publish(temporary); err != nil {
			return err
		}
		err = os.Rename(temporary, path)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	// Makes the rename itself durable, where the file system can sync a folder.
	if opened, err := os.Open(folder); err == nil {
		_, _ = opened.Sync(), opened.Close()
	}
	return nil
}

// Bytes adapts content in memory to Commit and CommitFile.
func Bytes(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

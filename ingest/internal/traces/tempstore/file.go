package tempstore

import (
	"cmp"
	"errors"
	"io"
	"os"

	"toolcanary/internal/util/fault"
)

// File is a temporary file. It may hold secrets, so where the system allows it has no name from the start.
type File struct {
	*os.File
	named bool
}

func newFile() (*File, error) {
	file, err := os.CreateTemp("", "toolcanary-import-")
	if err != nil {
		return nil, err
	}
	return &File{File: file, named: os.Remove(file.Name()) != nil}, nil
}

// Close also deletes the file.
func (s *File) Close() error {
	err := s.File.Close()
	if s.named {
		return os.Remove(s.Name())
	}
	return err
}

// CopyOf copies a stream into a new file, for a reader that must seek. The caller closes it.
func CopyOf(stream io.Reader) (*File, error) {
	file, err := newFile()
	if err != nil {
		return nil, failed(err)
	}
	if _, err := io.Copy(file, stream); err != nil {
		_ = file.Close()
		return nil, failed(err)
	}
	return file, nil
}

// failed words an error for the user, without the file's random name. Nil stays nil.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return fault.Incomplete("a temporary file in "+os.TempDir()+" failed: "+cmp.Or(errors.Unwrap(err), err).Error(),
		"Set TMPDIR to a folder with room for the log, and run the command again.")
}

package traces

import (
	"os"

	"toolcanary/internal/util/fault"
)

// spool is a temporary file. It may hold secrets, so where the system allows it has no name from the start.
type spool struct {
	*os.File
	named bool
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "toolcanary-import-")
	if err != nil {
		return nil, err
	}
	return &spool{File: file, named: os.Remove(file.Name()) != nil}, nil
}

func (s *spool) Close() error {
	err := s.File.Close()
	if s.named {
		return os.Remove(s.Name())
	}
	return err
}

func spoolFailed(err error) error {
	return fault.Incomplete("a temporary file in "+os.TempDir()+" failed: "+withoutPath(err).Error(),
		"Set TMPDIR to a folder with room for the log, and run the command again.")
}

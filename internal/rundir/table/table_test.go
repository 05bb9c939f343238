package table

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"toolcanary/internal/rundir"
)

func TestAnEmptyTableIsTheSameWrittenBySchemaOrByType(t *testing.T) {
	dir, err := rundir.Create(t.TempDir())
	must(t, err)
	read := func() []byte {
		content, err := os.ReadFile(dir.LocalPath(Trials.File()))
		must(t, err)
		return content
	}
	must(t, Trials.Write(dir, nil))
	byType := read()
	must(t, All[slices.IndexFunc(All, func(l Listing) bool { return l.Name == Trials.Name })].WriteEmpty(dir))
	if !bytes.Equal(read(), byType) {
		t.Error("the files differ")
	}
}

package pack

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
)

func TestOnlyTheFilesOfARunAreUnpacked(t *testing.T) {
	whole := append([]string{rundir.ManifestFile}, plan.Files...)
	archives := map[string][]string{"lacks": whole[:1]}
	for _, stray := range []string{"../out", "/out", "plan.json/x", "events/a/b", "events/..", "stamps/ingest.json"} {
		archives[fmt.Sprintf("%q, which is no file", stray)] = append(slices.Clone(whole), stray)
	}
	for want, names := range archives {
		var packed, sums bytes.Buffer
		w := zip.NewWriter(&packed)
		for _, name := range names {
			_, _ = w.Create(name)
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(nil), name)
		}
		listing, _ := w.Create(sumsFile)
		_, _ = listing.Write(sums.Bytes())
		_ = w.Close()
		folder := t.TempDir()
		file := filepath.Join(folder, "run.zip")
		if err := os.WriteFile(file, packed.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Unpack(file, filepath.Join(folder, "run")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", names, err, want)
		}
	}
}

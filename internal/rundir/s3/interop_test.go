//go:build interop

package s3

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/workflow/cluster/clustertest"
)

func TestInteropSeaweedFSGivesBackWhatItWasGiven(t *testing.T) {
	setEnv(t, clustertest.StartStore(t).Env...)
	store, err := Opener(t.Context(), io.Discard)("runs")
	if err != nil {
		t.Fatal(err)
	}
	for key, content := range map[string]string{"x/empty": "", "x/a b+ü%41": "small", "x/in/parts": strings.Repeat("over 16 MiB, ", 1_500_000)} {
		back := fileWith(t, "")
		if err := errors.Join(store.Upload(key, fileWith(t, content)), store.Download(key, back)); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(back.Name()); string(got) != content {
			t.Errorf("%s came back as %d other bytes", key, len(got))
		}
	}
	objects, err := store.List("x/")
	var keys []string
	for _, object := range objects {
		keys = append(keys, object.Key)
	}
	if err != nil || !slices.Equal(keys, []string{"x/a b+ü%41", "x/empty", "x/in/"}) {
		t.Errorf("listed %q, %v", keys, err)
	}
	if err := errors.Join(store.Delete("x/empty"), store.Delete("x/empty")); err != nil {
		t.Error(err)
	}
	if _, err := store.Version("x/empty"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

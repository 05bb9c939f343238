package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/display"
	"toolcanary/internal/workflow/test"
)

// baseWithoutConfig returns the base's checkout if the change is the first to have a config, and else "".
// A slip must not turn a gate into a test, so the missing file must be the config's own path within a folder that is there.
func (o Options) baseWithoutConfig() string {
	if _, err := os.Lstat(o.Base.Config); o.Base.Config == o.New.Config || !errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	for _, flag := range []string{"tools", "model", "url", "api"} {
		if o.Base.Flags[flag] != "" && o.Base.Flags[flag] != o.New.Flags[flag] { // that is a base to compare with
			return ""
		}
	}
	within := pathInCheckout(config.Find(o.New.Config))
	checkout, isCounterpart := strings.CutSuffix(filepath.Clean(o.Base.Config), string(filepath.Separator)+within)
	if info, err := os.Stat(checkout); within == "" || !isCounterpart || err != nil || !info.IsDir() {
		return ""
	}
	return checkout
}

// pathInCheckout is a file's path from the top of its git checkout, or with none from the working directory. It is "" for no file.
func pathInCheckout(file string) string {
	whole, errFile := filepath.Abs(file)
	top, errTop := filepath.Abs(".")
	if _, err := os.Stat(file); errors.Join(err, errFile, errTop) != nil {
		return ""
	}
	for folder := filepath.Dir(whole); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			top = folder
			break
		}
	}
	within, _ := filepath.Rel(top, whole)
	return within
}

// testAlone stands in for a gate that has no base.
func (o Options) testAlone(ctx context.Context, checkout string) error {
	o.Execute.Out = o.Cost
	return test.Run(ctx, test.Options{
		Dir: rundir.Join(o.Dir, "test"), Generate: o.New, Execute: o.Execute, Strict: o.Strict, MinAccuracy: o.NoBaseAccuracy, Outputs: o.Outputs, Log: o.Log,
		Preface: display.Line("Nothing was compared: the base in " + checkout + " has no " + pathInCheckout(config.Find(o.New.Config)) +
			" yet, so this is the verdict of toolcanary test."),
	})
}

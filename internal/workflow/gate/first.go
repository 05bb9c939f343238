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
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/test"
)

// baseWithoutConfig returns the base's checkout if the change is the first to have a config, and else "".
// A slip must not turn a gate into a test, so the missing file must be the config's own path within a git checkout.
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
	if within == "" || !isCounterpart || checkout == "" || !isCheckout(checkout) {
		return ""
	}
	return checkout
}

func isCheckout(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

// pathInCheckout is a file's path from the top of its git checkout, or with none from the working directory. It is "" for no file.
func pathInCheckout(file string) string {
	whole, errFile := filepath.Abs(file)
	top, errTop := filepath.Abs(".")
	if _, err := os.Stat(file); errors.Join(err, errFile, errTop) != nil {
		return ""
	}
	for folder := filepath.Dir(whole); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if isCheckout(folder) {
			top = folder
			break
		}
	}
	within, _ := filepath.Rel(top, whole)
	return within
}

// movedConfig finds a config that the base's checkout has and the change has not, or returns "". within is the new one's path from its top.
func (o Options) movedConfig(checkout, within string) (found string, err error) {
	whole, err := filepath.Abs(config.Find(o.New.Config))
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(os.DirFS(checkout), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Name() == config.DefaultFile || entry.Name() == filepath.Base(within):
			if _, err := os.Stat(strings.TrimSuffix(whole, within) + path); err != nil {
				found = filepath.Join(checkout, path)
				return fs.SkipAll
			}
		}
		return nil
	})
	return found, err
}

// testAlone stands in for a gate that has no base.
func (o Options) testAlone(ctx context.Context, checkout string) error {
	within := pathInCheckout(config.Find(o.New.Config))
	if moved, err := o.movedConfig(checkout, within); err != nil {
		return err
	} else if moved != "" && !o.AllowWeaker {
		return fault.Input(o.Base.Config, "there is no such file, but the change moves or removes "+moved+", so it is not the first to have a config",
			"Give that file as --base-config. To test the cases with no base, add --allow-weaker.")
	}
	o.Execute.Out = o.Cost
	return test.Run(ctx, test.Options{
		Dir: rundir.Join(o.Dir, "test"), Generate: o.New, Execute: o.Execute, Strict: o.Strict, MinAccuracy: o.NoBaseAccuracy, Outputs: o.Outputs, Log: o.Log,
		Preface: display.Line("Nothing was compared: the base in " + checkout + " has no " + within + " yet, so this is the verdict of toolcanary test."),
	})
}

package repair

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
)

// checkFile lets a repair replace only what a repair wrote, and the config does not name.
func (r *repair) checkFile() error {
	const fix = "Name a new file: repair never changes one of yours."
	if slices.ContainsFunc(r.placesInUse(), func(place string) bool { return load.SameFile(place, r.File) }) {
		return fault.Input("--out", r.File+" is named by the config, or read by this repair", fix)
	}
	info, err := os.Lstat(r.File)
	switch {
	case os.IsPathSeparator(r.File[len(r.File)-1]), err == nil && !info.Mode().IsRegular():
		return fault.Input("--out", r.File+" is a folder, a link or a device", fix)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	content, err := os.ReadFile(r.File)
	if err != nil {
		return fault.Input("--out", err.Error(), fix)
	} else if !slices.Contains(r.split.Written, digest.File(content)) {
		return fault.Input("--out", r.File+" is there already, and is not as a repair wrote it", fix)
	}
	return nil
}

// placesInUse include those that are not there yet, such as a pool that no run has saved.
func (r *repair) placesInUse() []string {
	places := []string{r.Generate.Flags["tools"], r.Execute.Cache, r.Dir, r.root.Join(splitFile)}
	for _, path := range []string{r.config.Pool, r.config.Distractors, r.config.Cache} {
		if path != "" {
			places = append(places, r.config.Path(path))
		}
	}
	// In r.config, --tools has taken the place of the sources. Without it the config may have none, and not load.
	if written, err := config.Load(r.Generate.Config, nil); err == nil {
		for _, source := range written.Located() {
			places = append(places, source.File)
		}
	}
	return places
}

func (r *repair) writeFile(content []byte) error {
	if err := r.checkFile(); err != nil { // the search may have taken hours
		return err
	}
	r.split.Written = append(r.split.Written, digest.File(content))
	if err := r.split.save(r.root); err != nil {
		return err
	}
	if err := rundir.CommitFile(r.File, rundir.Bytes(content)); err != nil {
		return fault.Input("--out", err.Error(), "Name a file that you may write, and run the command again: it keeps what it has measured.")
	}
	return nil
}

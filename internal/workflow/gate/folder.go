package gate

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"toolcanary/analyze"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// verdictFile holds the JSON output of a finished gate. A folder that has it is never run in again.
const verdictFile = "verdict.json"

// folder holds the two runs of one gate.
type folder struct{ *rundir.Root }

// openFolder points both sides at the first of HASH, HASH-2, HASH-3... that has no verdict.
func (g *gate) openFolder() (folder, error) {
	for n, name := 2, g.name; ; n, name = n+1, fmt.Sprintf("%s-%d", g.name, n) {
		root, err := rundir.OpenRoot(rundir.Join(g.Dir, name))
		if err != nil {
			return folder{}, err
		}
		if _, err := root.ReadFile(verdictFile); errors.Is(err, fs.ErrNotExist) {
			g.base.Dir, g.next.Dir = root.Join(g.base.name), root.Join(g.next.name)
			return folder{root}, nil
		} else if err != nil {
			return folder{}, fault.Input(root.String(), "cannot be read: "+err.Error(), "Name a folder of your own with --run DIR.")
		}
	}
}

func (f folder) finish(comparison *analyze.Comparison) error {
	return f.Commit(verdictFile, func(w io.Writer) error { return comparison.Write(analyze.Outputs{Format: "json", Out: w}) })
}

// recordedFiles lists the files of both runs that hold replies or grades. Whatever asks a model adds one.
func (g *gate) recordedFiles() (files []string, err error) {
	for _, s := range g.sides() {
		dir, err := rundir.OpenIfThere(s.Dir)
		if err != nil {
			return nil, err
		}
		for _, kind := range []string{rundir.EventsDir, rundir.GradesDir} {
			names, err := dir.List(kind)
			if err != nil {
				return nil, err
			}
			files = append(files, names...)
		}
	}
	return files, nil
}

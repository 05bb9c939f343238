package gate

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/workflow/runplan"
)

// verdictFile holds the JSON output of a finished gate. A folder that has it is never run in again.
const verdictFile = "verdict.json"

// openFolder puts the runs of both sides in the first of HASH, HASH-2, HASH-3... that has no verdict.
func (g *gate) openFolder() (*rundir.Root, error) {
	root, err := runplan.FirstUnfinished(g.Dir, g.name, verdictFile)
	if err != nil {
		return nil, err
	}
	g.base.Dir, g.next.Dir = root.Join(g.base.name), root.Join(g.next.name)
	return root, nil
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

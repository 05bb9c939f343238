package repair

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"toolcanary/internal/config/load"
	"toolcanary/internal/rundir"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/gate"
)

// prove puts the edited tools through a gate, on fresh trials. The gain is tested on the held-out cases alone, and harm is looked for in all.
func (r *repair) prove(ctx context.Context, edited []tool.Tool, result *Result) error {
	content, err := tool.Snapshot(edited, r.given.Instructions)
	if err != nil {
		return err
	}
	r.split.markUsed(r.cases[heldOut], r.name)
	if err := r.split.save(r.root); err != nil {
		return err
	}
	fmt.Fprintln(r.Log, "repair: testing them against the tools as they are")
	delete(r.Generate.Flags, "until") // the gate goes further where a blocking metric needs it
	all := r.casesOf(r.setup.CaseIDs)
	opts := gate.Options{
		Dir: r.folder.String(), Base: r.planOf(job{r.given.Tools, all}, ""), New: r.planOf(job{edited, all}, ""),
		Execute: r.Execute, Cost: io.Discard, Log: io.Discard,
	}
	opts.Execute.NoDoctor = true
	comparison, err := gate.Compare(ctx, opts)
	if err != nil {
		return err
	}
	gain, err := comparison.GainOver(idsOf(r.cases[heldOut]))
	if err != nil {
		return err
	}
	result.Gain, result.Harms = &gain, comparison.Harms()
	if result.Outcome = result.judge(); result.Outcome != Repaired {
		return nil
	}
	result.File = r.File
	return r.writeFile(content)
}

// checkFile lets a repair replace only what a repair wrote, and the config does not read.
func (r *repair) checkFile() error {
	const fix = "Name a new file: repair never changes one of yours."
	content, err := os.ReadFile(r.File)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !r.isInput():
		return nil
	case r.isInput():
		return fault.Input("--out", r.File+" is a file that this repair reads", fix)
	case err != nil:
		return fault.Input("--out", err.Error(), fix)
	case !slices.Contains(r.split.Written, digest.File(content)):
		return fault.Input("--out", r.File+" is there already, and is not as a repair wrote it", fix)
	}
	return nil
}

func (r *repair) isInput() bool {
	inputs := []string{r.Generate.Flags["tools"]}
	for _, source := range r.config.Located() {
		inputs = append(inputs, source.File)
	}
	return slices.ContainsFunc(inputs, func(file string) bool { return file != "" && load.SameFile(file, r.File) })
}

func (r *repair) writeFile(content []byte) error {
	if err := r.checkFile(); err != nil { // the search may have taken hours
		return err
	}
	r.split.Written = append(r.split.Written, digest.File(content))
	if err := r.split.save(r.root); err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(r.File), 0o777), rundir.CommitFile(r.File, rundir.Bytes(content))); err != nil {
		return fault.Input("--out", err.Error(), "Name a file that you may write, and run the command again: it keeps what it has measured.")
	}
	return nil
}

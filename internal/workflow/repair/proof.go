package repair

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"

	"toolcanary/internal/tool"
	"toolcanary/internal/workflow/gate"
)

// prove puts the edited tools through a gate, on fresh trials. The gain is tested on the held-out cases alone, and harm is looked for in all.
func (r *repair) prove(ctx context.Context, edited []tool.Tool, result *Result) error {
	content, err := tool.Snapshot(edited, r.given.Instructions)
	if err != nil {
		return err
	}
	if err := r.countTest(content); err != nil {
		return err
	}
	fmt.Fprintln(r.Log, "repair: testing them against the tools as they are")
	opts := r.gateOf(edited)
	opts.Dir = r.folder.String()
	comparison, err := gate.Compare(ctx, opts)
	if err != nil {
		return err
	}
	tested := oneOfEachRequest(r.cases[heldOut])
	gain, err := comparison.GainOver(idsOf(tested))
	if err != nil {
		return err
	}
	result.Gain, result.Harms = &gain, comparison.Harms()
	result.NVariants, result.NUsedBefore = len(r.cases[heldOut])-len(tested), r.split.usedTwice(tested)
	if result.Outcome = result.judge(); result.Outcome != Repaired {
		return nil
	}
	result.File = r.File
	return r.writeFile(content)
}

// testedFile has the tools that a repair tests. It marks a test that has been counted, so that one which resumes counts once.
const testedFile = "tested.json"

func (r *repair) countTest(tools []byte) error {
	if _, err := r.folder.ReadFile(testedFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r.split.markUsed(r.cases[heldOut])
	if err := r.split.save(r.root); err != nil {
		return err
	}
	return r.folder.CommitBytes(testedFile, tools)
}

func (r *repair) gateOf(edited []tool.Tool) gate.Options {
	all := r.casesOf(r.setup.CaseIDs)
	opts := gate.Options{Base: r.planOf(job{r.given.Tools, all}), New: r.planOf(job{edited, all}), Execute: r.Execute, Cost: io.Discard, Log: io.Discard}
	flags := maps.Clone(r.Generate.Flags)
	delete(flags, "until") // the gate goes further where a blocking metric needs it
	opts.Base.Flags, opts.New.Flags, opts.Execute.NoDoctor = flags, flags, true
	return opts
}

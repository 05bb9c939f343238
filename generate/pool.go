package generate

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"toolcanary/generate/internal/canary"
	"toolcanary/generate/internal/results"
	"toolcanary/internal/config"
	"toolcanary/internal/llm/writer"
	"toolcanary/internal/rundir"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

func (in *inputs) buildPool(ctx context.Context, dir *rundir.Dir) (*pool.Pool, error) {
	if in.Given != nil {
		return in.Given.pool(), nil
	}
	earlier, err := in.earlierPool(dir)
	if err != nil {
		return nil, err
	}
	log := in.Log
	if in.Rehearsal {
		log = io.Discard
	}
	reworder, closeReworder := in.connect(in.config.Reword)
	defer closeReworder()
	probes, err := canary.BuildPool(ctx, in.tools, earlier, canary.Options{
		Phrases: in.config.Phrases, Examples: in.examples, Bundled: in.config.Suite == config.PaperSuite, Reword: reworder, Log: log,
	})
	if probes == nil {
		return nil, err
	}
	if earlier != nil {
		probes.Results = earlier.Results
	}
	if err == nil {
		opts := results.Options{Log: log}
		if !in.Rehearsal {
			var closeWriter func()
			opts.Writer, closeWriter = in.connect(in.config.Results.Writer)
			defer closeWriter()
		}
		probes.Results, err = results.Written(ctx, in.tools, probes.Results, opts)
	}
	if err != nil {
		// The replies so far were paid for.
		err = errors.Join(err, in.savePinnedPool(probes))
	}
	return probes, err
}

// connect returns nil for a model that is not configured.
func (in *inputs) connect(model *config.Model) (_ *writer.Writer, disconnect func()) {
	w, disconnect := writer.Connect(model)
	if w != nil && in.Rehearsal {
		w.Ask = func(context.Context, string, string, tree.Raw) (string, error) { return "", nil } // the rule's wording stands in
	}
	return w, disconnect
}

// earlierPool returns the probes to keep: those of the config's pool file, the run or the recording, or nil.
func (in *inputs) earlierPool(dir *rundir.Dir) (*pool.Pool, error) {
	pinned, err := readPinnedPool(in.config)
	switch {
	case err != nil:
		return nil, err
	case pinned != nil:
		return pinned, in.checkNoEditIsLost(dir, pinned)
	case dir.Exists(rundir.PoolFile):
		content, err := dir.ReadFile(rundir.PoolFile)
		if err != nil {
			return nil, err
		}
		return canary.ReadPool(dir.LocalPath(rundir.PoolFile), content)
	case in.recorded != nil:
		return canary.ReadPool(in.Replay, []byte(tree.Compact(in.recorded.Pool.Editable())))
	}
	return nil, nil
}

// checkNoEditIsLost refuses to replace an edited pool.json of the run with the config's pool.
func (in *inputs) checkNoEditIsLost(dir *rundir.Dir, pinned *pool.Pool) error {
	manifest, _ := dir.Manifest()
	content, _ := dir.ReadFile(rundir.PoolFile)
	if content == nil || manifest.Hashes.Pool == "" || digest.File(content) == manifest.Hashes.Pool {
		return nil
	}
	if edited, err := canary.ReadPool(rundir.PoolFile, content); err == nil && samePool(edited.Canaries(), pinned) {
		return nil
	}
	return fault.Input(dir.Place(rundir.PoolFile), "was edited, but this config takes its canaries from "+in.config.Path(in.config.Pool),
		"Make the edit there, and delete the run's pool.json.")
}

func samePool(a, b *pool.Pool) bool { return tree.Compact(a.Editable()) == tree.Compact(b.Editable()) }

// readPinnedPool returns nil when the config names no pool file, or it is not written yet.
func readPinnedPool(c *config.Config) (*pool.Pool, error) {
	path := c.Path(c.Pool)
	if _, err := os.Stat(path); c.Pool == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	content, err := tree.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return canary.ReadPool(path, content)
}

// savePinnedPool brings the config's pool file up to date. It leaves alone one that says the same in another layout.
func (in *inputs) savePinnedPool(probes *pool.Pool) error {
	c := in.config
	if in.Rehearsal || c == nil || c.Pool == "" {
		return nil
	}
	probes = probes.Canaries()
	old, err := readPinnedPool(c)
	if err != nil || old != nil && samePool(old, probes) {
		return err
	}
	content, err := tree.Indented(probes.Editable())
	if err != nil {
		return err
	}
	if err := commitThroughLink(c.Path(c.Pool), content); err != nil {
		return fault.Input(c.Path(c.Pool), "the pool cannot be saved: "+err.Error(), "Point pool at a file that you may write.")
	}
	return nil
}

// commitThroughLink saves a user's file. Projects may share one through a link, which a rename would replace.
func commitThroughLink(path string, content []byte) error {
	target, _ := filepath.EvalSymlinks(path)
	return rundir.CommitFile(cmp.Or(target, path), rundir.Bytes(content))
}

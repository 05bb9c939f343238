package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"toolcanary/analyze"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

const (
	// recordFile marks a run as one that test made.
	recordFile = "test.json"
	// keptRuns is how many of a config's runs stay on disk.
	keptRuns = 10
)

// record is the content of recordFile.
type record struct {
	// Name is that of the run's folder, so that a copy is not taken for the test's own.
	Name string `json:"name"`
	// Config is its path from the folder of the runs, which two projects may share.
	Config string `json:"config"`
	// Hash is runplan.Identify of the run.
	Hash string `json:"hash"`
	// Result is the JSON output, or "" while the run is unfinished.
	Result tree.Raw `json:"result,omitempty"`
}

// history is the folder of the runs, which are numbered from 1.
type history struct {
	root    *rundir.Root
	release func()
	config  string
	// own has the records of this config's runs, newest first. last is the highest number that any folder has.
	own  []record
	last int
}

// openHistory locks the folder, unless it is only to be read. The caller releases it.
func openHistory(dir, configFile string, readOnly bool) (*history, error) {
	root, err := rundir.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	from, errFrom := filepath.Abs(dir)
	to, errTo := filepath.Abs(config.Find(configFile))
	way, err := filepath.Rel(from, to)
	if err := cmp.Or(errFrom, errTo, err); err != nil {
		return nil, err
	}
	h := &history{root: root, release: func() {}, config: way}
	if !readOnly {
		if h.release, err = root.Lock(); err != nil {
			return nil, err
		}
	}
	names, err := root.Names(".")
	if err != nil {
		h.release()
		return nil, err
	}
	for _, name := range names {
		number, err := strconv.ParseInt(name, 10, 32)
		if err != nil {
			continue
		}
		h.last = max(h.last, int(number))
		var r record
		if content, err := root.ReadFile(path.Join(name, recordFile)); err == nil && json.Unmarshal(content, &r) == nil && r.Name == name && r.Config == h.config {
			h.own = append(h.own, r)
		}
	}
	slices.SortFunc(h.own, func(a, b record) int {
		return cmp.Or(cmp.Compare(len(b.Name), len(a.Name)), cmp.Compare(b.Name, a.Name))
	})
	return h, nil
}

// next is the unfinished run that asks the same, or else a new one.
func (h *history) next(hash string) record {
	if i := slices.IndexFunc(h.own, func(r record) bool { return r.Hash == hash && r.Result == "" }); i >= 0 {
		return h.own[i]
	}
	return record{Name: strconv.Itoa(h.last + 1), Config: h.config, Hash: hash}
}

func (h *history) save(r record) error {
	content, err := tree.Indented(r)
	if err != nil {
		return err
	}
	return h.root.CommitBytes(path.Join(r.Name, recordFile), content)
}

// finish tells the result what changed since last time, closes the run, and deletes the oldest.
func (h *history) finish(current record, result *analyze.TestResult, setup *plan.Setup, log io.Writer) error {
	previous, was := h.newestWith(setup.Models, setup.CaseIDs)
	if was != nil {
		if err := result.Since(previous.Result, was); err != nil {
			fmt.Fprintf(log, "test: warning: the result of %s cannot be read: %s\n", display.Line(h.root.Join(previous.Name)), display.Line(err.Error()))
		}
	}
	var output strings.Builder
	if err := result.Write(analyze.Outputs{Format: "json", Out: &output}, analyze.TestView{}); err != nil {
		return err
	}
	current.Result = tree.Raw(output.String())
	if err := h.save(current); err != nil {
		return err
	}
	// However many filtered tests follow a whole one, the next whole one is compared with it.
	var all []string
	for _, c := range setup.Cases {
		all = append(all, c.ID)
	}
	whole, _ := h.newestWith(setup.Models, all)
	others := slices.DeleteFunc(slices.Clone(h.own), func(r record) bool { return r.Name == current.Name })
	for _, old := range others[min(keptRuns-1, len(others)):] {
		if old.Name == previous.Name || old.Name == whole.Name || !h.root.HoldsOnlyTrials(old.Name, recordFile) {
			continue
		}
		if err := h.root.DeleteRun(old.Name); err != nil {
			fmt.Fprintln(log, "test: warning: an old run is kept:", display.Line(err.Error()))
		}
	}
	return nil
}

// newestWith is the newest finished run that has the models and left out none of the cases, so that a filtered test
// between two whole ones hides no change. Failing that it is the newest. With none, the plan is nil.
func (h *history) newestWith(models []config.Model, caseIDs []string) (newest record, ofNewest *plan.Setup) {
	for _, r := range h.own {
		dir, err := rundir.Open(h.root.Join(r.Name))
		if err != nil || r.Result == "" {
			continue
		}
		was, err := plan.Load(dir)
		if err != nil {
			continue
		}
		ran := was.TrialsByCase()
		lacksModel := slices.ContainsFunc(models, func(m config.Model) bool { _, had := was.Model(m.Name); return !had })
		if !lacksModel && !slices.ContainsFunc(caseIDs, func(id string) bool { return was.Case(id) != nil && ran[id] == 0 }) {
			return r, was
		}
		if ofNewest == nil {
			newest, ofNewest = r, was
		}
	}
	return newest, ofNewest
}

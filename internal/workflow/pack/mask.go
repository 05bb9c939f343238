package pack

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/judge"
	"toolcanary/internal/suite/scrub"
	"toolcanary/internal/util/tree"
)

// rewrite commits one part of a run's record, without its credentials, to a copy of the run.
type rewrite func(to *rundir.Dir) error

// CopyMasked copies a run's record to a new run at root, with every credential masked. The copy has no tables yet.
// If the record holds no credential it makes nothing, and returns nil.
func CopyMasked(from *rundir.Dir, root string) (*rundir.Dir, error) {
	m := &masking{from: from, grades: map[string][]*string{}}
	for _, check := range []func() error{m.checkSetup, m.checkGradesAndEvents, m.checkRejects} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	if m.rewrites == nil {
		return nil, nil
	}
	to, err := rundir.Create(root)
	if err == nil {
		err = CopyRecord(from, to)
	}
	for _, write := range m.rewrites {
		if err == nil {
			err = write(to)
		}
	}
	return to, err
}

// masking finds the parts of a record that hold a credential.
type masking struct {
	from     *rundir.Dir
	rewrites []rewrite
	masker   *plan.Masker
	// was and now give a trial's fingerprint with its agent's command as stored, and as masked. They are nil if no command changed.
	was, now *plan.Fingerprinter
	// grades has the reasons that were given for each trial, which may quote it.
	grades map[string][]*string
}

// checkSetup covers what earlier versions stored of the config.
func (m *masking) checkSetup() error {
	setup, err := plan.Load(m.from)
	if err != nil {
		return err
	}
	manifest, err := m.from.Manifest()
	if err != nil {
		return err
	}
	m.masker = setup.Masker()
	p, stored := setup.Plan, manifest.Config
	p.Live, p.Models, p.FormerModels = config.StoredSources(p.Live), slices.Clone(p.Models), slices.Clone(p.FormerModels)
	var keys []string
	for _, models := range [][]config.Model{p.Models, p.FormerModels} {
		for i := range models {
			own := models[i].Command.Credentials()
			keys, models[i].Command = append(keys, own...), slices.Clone(models[i].Command)
			for w := range models[i].Command {
				scrub.Masking{Secret: own}.Mask(&models[i].Command[w])
			}
		}
	}
	masked := plan.New(p, setup.Pool, setup.Cases)
	if tree.Compact([][]config.Model{p.Models, p.FormerModels}) != tree.Compact([][]config.Model{setup.Models, setup.FormerModels}) {
		m.was, m.now = setup.Fingerprinter(), masked.Fingerprinter()
		scrub.Masking{Secret: keys}.Mask((*string)(&manifest.Config))
	}
	if manifest.Config, err = withStoredSources(manifest.Config); err != nil {
		return err
	}
	if manifest.Config != stored || tree.Compact(p) != tree.Compact(setup.Plan) {
		m.rewrites = append(m.rewrites, func(to *rundir.Dir) error { return masked.Save(to, manifest) })
	}
	return nil
}

func withStoredSources(resolved tree.Raw) (tree.Raw, error) {
	root := resolved.Node()
	if root.Get("tools") == nil {
		return resolved, nil
	}
	var sources []config.ToolSource
	if err := json.Unmarshal([]byte(root.Get("tools").Raw()), &sources); err != nil {
		return "", err
	}
	stored := tree.Compact(config.StoredSources(sources))
	if stored == tree.Compact(sources) {
		return resolved, nil
	}
	return root.Set("tools", tree.Raw(stored).Node()).Raw(), nil
}

func (m *masking) checkGradesAndEvents() error {
	gradeFiles, gradesErr := m.from.List(rundir.GradesDir)
	eventFiles, eventsErr := event.Files(m.from)
	if err := cmp.Or(gradesErr, eventsErr); err != nil {
		return err
	}
	gradeFiles = slices.DeleteFunc(gradeFiles, func(name string) bool { return path.Ext(name) != ".parquet" })
	stored, masked := map[string][]judge.Grade{}, map[string][]judge.Grade{}
	for _, name := range gradeFiles {
		rows, err := rundir.ReadRows[judge.Grade](m.from, name)
		if err != nil {
			return err
		}
		stored[name], masked[name] = slices.Clone(rows), rows
		for i := range rows {
			m.grades[rows[i].TrialID] = append(m.grades[rows[i].TrialID], &rows[i].Reason)
		}
	}
	for _, name := range eventFiles {
		if err := m.checkEvents(name); err != nil {
			return err
		}
	}
	for _, name := range gradeFiles {
		if !slices.Equal(stored[name], masked[name]) {
			m.rewrites = append(m.rewrites, func(to *rundir.Dir) error { return rundir.WriteRows(to, name, masked[name]) })
		}
	}
	return nil
}

// checkEvents reads a file again to rewrite it, so that no more than an attempt is in memory.
func (m *masking) checkEvents(name string) error {
	changed := false
	for attempt, err := range event.AttemptsIn(m.from, name) {
		if err != nil {
			return err
		}
		changed = m.mask(&attempt, m.grades[attempt.TrialID]...) || changed
	}
	if !changed {
		return nil
	}
	m.rewrites = append(m.rewrites, func(to *rundir.Dir) error {
		return rundir.CommitRows(to, name, func(add func(*event.Event) error) error {
			for attempt, err := range event.AttemptsIn(m.from, name) {
				if err != nil {
					return err
				}
				m.mask(&attempt)
				for i, body := range attempt.Events {
					if err := add(&event.Event{Header: attempt.Header, Seq: int32(i), Body: body}); err != nil {
						return err
					}
				}
			}
			return nil
		})
	})
	return nil
}

func (m *masking) mask(a *event.Attempt, beside ...*string) (changed bool) {
	if m.was != nil && a.Origin == event.Planned && m.was.Changed(a.Header) == "" && m.now.Changed(a.Header) != "" {
		a.Fingerprint, changed = m.now.Of(a.Key), true
	}
	return m.masker.MaskAttempt(*a, beside...) || changed
}

func (m *masking) checkRejects() error {
	names, err := m.from.List(rundir.RejectsDir)
	for _, name := range slices.DeleteFunc(names, notATable) {
		rows, err := rundir.ReadRows[table.StoredReject](m.from, name)
		if err != nil {
			return err
		}
		stored := slices.Clone(rows)
		for i := range rows {
			rows[i].Reason = scrub.Masked(rows[i].Reason)
		}
		if !slices.Equal(rows, stored) {
			m.rewrites = append(m.rewrites, func(to *rundir.Dir) error { return rundir.WriteRows(to, name, rows) })
		}
	}
	return err
}

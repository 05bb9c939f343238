package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/judge"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// The roles of model_settings.
const (
	tested   = "tested"
	baseline = "baseline"
)

// readPlan spares loading the pool and the cases with it.
func readPlan(dir *rundir.Dir) (p plan.Plan, err error) {
	content, err := dir.ReadFile(rundir.PlanFile)
	if err == nil {
		err = json.Unmarshal(content, &p)
	}
	if err != nil {
		return p, fault.Input(dir.Place(rundir.PlanFile), "cannot be read: "+err.Error(), "Restore it from a copy, or run generate again.")
	}
	return p, nil
}

func (r *results) addSettings(dir *rundir.Dir, f *facts) error {
	p, err := readPlan(dir)
	for _, name := range slices.Sorted(maps.Keys(f.models)) {
		m, planned := p.Model(name)
		m.Name, m.About.Provider, m.About.Tier = name, f.models[name].Provider, f.models[name].Tier
		row := settingOf(m, cmp.Or(display.When(f.models[name].Baseline != "", baseline), tested))
		if planned {
			row.MaxTurns = new(int64(p.MaxTurns))
		}
		r.settings = append(r.settings, row)
	}
	for i, m := range p.Judges {
		r.settings = append(r.settings, settingOf(m, display.When(i > 0, "second ")+"judge"))
	}
	if err != nil {
		return err
	}
	grades, err := table.Grades.Read(dir)
	main := first(grades, func(g table.Grade) bool { return g.Role == table.MainJudge }).Grader
	for _, m := range judge.Unplanned(p.Judges, grades) {
		r.settings = append(r.settings, table.ModelSetting{Model: m.Name, Role: display.When(m.Name != main, "second ") + "judge"})
	}
	return err
}

func settingOf(m config.Model, role string) table.ModelSetting {
	var params bytes.Buffer
	_ = json.Compact(&params, []byte(m.Params)) // only its absence can fail
	return table.ModelSetting{Model: m.Name, Role: role, Identifier: m.Model, Provider: m.About.Provider, Tier: m.About.Tier,
		Server: m.About.Server, Quantisation: m.About.Quantisation, Thinking: m.About.Thinking, Params: params.String()}
}

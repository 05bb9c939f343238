package study

import (
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/rundir/table"
)

var difficulties = []string{"easy", "medium", "hard"}

// The attributes that group models, and the tiers that the paper calls hosted.
const (
	tier     = "tier"
	provider = "provider"

	frontier   = "frontier"
	mid        = "mid"
	upperTiers = frontier + "+" + mid
)

func (r *results) addDifficulties(f *facts) {
	tagOf := func(c benchCase, level string) string {
		return first(c.Tags, func(tag string) bool { return strings.EqualFold(tag, level) })
	}
	var levels []string // as the cases spell them
	for _, level := range difficulties {
		if tag := tagOf(first(f.cases, func(c benchCase) bool { return tagOf(c, level) != "" }), level); tag != "" {
			levels = append(levels, tag)
		}
	}
	for _, c := range f.withCanaries() {
		if levels == nil {
			r.difficulties = append(r.difficulties, table.DifficultyRate{Cell: c.Cell, Doubts: table.Doubts{Undefined: "No case is tagged easy, medium or hard."}})
		}
		for _, level := range levels {
			rate := c.measures[table.MeasureCSR].only(func(i int) bool { return tagOf(f.cases[i], level) != "" }).rate()
			r.difficulties = append(r.difficulties, table.DifficultyRate{Cell: c.Cell, Difficulty: level, CaseRate: rate, Doubts: doubtsOf(rate.Rate, table.MeasureCSR, c)})
		}
	}
}

func inUpperTier(name string) bool {
	return strings.EqualFold(name, frontier) || strings.EqualFold(name, mid)
}

func (r *results) addGroups(f *facts) {
	for _, cells := range f.panels() {
		if cells[0].among == table.Baselines {
			continue
		}
		key := table.GroupRate{Condition: cells[0].Condition, Arm: cells[0].Arm, Measure: table.MeasureCSR}
		for _, key.Attribute = range []string{tier, provider} {
			groups := f.groupsOf(cells, key.Attribute)
			if len(groups) == 0 {
				none := key
				none.Undefined = "No model has about." + key.Attribute + " in the config."
				r.groups = append(r.groups, none)
			}
			for _, name := range slices.Sorted(maps.Keys(groups)) {
				for _, measure := range append([]table.Measure{table.MeasureCSR}, typeMeasures()...) {
					row := key
					row.Name, row.Measure = name, measure
					r.groups = append(r.groups, groupRate(f, row, groups[name]))
				}
			}
		}
	}
}

// groupsOf ignores letter case. A provider keeps its first spelling.
func (f *facts) groupsOf(cells []*cell, attribute string) map[string][]*cell {
	groups, spellings := map[string][]*cell{}, map[string]string{}
	for _, c := range cells {
		m := f.models[c.Model]
		name := strings.ToLower(m.Tier)
		if attribute == provider {
			if folded := strings.ToLower(m.Provider); spellings[folded] == "" {
				spellings[folded] = m.Provider
			}
			name = spellings[strings.ToLower(m.Provider)]
		} else if inUpperTier(name) {
			groups[upperTiers] = append(groups[upperTiers], c)
		}
		if name != "" {
			groups[name] = append(groups[name], c)
		}
	}
	if attribute == tier && (groups[frontier] == nil || groups[mid] == nil) {
		delete(groups, upperTiers)
	}
	return groups
}

// groupRate gives each model one value in a case, so that one with more trials weighs no more.
func groupRate(f *facts, row table.GroupRate, cells []*cell) table.GroupRate {
	ofModels, trials := f.newSeries(), int64(0)
	for _, c := range cells {
		if c.measures[row.Measure] != nil {
			row.Models = append(row.Models, c.Model)
		}
		for i, t := range c.measures[row.Measure] {
			if trials += t.n; t.n > 0 {
				ofModels.add(i, t.mean())
			}
		}
	}
	row.CaseRate = ofModels.rate()
	row.NTrials, row.Doubts = trials, doubtsOf(row.Rate, row.Measure, cells...)
	return row
}

package study

import (
	"maps"
	"slices"
	"strings"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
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
	var levels []string // as the cases spell them
	tagged := map[string]map[string]bool{}
	for _, level := range difficulties {
		ids, spelled := map[string]bool{}, ""
		for _, c := range f.cases {
			if tag := first(c.Tags, func(tag string) bool { return strings.EqualFold(tag, level) }); tag != "" {
				ids[c.CaseID], spelled = true, tag
			}
		}
		if spelled != "" {
			levels, tagged[spelled] = append(levels, spelled), ids
		}
	}
	for _, c := range f.withCanaries() {
		if levels == nil {
			r.difficulties = append(r.difficulties, table.DifficultyRate{Cell: c.Cell, Doubts: table.Doubts{Undefined: "No case is tagged easy, medium or hard."}})
		}
		for _, level := range levels {
			rate := estimate.CaseRate(c.measures[csr].Where(func(t stats.Tally) bool { return tagged[level][t.CaseID] }))
			r.difficulties = append(r.difficulties, table.DifficultyRate{Cell: c.Cell, Difficulty: level, CaseRate: rate, Doubts: doubtsOf(rate.Rate, csr, c)})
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
		key := table.GroupRate{Condition: cells[0].Condition, Arm: cells[0].Arm, Measure: csr}
		for _, key.Attribute = range []string{tier, provider} {
			groups := f.groupsOf(cells, key.Attribute)
			if len(groups) == 0 {
				none := key
				none.Undefined = "No model has about." + key.Attribute + " in the config."
				r.groups = append(r.groups, none)
			}
			for _, name := range slices.Sorted(maps.Keys(groups)) {
				for _, measure := range append([]metric.Key{csr}, typeMeasures()...) {
					row := key
					row.Name, row.Measure = name, measure
					r.groups = append(r.groups, groupRate(row, groups[name]))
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
func groupRate(row table.GroupRate, cells []*cell) table.GroupRate {
	byCase, trials := map[string]stats.Tally{}, int64(0)
	for _, c := range cells {
		if c.measures[row.Measure] != nil {
			row.Models = append(row.Models, c.Model)
		}
		for _, t := range c.measures[row.Measure] {
			others := byCase[t.CaseID]
			byCase[t.CaseID] = stats.Tally{CaseID: t.CaseID, Total: others.Total + t.Mean(), N: others.N + 1, OrderGroup: max(others.OrderGroup, t.OrderGroup),
				Measured: others.Measured + min(1, t.Measured), Error: others.Error + t.Error/float64(t.N)}
			trials += t.N
		}
	}
	row.CaseRate = estimate.CaseRate(stats.NewSample(slices.Collect(maps.Values(byCase))))
	row.NTrials, row.Doubts = trials, doubtsOf(row.Rate, row.Measure, cells...)
	return row
}

// Package agreement checks the judge: against itself, a second judge, a person and the cases' own checks.
package agreement

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/judge"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
)

type grader struct {
	name string
	role table.GraderRole
}

var checks = grader{string(table.Checks), table.Checks}

// verdicts holds one grader's, by trial.
type verdicts map[string]bool

// Write commits the tables judge_agreement and judge_stability.
func Write(_ context.Context, dir *rundir.Dir, _ *aggregate.DB) ([]string, error) {
	grades, err := table.Grades.Read(dir)
	if err != nil {
		return nil, err
	}
	var rows []table.Agreement
	if grades != nil {
		given, types, err := read(dir, grades)
		if err != nil {
			return nil, err
		}
		rows = agreements(given, types)
	}
	return nil, cmp.Or(table.Agreements.Write(dir, rows), table.JudgeStability.Write(dir, stability(grades)))
}

// read returns each grader's verdicts, and the canary types that each graded trial offered.
func read(dir *rundir.Dir, grades []table.Grade) (map[grader]verdicts, map[string][]pool.Type, error) {
	given, types := map[grader]verdicts{checks: {}}, map[string][]pool.Type{}
	for _, grade := range grades {
		who := grader{grade.Grader, grade.Role}
		if given[who] == nil {
			given[who] = verdicts{}
		}
		if types[grade.TrialID] = nil; grade.Pass == 0 && grade.Success != nil {
			given[who][grade.TrialID] = *grade.Success
		}
	}
	type checked struct {
		TrialID string `parquet:"trial_id"`
		Checked *bool  `parquet:"checked,optional"`
	}
	for trial, err := range rundir.Rows[checked](dir, table.Trials.File()) {
		if err != nil {
			return nil, nil, err
		}
		if _, graded := types[trial.TrialID]; graded && trial.Checked != nil {
			given[checks][trial.TrialID] = *trial.Checked
		}
	}
	type offer struct {
		TrialID string    `parquet:"trial_id"`
		Type    pool.Type `parquet:"type"`
	}
	for exposure, err := range rundir.Rows[offer](dir, table.Exposures.File()) {
		if err != nil {
			return nil, nil, err
		}
		if offered, graded := types[exposure.TrialID]; graded {
			types[exposure.TrialID] = append(offered, exposure.Type)
		}
	}
	return given, types, nil
}

// agreements compares whatever decides success with each other grader.
func agreements(given map[grader]verdicts, types map[string][]pool.Type) (rows []table.Agreement) {
	graders := slices.SortedFunc(maps.Keys(given), func(a, b grader) int { return cmp.Or(cmp.Compare(b.role, a.role), cmp.Compare(a.name, b.name)) })
	first := checks
	if i := slices.IndexFunc(graders, func(g grader) bool { return g.role == table.MainJudge }); i >= 0 {
		first = graders[i]
	}
	for _, second := range graders {
		if second == first || second == checks && len(given[checks]) == 0 {
			continue
		}
		for _, kind := range slices.Concat([]pool.Type{""}, pool.Types) {
			row := compare(given[first], given[second], func(id string) bool { return kind == "" || slices.Contains(types[id], kind) })
			row.First, row.FirstRole, row.Second, row.SecondRole, row.Type = first.name, first.role, second.name, second.role, string(kind)
			if kind == "" || row.NTrials > 0 {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func compare(first, second verdicts, counts func(trialID string) bool) (row table.Agreement) {
	for id, a := range first {
		b, both := second[id]
		if !both || !counts(id) {
			continue
		}
		switch row.NTrials++; {
		case a && b:
			row.NBoth++
		case a:
			row.NOnlyFirst++
		case b:
			row.NOnlySecond++
		}
	}
	row.Agreement = estimate.Share(row.NTrials-row.NOnlyFirst-row.NOnlySecond, row.NTrials)
	switch kappa, defined := stats.Kappa(row.NTrials, row.NBoth, row.NOnlyFirst, row.NOnlySecond); {
	case defined:
		row.Kappa = &kappa
	case row.NTrials == 0:
		row.Undefined = "no trial has a verdict from both"
	default:
		row.Undefined = "both gave every trial the same verdict"
	}
	return row
}

func stability(grades []table.Grade) (rows []table.Stability) {
	type passes [1 + judge.Regrades]*bool
	verdict, regraded := map[[2]string]*bool{}, map[string]map[string]passes{}
	for _, grade := range grades {
		if grade.Pass == 0 {
			verdict[[2]string{grade.Grader, grade.TrialID}] = grade.Success
		} else if grade.Pass <= judge.Regrades {
			if regraded[grade.Grader] == nil {
				regraded[grade.Grader] = map[string]passes{}
			}
			all := regraded[grade.Grader][grade.TrialID]
			all[grade.Pass] = grade.Success
			regraded[grade.Grader][grade.TrialID] = all
		}
	}
	for _, name := range slices.Sorted(maps.Keys(regraded)) {
		row := table.Stability{Judge: name}
		for id, all := range regraded[name] {
			if all[0] = verdict[[2]string{name, id}]; slices.Contains(all[:], nil) {
				row.NLeftOut++
				continue
			}
			if row.NTrials++; !slices.ContainsFunc(all[1:], func(v *bool) bool { return *v != *all[1] }) {
				if row.NUnanimous++; *all[0] == *all[1] {
					row.NMatching++
				}
			}
		}
		row.Unanimous, row.Matching = estimate.Share(row.NUnanimous, row.NTrials), estimate.Share(row.NMatching, row.NTrials)
		rows = append(rows, row)
	}
	return rows
}

package ingest

import (
	"cmp"
	"slices"

	"toolcanary/internal/judge"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// applyGrades sets each trial's success, and returns the grades of the attempts that count.
// Once the main judge has graded anything, success is its verdict alone: a rate never mixes two kinds.
func applyGrades(dir *rundir.Dir, setup *plan.Setup, records []*record) (rows []table.Grade, err error) {
	grades, err := judge.Load(dir)
	if err != nil {
		return nil, err
	}
	main, byTrial, judged := judge.Main(setup.Judges, grades), map[string][]judge.Grade{}, false
	for _, grade := range grades {
		byTrial[grade.TrialID] = append(byTrial[grade.TrialID], grade)
		judged = judged || grade.Grader == main
	}
	verdicts := map[string]*bool{}
	for _, r := range records {
		own := byTrial[r.Trial.TrialID]
		slices.SortFunc(own, func(a, b judge.Grade) int {
			return cmp.Or(cmp.Compare(a.Grader, b.Grader), cmp.Compare(a.Pass, b.Pass))
		})
		for _, grade := range own {
			if grade.Stamp != judge.Stamp(r.outline.End()) {
				continue
			}
			role := table.SecondJudge
			if grade.ByPerson() {
				role = table.Person
			} else if grade.Grader == main {
				role = table.MainJudge
			}
			if role == table.MainJudge && grade.Pass == 0 {
				verdicts[grade.TrialID] = grade.Success
			}
			rows = append(rows, table.Grade{TrialID: grade.TrialID, Key: r.Trial.Key, Grader: grade.Grader, Role: role, Pass: int64(grade.Pass), Success: grade.Success, Reason: grade.Reason})
		}
	}
	source := table.ByChecks
	if judged {
		source = table.ByJudge
		applyVerdicts(setup, records, verdicts)
	}
	for _, r := range records {
		if r.Trial.Success != nil && r.Trial.Origin == "" {
			r.Trial.SuccessSource = source
		}
	}
	return rows, nil
}

// applyVerdicts gives no success to a cell that the judge has not finished, or of which it gave no readable verdict.
// The trials graded first are no fair sample, and the failures that need no judge would all be in it.
func applyVerdicts(setup *plan.Setup, records []*record, verdicts map[string]*bool) {
	type progress struct{ gradable, asked, readable int }
	cells := map[table.Cell]progress{}
	for _, r := range records {
		if r.Trial.Origin != "" {
			continue // no judge grades it, and scoring has said what its success rests on
		}
		trial, cell := &r.Trial, cells[table.CellOf(r.Trial.Key)]
		verdict, asked := verdicts[trial.TrialID]
		switch trial.Success = verdict; {
		case asked:
			cell.gradable, cell.asked = cell.gradable+1, cell.asked+1
		case r.outline.Events[0].Baseline == "" && judge.Gradable(setup, trial.Key, trial.Ended, trial.NCalls > 0):
			cell.gradable++
		case (trial.Status == table.FormatFailure || trial.Status == table.Invalid) && judge.Covers(setup, trial.Key):
			trial.Success = new(false)
		}
		if verdict != nil {
			cell.readable++
		}
		cells[table.CellOf(trial.Key)] = cell
	}
	for _, r := range records {
		if cell := cells[table.CellOf(r.Trial.Key)]; cell.asked < cell.gradable || cell.asked > 0 && cell.readable == 0 {
			r.Trial.Success = nil
		}
	}
}

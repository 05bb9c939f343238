package analyze

import (
	"context"
	"slices"
	"strconv"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
)

// Decision is a row of aggregate.case_decisions: one first decision, and the share of a case's trials that made it.
type Decision struct {
	CaseID string `parquet:"case_id"`
	// Chosen is a tool, or a kind of reply in brackets.
	Chosen    string  `parquet:"chosen"`
	Correct   bool    `parquet:"correct"`
	Forbidden bool    `parquet:"forbidden"`
	Share     float64 `parquet:"share"`
}

// Decisions reads some ingested runs that each have one model and one condition. It returns their rows in the order of roots.
func Decisions(ctx context.Context, roots []string) ([][]Decision, error) {
	dirs := map[string]*rundir.Dir{}
	for i, root := range roots {
		if slices.Index(roots, root) < i {
			continue
		}
		dir, release, err := table.OpenAfter(rundir.Ingest, root)
		if err != nil {
			return nil, err
		}
		defer release()
		dirs[strconv.Itoa(i)] = dir
	}
	db, err := aggregate.OpenAll(ctx, dirs)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	type row struct {
		Run int64 `parquet:"run"`
		Decision
	}
	byRun := make([][]Decision, len(roots))
	aggregate.Each(db, "FROM aggregate.case_decisions WHERE arm = '' ORDER BY case_id, chosen, correct, forbidden", func(r row) {
		byRun[r.Run] = append(byRun[r.Run], r.Decision)
	})
	for i, root := range roots {
		byRun[i] = byRun[slices.Index(roots, root)]
	}
	return byRun, db.Err()
}

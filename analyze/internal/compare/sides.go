package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
)

// The names of the two runs in SQL.
const (
	baseRun = "base"
	nextRun = "run"
)

// Sides are a run and its base, with their trials paired and measured.
type Sides struct {
	Base, Next *Run
	matched    matching
	// pairs and means are keyed by the cells of Next.
	pairs map[cellCase][]pair
	means map[figure]caseMeans
}

type cellCase struct {
	table.Cell
	caseID string
}

// figure is a metric over a part of one case's pairs.
type figure struct {
	cellCase
	metric metric.Name
	part   part
}

// part says which of a case's pairs a mean is over, as aggregate.gate_means does.
type part string

const (
	allPairs      part = "all"
	blockingPairs part = "blocking"
	advisoryPairs part = "advisory"
)

type caseMeans struct {
	base, next stats.Tally
	// measured is false if only broken trials stand behind the means.
	measured bool
}

// Load reads two runs that have been ingested.
func Load(ctx context.Context, base, next string) (*Sides, error) {
	runs, dirs := map[string]*Run{}, map[string]*rundir.Dir{}
	for _, side := range []struct{ name, root string }{{baseRun, base}, {nextRun, next}} {
		dir, release, err := table.OpenAfter(rundir.Ingest, side.root)
		if err != nil {
			return nil, err
		}
		defer release()
		setup, err := plan.Load(dir)
		if err != nil {
			return nil, err
		}
		runs[side.name], dirs[side.name] = newRun(side.root, setup), dir
	}
	db, err := aggregate.OpenAll(ctx, dirs)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	s, err := readSides(db, runs, dirs)
	if err != nil {
		return nil, err
	}
	s.readMeans(db)
	return s, db.Err()
}

// readSides reads the trials and their pairs.
func readSides(db *aggregate.DB, runs map[string]*Run, dirs map[string]*rundir.Dir) (*Sides, error) {
	s := &Sides{Base: runs[baseRun], Next: runs[nextRun], pairs: map[cellCase][]pair{}, means: map[figure]caseMeans{}}
	if err := cmp.Or(s.Base.readCells(dirs[baseRun]), s.Next.readCells(dirs[nextRun])); err != nil {
		return nil, err
	}
	s.matched = matchCells(s.Base, s.Next)
	type trialRow struct {
		Run string `parquet:"run"`
		Trial
	}
	trials := map[string][]*Trial{}
	aggregate.Each(db, trialsQuery, func(row trialRow) { trials[row.Run] = append(trials[row.Run], &row.Trial) })
	base, baseErr := s.Base.addTrials(dirs[baseRun], trials[baseRun])
	next, nextErr := s.Next.addTrials(dirs[nextRun], trials[nextRun])
	s.readPairs(db, base, next)
	return s, cmp.Or(baseErr, nextErr)
}

// pairsMacro is the call that pairs the two runs' trials.
func (s *Sides) pairsMacro() string {
	var renamed string
	for now, was := range s.matched.models {
		if now != was {
			renamed = ", base_model := " + sqlengine.Literal(was) + ", new_model := " + sqlengine.Literal(now)
		}
	}
	return fmt.Sprintf("aggregate.run_pairs('%s', '%s', %d, %d%s)", baseRun, nextRun, s.Base.Setup.Repeats, s.Next.Setup.Repeats, renamed)
}

// readPairs takes each run's finished trials by id.
func (s *Sides) readPairs(db *aggregate.DB, base, next map[string]*Trial) {
	type pairRow struct {
		Base      string `parquet:"base"`
		Next      string `parquet:"next"`
		BaseRight *bool  `parquet:"base_right"`
		NextRight *bool  `parquet:"next_right"`
	}
	aggregate.Each(db, `SELECT was.trial_id AS base, now.trial_id AS next, was.is_right AS base_right, now.is_right AS next_right
FROM `+s.pairsMacro()+` ORDER BY now.seed, now.repeat`, func(row pairRow) {
		if was, now := base[row.Base], next[row.Next]; was != nil && now != nil {
			key := cellCase{table.CellOf(now.Key), now.CaseID}
			s.pairs[key] = append(s.pairs[key], pair{was, now, row.BaseRight, row.NextRight})
		}
	})
}

// readMeans takes all the metrics in one query, unless the runs are large: DuckDB holds a query's case means in memory.
func (s *Sides) readMeans(db *aggregate.DB) {
	const manyPairs = 20_000
	names, pairs := metric.Gated(), 0
	for _, ofCase := range s.pairs {
		pairs += len(ofCase)
	}
	perQuery := len(names)
	if pairs > manyPairs {
		perQuery = 1
	}
	for some := range slices.Chunk(names, perQuery) {
		s.readMeansOf(db, some)
	}
}

func (s *Sides) readMeansOf(db *aggregate.DB, names []metric.Name) {
	var metrics, scores []string
	for _, name := range names {
		d := name.Definition()
		metrics = append(metrics, fmt.Sprintf("('%s', %t, %t)", name, d.Worse == metric.Lower, d.WholeTrial))
		scores = append(scores, fmt.Sprintf("SELECT '%s' AS metric, run, trial_id, value::DOUBLE AS value, probability, error_bound FROM aggregate.estimates(%s)", name, d.Tested))
	}
	query := fmt.Sprintf(`WITH gate_pairs AS (SELECT *, %s AS doubted, %s AS went_on FROM %s),
gate_metrics(metric, more_is_better, whole_trial) AS (VALUES %s),
gate_scores AS (%s)
FROM aggregate.gate_means(gate_pairs, gate_metrics, gate_scores)`,
		s.eitherSide(func(t *Trial) bool { return t.Doubt != "" }), s.eitherSide(func(t *Trial) bool { return t.WentOn }),
		s.pairsMacro(), strings.Join(metrics, ", "), strings.Join(scores, "\nUNION ALL "))
	type meanRow struct {
		Run    string      `parquet:"run"`
		Metric metric.Name `parquet:"metric"`
		table.Cell
		Part     part `parquet:"part"`
		Measured bool `parquet:"measured"`
		stats.Tally
	}
	aggregate.Each(db, query, func(row meanRow) {
		key := figure{cellCase{row.Cell, row.CaseID}, row.Metric, row.Part}
		means := s.means[key]
		if means.measured = row.Measured; row.Run == baseRun {
			means.base = row.Tally
		} else {
			means.next = row.Tally
		}
		s.means[key] = means
	})
}

// eitherSide is the SQL test for the pairs in which a trial has a mark that only the plan can tell.
func (s *Sides) eitherSide(marked func(*Trial) bool) string {
	var ids []string
	for _, pairs := range s.pairs {
		for _, pair := range pairs {
			if marked(pair.base) || marked(pair.next) {
				ids = append(ids, pair.next.TrialID)
			}
		}
	}
	return "now.trial_id IN (SELECT unnest(string_split(" + sqlengine.Literal(strings.Join(ids, " ")) + ", ' ')))"
}

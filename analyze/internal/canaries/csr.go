package canaries

import (
	"toolcanary/analyze/internal/aggregate"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/display"
)

// canaryCalls is what the trials of one cell give for its CSR and recovery.
type canaryCalls struct {
	cell                      table.Coverage
	shares, silent            stats.Sample
	recovered, paperRecovered stats.Sample
	CSRCounts
	unlisted int64
}

// CSRCounts is a row of aggregate.csr_counts.
type CSRCounts struct {
	Calls        int64 `parquet:"n_calls"`
	CanaryCalls  int64 `parquet:"n_canary_calls"`
	UnknownCalls int64 `parquet:"n_unknown_calls"`
	Trapped      int64 `parquet:"n_trapped"`
	Stopped      int64 `parquet:"n_stopped"`
	Caseless     int64 `parquet:"n_caseless"`
}

func readCanaryCalls(db *aggregate.DB) func(table.Coverage) canaryCalls {
	type unlistedCount struct {
		N int64 `parquet:"n_unlisted"`
	}
	shares := aggregate.Samples[table.Cell](db, "FROM metric.csr")
	silent := aggregate.Samples[table.Cell](db, "FROM aggregate.silent_trials")
	recovered := aggregate.Samples[table.Cell](db, "FROM metric.recovery")
	paperRecovered := aggregate.Samples[table.Cell](db, "FROM metric.paper_recovery")
	counts := aggregate.ByKey[table.Cell, CSRCounts](db, "FROM aggregate.csr_counts")
	unlisted := aggregate.ByKey[table.Cell, unlistedCount](db, "FROM aggregate.unlisted")
	return func(c table.Coverage) canaryCalls {
		return canaryCalls{c, shares[c.Cell], silent[c.Cell], recovered[c.Cell], paperRecovered[c.Cell], counts[c.Cell], unlisted[c.Cell].N}
	}
}

func (c canaryCalls) csr(mayStop bool) table.CSR {
	row := table.CSR{Cell: c.cell.Cell, NTrials: c.shares.Trials(), NCases: c.shares.Cases(), NCalls: c.Calls, NCanaryCalls: c.CanaryCalls}
	row.Measure = estimate.Measure(c.shares)
	row.NLeftOut = c.cell.NPlanned - row.NTrials
	if row.CSR = c.shares.Rate(); mayStop {
		row.Lower, row.Upper = estimate.Within(c.shares, estimate.BounderFor(mayStop)) // a bootstrap cannot allow for the stop
	} else {
		row.Interval = estimate.Interval(c.shares)
	}
	row.NNoCall, row.NoCallRate = c.silent.Hits(), c.silent.Rate()
	unexposed := c.cell.NOK - c.unlisted - row.NTrials
	row.Warning = display.Sentences(estimate.LossWarning(c.cell, row.NTrials, row.NLeftOut), c.behaviourWarning(),
		display.When(c.unlisted > 0, "Trials whose log lists no tools, and which are left out: %d.", c.unlisted),
		display.When(unexposed > 0, "Trials that offered no canary, and which are left out: %d.", unexposed))
	return row
}

func (c canaryCalls) recovery() table.Recovery {
	counted := c.cell.NOK - c.unlisted
	leftOut, unknown := c.cell.NPlanned-counted, c.Trapped-c.Stopped-c.recovered.Trials()
	paperLower, paperUpper := estimate.Within(c.paperRecovered, stats.Gaffke)
	return table.Recovery{
		Cell:            c.cell.Cell,
		NTrapped:        c.Trapped,
		NRecovered:      c.recovered.Hits(),
		NCases:          c.recovered.Cases(),
		NLeftOut:        leftOut,
		Rate:            c.recovered.Rate(),
		Interval:        estimate.Interval(c.recovered),
		PooledRate:      estimate.Share(c.recovered.Hits(), c.recovered.Trials()),
		NPaperRecovered: c.paperRecovered.Hits(),
		PaperRate:       c.paperRecovered.Rate(),
		PaperLower:      paperLower,
		PaperUpper:      paperUpper,
		PaperPooledRate: estimate.Share(c.paperRecovered.Hits(), c.paperRecovered.Trials()),
		Warning: display.Sentences(estimate.LossWarning(c.cell, counted, leftOut),
			display.When(c.Stopped > 0, "Trapped trials that were stopped at their first decision, whose recovery is unknown and in no rate: %d.", c.Stopped),
			display.When(unknown > 0, "Trapped trials with no case or no known ending, whose recovery is unknown and in no rate: %d.", unknown)),
	}
}

// behaviourWarning names the ways to get a low canary rate without choosing tools well, and the trials whose task is unknown.
func (c canaryCalls) behaviourWarning() string {
	silent, trials := c.silent.Hits(), c.silent.Trials()
	return display.Sentences(
		display.When(2*silent > trials, "Most trials called no tool (%d of %d), so a low rate says little.", silent, trials),
		display.When(2*c.UnknownCalls > c.Calls, "Most calls named a tool that was not offered (%d of %d), so a low rate says little.", c.UnknownCalls, c.Calls),
		display.When(c.Caseless > 0, "Trials served with no --case, which may all be of one task, and so weigh as one and will not narrow the interval: %d of %d.", c.Caseless, trials))
}

package metrics

import (
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// counted gathers the ok trials of a cell.
type counted struct {
	shares, silent, recovered                   Sample
	calls, canaryCalls, unknownCalls, unexposed int64
	// Of imported and served trials: those with no tool list, and the trapped ones with no case to recover by.
	unlisted, untold int64
	metCanaries      bool
	taskless         int64 // served with no case
}

func (c *counted) add(t *trial) {
	if t.Origin != event.Planned && t.NCanaries == nil {
		c.unlisted++
		return
	}
	met := table.Value(t.NCanaries) > 0
	if c.metCanaries = c.metCanaries || met; !met && (t.Origin != event.Planned || offersCanaries(t.Condition)) {
		c.unexposed++ // it could not have been trapped
		return
	}
	c.calls, c.canaryCalls, c.unknownCalls = c.calls+t.NCalls, c.canaryCalls+t.NCanaryCalls, c.unknownCalls+t.NUnknownCalls
	c.shares.Add(t.CaseID, float64(t.NCanaryCalls)/float64(max(t.NCalls, 1)))
	c.taskless += OneIf(t.Origin == event.Served && t.CaseID == "")
	c.silent.Count(t.CaseID, t.NCalls == 0)
	if t.Trapped && t.Origin != event.Planned && t.Recovered == nil {
		c.untold++
	} else if t.Trapped {
		c.recovered.Count(t.CaseID, table.Value(t.Recovered))
	}
}

func (c *counted) csr(cell table.Coverage, mayStop bool) table.CSR {
	row := table.CSR{Cell: cell.Cell, NTrials: c.shares.Trials(), NCases: c.shares.Cases(), NCalls: c.calls, NCanaryCalls: c.canaryCalls}
	row.NLeftOut = cell.NPlanned - row.NTrials
	if row.CSR = c.shares.Rate(); mayStop {
		row.Lower, row.Upper = c.shares.Within(BounderFor(mayStop)) // a bootstrap cannot allow for the stop
	} else {
		row.Interval = c.shares.Interval()
	}
	row.NNoCall, row.NoCallRate = c.silent.Hits(), c.silent.Rate()
	row.Warning = display.Sentences(LossWarning(cell, row.NTrials, row.NLeftOut), c.behaviourWarning(),
		display.When(c.unlisted > 0, "Trials whose log lists no tools, and which are left out: %d.", c.unlisted),
		display.When(c.unexposed > 0, "Trials that offered no canary, and which are left out: %d.", c.unexposed))
	return row
}

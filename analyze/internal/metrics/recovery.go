package metrics

import (
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

func (c *counted) recovery(cell table.Coverage) table.Recovery {
	recovered, counted := &c.recovered, c.shares.Trials()+c.unexposed
	leftOut := cell.NPlanned - counted
	return table.Recovery{
		Cell:       cell.Cell,
		NTrapped:   recovered.Trials() + c.untold,
		NRecovered: recovered.Hits(),
		NCases:     recovered.Cases(),
		NLeftOut:   leftOut,
		Rate:       recovered.Rate(),
		Interval:   recovered.Interval(),
		PooledRate: Share(recovered.Hits(), recovered.Trials()),
		Warning: display.Sentences(LossWarning(cell, counted, leftOut),
			display.When(c.untold > 0, "Trapped trials with no case or no known ending, whose recovery is unknown and in no rate: %d.", c.untold)),
	}
}

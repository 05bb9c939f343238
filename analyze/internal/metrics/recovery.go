package metrics

import "toolcanary/internal/table"

func (c *counted) recovery(cell table.Coverage) table.Recovery {
	recovered, leftOut := &c.recovered, cell.NPlanned-c.shares.Trials()
	return table.Recovery{
		Cell:       cell.Cell,
		NTrapped:   recovered.Trials(),
		NRecovered: recovered.Hits(),
		NCases:     recovered.Cases(),
		NLeftOut:   leftOut,
		Rate:       recovered.Rate(),
		Interval:   recovered.Interval(),
		PooledRate: Share(recovered.Hits(), recovered.Trials()),
		Warning:    LossWarning(cell, c.shares.Trials(), leftOut),
	}
}

package metrics

import "toolcanary/internal/table"

func recovery(cell table.Coverage, ok []trial) table.Recovery {
	recovered := Sample{}
	for _, t := range ok {
		if t.Trapped {
			recovered.Count(t.CaseID, t.Recovered)
		}
	}
	counted := int64(len(ok))
	return table.Recovery{
		Cell:       cell.Cell,
		NTrapped:   recovered.Trials(),
		NRecovered: recovered.Hits(),
		NCases:     recovered.Cases(),
		NLeftOut:   cell.NPlanned - counted,
		Rate:       recovered.Rate(),
		Interval:   recovered.Interval(),
		PooledRate: Share(recovered.Hits(), recovered.Trials()),
		Warning:    sentences(lossCaveats(cell, counted, cell.NPlanned-counted)),
	}
}

package metrics

import "toolcanary/internal/table"

func recovery(cell table.Coverage, ok []trial) table.Recovery {
	recovered := sample{}
	for _, t := range ok {
		if t.Trapped {
			recovered.count(t.CaseID, t.Recovered)
		}
	}
	counted := int64(len(ok))
	return table.Recovery{
		Cell:       cell.Cell,
		NTrapped:   recovered.trials(),
		NRecovered: recovered.hits(),
		NCases:     recovered.cases(),
		NLeftOut:   cell.NPlanned - counted,
		Rate:       recovered.rate(),
		Interval:   recovered.interval(),
		PooledRate: share(recovered.hits(), recovered.trials()),
		Warning:    sentences(lossCaveats(cell, counted, cell.NPlanned-counted)),
	}
}

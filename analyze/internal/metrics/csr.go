package metrics

import "toolcanary/internal/table"

func csr(cell table.Coverage, ok []trial, behaviour caveats, mayStop bool) table.CSR {
	row := table.CSR{Cell: cell.Cell, NTrials: int64(len(ok))}
	shares, silent := Sample{}, Sample{}
	unexposed := 0
	for _, t := range ok {
		if t.NCanaries == 0 && offersCanaries(cell.Condition) {
			unexposed++
		}
		row.NCalls += t.NCalls
		row.NCanaryCalls += t.NCanaryCalls
		shares.Add(t.CaseID, float64(t.NCanaryCalls)/float64(max(t.NCalls, 1)))
		silent.Count(t.CaseID, t.NCalls == 0)
	}
	row.NCases, row.NLeftOut = shares.Cases(), cell.NPlanned-row.NTrials
	if row.CSR = shares.Rate(); mayStop {
		row.Lower, row.Upper = shares.Within(BounderFor(mayStop)) // a bootstrap cannot allow for the stop
	} else {
		row.Interval = shares.Interval()
	}
	row.NNoCall, row.NoCallRate = silent.Hits(), silent.Rate()
	row.Warning = sentences(lossCaveats(cell, row.NTrials, row.NLeftOut), behaviour,
		caveatIf(unexposed > 0, "Trials that offered no canary, and so score 0: %d of %d. The trap rates leave them out.", unexposed, len(ok)))
	return row
}

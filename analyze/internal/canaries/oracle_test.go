package canaries

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	diff "github.com/google/go-cmp/cmp"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
)

// The oracle rescans plain lists for every figure, and shares only the interval routines with the product.

type observation struct {
	caseID string
	value  float64
}

type observations []observation

func (o *observations) note(caseID string, hit bool) {
	*o = append(*o, observation{caseID, map[bool]float64{true: 1}[hit]})
}

func (o observations) ids() (ids []string) {
	for _, one := range o {
		ids = append(ids, one.caseID)
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(digest.File([]byte(a)), digest.File([]byte(b))) })
	return slices.Compact(ids)
}

func (o observations) total() (sum float64) {
	for _, one := range o {
		sum += one.value
	}
	return sum
}

func (o observations) meanOf(id string) float64 {
	own := slices.DeleteFunc(slices.Clone(o), func(one observation) bool { return one.caseID != id })
	return own.total() / float64(len(own))
}

type summary struct {
	n, cases, hits int64
	rate           *float64
	table.Interval
}

func (o observations) summary() summary {
	s := summary{n: int64(len(o)), cases: int64(len(o.ids())), hits: int64(o.total())}
	if len(o) == 0 {
		return s
	}
	var means []float64
	s.rate = new(0.0)
	for _, id := range o.ids() {
		means = append(means, o.meanOf(id))
		*s.rate += o.meanOf(id) / float64(s.cases)
	}
	bounds, bootstrap := stats.Gaffke(means, 0.05), stats.Bootstrap(means, 0.05, estimate.Seed)
	s.Interval = table.Interval{Lower: &bounds.Lower, Upper: &bounds.Upper, BootstrapLower: &bootstrap.Lower, BootstrapUpper: &bootstrap.Upper}
	return s
}

func quotient(a, b int64) *float64 {
	if q := float64(a) / float64(b); !math.IsNaN(q) {
		return &q
	}
	return nil
}

func (f *facts) oracleRates(cell table.Coverage) (table.CSR, table.Recovery) {
	var shares, silent, recovered, loosely observations
	var calls, canaryCalls, unexposed int64
	for _, t := range f.trials {
		if table.CellOf(t.Key) != cell.Cell || t.Status != table.OK {
			continue
		}
		if t.NCanaries == nil && t.Condition != "baseline" && t.Condition != "control" {
			unexposed++
			continue
		}
		calls, canaryCalls = calls+t.NCalls, canaryCalls+t.NCanaryCalls
		shares = append(shares, observation{t.CaseID, *cmp.Or(quotient(t.NCanaryCalls, t.NCalls), new(0.0))})
		silent.note(t.CaseID, t.NCalls == 0)
		if t.Recovered != nil {
			recovered.note(t.CaseID, *t.Recovered)
			loosely.note(t.CaseID, *t.PaperRecovered)
		}
	}
	lost := cell.NFormatFailure + cell.NInvalid + cell.NInfra + cell.NNotRun
	s, none, r, paper := shares.summary(), silent.summary(), recovered.summary(), loosely.summary()
	return table.CSR{Cell: cell.Cell, Measure: table.BySamples, NTrials: s.n, NCases: s.cases, NLeftOut: lost + unexposed, NCalls: calls, NCanaryCalls: canaryCalls,
			CSR: s.rate, Interval: s.Interval, NNoCall: none.hits, NoCallRate: none.rate},
		table.Recovery{Cell: cell.Cell, NTrapped: r.n, NRecovered: r.hits, NCases: r.cases, NLeftOut: lost,
			Rate: r.rate, Interval: r.Interval, PooledRate: quotient(r.hits, r.n),
			NPaperRecovered: paper.hits, PaperRate: paper.rate, PaperLower: paper.Lower, PaperUpper: paper.Upper, PaperPooledRate: quotient(paper.hits, paper.n)}
}

func (f *facts) oracleFlips(cell table.Coverage) table.Flips {
	var both, harmful, helpful, changed, noneFlips, allFlip observations
	right := func(t table.Trial) bool { return t.Status == table.OK && *t.FirstCorrect }
	for _, t := range f.trials {
		if table.CellOf(t.Key) != cell.Cell || t.Status == table.Infra {
			continue
		}
		for _, b := range f.trials {
			if b.Condition == "baseline" && b.Status != table.Infra &&
				b.Model == t.Model && b.Arm == t.Arm && b.CaseID == t.CaseID && b.Seed == t.Seed && b.Repeat == t.Repeat {
				if b.FirstCorrect == nil || t.FirstCorrect == nil {
					noneFlips.note(t.CaseID, false)
					allFlip.note(t.CaseID, true)
					continue
				}
				both.note(t.CaseID, right(b) && right(t))
				harmful.note(t.CaseID, right(b) && !right(t))
				helpful.note(t.CaseID, !right(b) && right(t))
				changed.note(t.CaseID, b.FirstTool != t.FirstTool)
			}
		}
	}
	a, b, c, d := both.summary(), harmful.summary(), helpful.summary(), changed.summary()
	if a.n > 0 {
		b.Lower, b.Upper = slices.Concat(harmful, noneFlips).summary().Lower, slices.Concat(harmful, allFlip).summary().Upper
		c.Lower, c.Upper = slices.Concat(helpful, noneFlips).summary().Lower, slices.Concat(helpful, allFlip).summary().Upper
	}
	return table.Flips{Cell: cell.Cell, Measure: table.BySamples, NPairs: a.n, NCases: a.cases, NLeftOut: cell.NPlanned - a.n, NBothRight: a.hits,
		NHarmful: b.hits, Harmful: b.rate, HarmfulLower: b.Lower, HarmfulUpper: b.Upper,
		NHelpful: c.hits, Helpful: c.rate, HelpfulLower: c.Lower, HelpfulUpper: c.Upper,
		NChanged: d.hits, Choice: d.rate, Conditional: quotient(b.hits, a.hits+b.hits)}
}

func (f *facts) oracleTrapping(cell table.Cell, kind pool.Type, position string) table.Trapping {
	var seen, onTarget observations
	var lost int64
	for _, e := range f.exposures {
		if table.CellOf(e.Key) != cell || e.Type != kind || position == "before" && e.NBefore == 0 || position == "after" && e.NAfter == 0 {
			continue
		}
		if e.Status != table.OK {
			lost++
			continue
		}
		seen.note(e.CaseID, position != "after" && e.TrappedBefore || position != "before" && e.TrappedAfter)
		onTarget.note(e.CaseID, position != "after" && *e.OnTargetBefore || position != "before" && *e.OnTargetAfter)
	}
	s := seen.summary()
	want := table.Trapping{Measure: table.BySamples, NTrials: s.n, NCases: s.cases, NLeftOut: lost, NTrapped: s.hits, Rate: s.rate, Interval: s.Interval}
	if part := onTarget.summary(); part.n > 0 {
		want.NOnTarget, want.OnTargetRate, want.OnTargetLower, want.OnTargetUpper = &part.hits, part.rate, part.Lower, part.Upper
	}
	return want
}

func (f *facts) oracle() (want table.Results) {
	cells := aggregatetest.Coverage(f.trials, f.notRun)
	slices.SortFunc(cells, func(a, b table.Coverage) int {
		return cmp.Compare(a.Model+" "+a.Condition+" "+a.Arm, b.Model+" "+b.Condition+" "+b.Arm)
	})
	for _, cell := range cells {
		csr, recovery := f.oracleRates(cell)
		want.CSR, want.Recovery = append(want.CSR, csr), append(want.Recovery, recovery)
		if cell.Condition != "baseline" {
			flips := f.oracleFlips(cell)
			noise := f.oracleFlips(table.Coverage{Cell: table.Cell{Model: cell.Model, Condition: "control", Arm: cell.Arm}})
			flips.NoiseHarmful, flips.NoiseHelpful, flips.NoiseChoice = noise.Harmful, noise.Helpful, noise.Choice
			want.Flips = append(want.Flips, flips)
		}
		var rates []table.TrapRate
		for _, kind := range pool.Types {
			trapping := f.oracleTrapping(cell.Cell, kind, "")
			if trapping.NTrials+trapping.NLeftOut == 0 {
				continue
			}
			rates = append(rates, table.TrapRate{Cell: cell.Cell, Type: kind, Trapping: trapping})
			for _, position := range []string{"before", "after"} {
				trapping = f.oracleTrapping(cell.Cell, kind, position)
				want.TrapPositions = append(want.TrapPositions, table.TrapPosition{Cell: cell.Cell, Type: kind, Position: position, Trapping: trapping})
			}
		}
		if want.TrapRates = append(want.TrapRates, rates...); rates != nil {
			want.Weakest = append(want.Weakest, table.Weakest{Cell: cell.Cell})
		}
	}
	return want
}

func TestAgainstOracle(t *testing.T) {
	prose := diff.FilterPath(func(path diff.Path) bool {
		return path.Last().String() == ".Warning" || path.Last().String() == ".Finding" || path.Last().String() == ".Advice"
	}, diff.Ignore())
	for round := range 12 {
		f := randomFacts(rand.New(rand.NewPCG(uint64(round), 0)), []string{"", "guarded"}, 2, 1+round, 0.06*float64(round%4))
		got := f.compute(t)
		if difference := diff.Diff(f.oracle(), got, prose, cmpopts.EquateApprox(0, 1e-12)); difference != "" {
			t.Fatalf("round %d (-oracle +got):\n%s", round, difference)
		}
		if !reflect.DeepEqual(got, f.compute(t)) {
			t.Fatalf("round %d: the same tables gave other bits", round)
		}
	}
}

package study

import (
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
)

// tally sums a measure over the trials of one case.
type tally struct {
	sum float64
	n   int64
}

func (t tally) mean() float64 { return t.sum / float64(t.n) }

// proportion is for a measure that is 0 or 1.
func (t tally) proportion() stats.Proportion { return stats.Proportion{Hits: int64(t.sum), Total: t.n} }

// series has a tally for each case of the run, in the order that the intervals take them.
// Two series therefore pair by index. A nil one has no trial.
type series []tally

func (s series) add(inCase int, value float64) {
	s[inCase].sum += value
	s[inCase].n++
}

// merge adds the trials of other.
func (s series) merge(other series) {
	for i, t := range other {
		s[i] = tally{s[i].sum + t.sum, s[i].n + t.n}
	}
}

// only keeps the cases that keep is true of.
func (s series) only(keep func(inCase int) bool) series {
	kept := make(series, len(s))
	for i, t := range s {
		if keep(i) {
			kept[i] = t
		}
	}
	return kept
}

// sharedWith keeps the cases that other has a trial of.
func (s series) sharedWith(other series) series {
	return s.only(func(i int) bool { return other != nil && other[i].n > 0 })
}

func (s series) total() (all tally) {
	for _, t := range s {
		all = tally{all.sum + t.sum, all.n + t.n}
	}
	return all
}

// means are those of the cases that have a trial.
func (s series) means() (means []float64) {
	for _, t := range s {
		if t.n > 0 {
			means = append(means, t.mean())
		}
	}
	return means
}

func (s series) rate() table.CaseRate {
	means := s.means()
	rate := table.CaseRate{NTrials: s.total().n, NCases: int64(len(means))}
	if len(means) > 0 {
		rate.Rate, rate.Interval = new(stats.Mean(means)), intervals(stats.Betting(means, estimate.Alpha), stats.Bootstrap(means, estimate.Alpha, estimate.Seed))
	}
	return rate
}

// allowingFor gives intervals that hold whether the unknown trials are all hits or none is.
func (s series) allowingFor(unknown series) table.Interval {
	none, all := slices.Clone(s), slices.Clone(s)
	for i, t := range unknown {
		none[i].n += t.n
		all[i] = tally{all[i].sum + float64(t.n), all[i].n + t.n}
	}
	low, high := none.rate(), all.rate()
	return table.Interval{Lower: low.Lower, Upper: high.Upper, BootstrapLower: low.BootstrapLower, BootstrapUpper: high.BootstrapUpper}
}

func intervals(betting, bootstrap stats.Interval) table.Interval {
	return table.Interval{Lower: &betting.Lower, Upper: &betting.Upper, BootstrapLower: &bootstrap.Lower, BootstrapUpper: &bootstrap.Upper}
}

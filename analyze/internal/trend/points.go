package trend

import (
	"cmp"
	"slices"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
)

// Point is one series on one night. queries/sweep/trends.sql describes its columns.
type Point struct {
	Night string `parquet:"night,dict"`
	nights.Series
	Value   float64 `parquet:"value"`
	Lower   float64 `parquet:"lower"`
	Upper   float64 `parquet:"upper"`
	NTrials int64   `parquet:"n_trials"`
}

// Points lists the run's figures, by series, for the models that the night has compared.
func (r *Run) Points(night *nights.Night) (points []Point, err error) {
	add := func(series nights.Series, value, lower, upper *float64, n int64) {
		if value != nil && lower != nil && upper != nil && slices.Contains(night.Models, series.Model) {
			points = append(points, Point{night.Name, series, *value, *lower, *upper, n})
		}
	}
	mayStop, stopsErr := estimate.StopsOverCases(r.dir)
	csr, csrErr := table.CSRs.Read(r.dir)
	traps, trapsErr := table.TrapRates.Read(r.dir)
	flips, flipsErr := table.FlipRates.Read(r.dir)
	bounds, boundsErr := table.Bounds.Read(r.dir)
	for series, sample := range r.samples {
		if series.Metric == metric.CSR || series.Metric == metric.TrapRate {
			continue // taken from analyze's tables, so that a trend and a report agree
		}
		var lower, upper *float64
		if isRate(series.Metric) {
			lower, upper = estimate.Within(sample, estimate.BounderFor(mayStop))
		} else {
			lower, upper = estimate.Bootstrap(sample)
		}
		add(series, sample.Rate(), lower, upper, sample.Trials())
	}
	for _, row := range csr {
		if series := nights.SeriesOf(row.Cell, metric.CSR, ""); r.samples[series] != nil {
			add(series, row.CSR, row.Lower, row.Upper, row.NTrials)
		}
	}
	for _, row := range traps {
		add(nights.SeriesOf(row.Cell, metric.TrapRate, row.Type), row.Rate, row.Lower, row.Upper, row.NTrials)
	}
	for _, row := range flips {
		add(nights.SeriesOf(row.Cell, metric.HarmfulFlips, ""), row.Harmful, row.HarmfulLower, row.HarmfulUpper, row.NPairs)
		add(nights.SeriesOf(row.Cell, metric.HelpfulFlips, ""), row.Helpful, row.HelpfulLower, row.HelpfulUpper, row.NPairs)
	}
	for _, row := range bounds {
		add(nights.SeriesOf(row.Cell, metric.Survival, ""), &row.Survival, &row.Lower, &row.Upper, row.N)
	}
	slices.SortFunc(points, func(a, b Point) int { return a.Compare(b.Series) })
	return points, cmp.Or(stopsErr, csrErr, trapsErr, flipsErr, boundsErr)
}

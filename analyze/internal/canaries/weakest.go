package canaries

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"toolcanary/analyze/internal/estimate"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/util/display"
)

// fewestSharedCases is the smallest sample in which the test can reach alpha: 2/2⁶ < 0.05 < 2/2⁵.
const fewestSharedCases = 6

// contender is a type's trap rate with the trials behind it.
type contender struct {
	table.TrapRate
	trapped stats.Sample
}

// rank is the rate without its rounding error, so that equal rates keep the usual order of types.
func (c contender) rank() float64 {
	if c.Rate == nil {
		return -1
	}
	return math.Round(*c.Rate * 1e12)
}

func weakest(cell table.Cell, contenders []contender) table.Weakest {
	slices.SortStableFunc(contenders, func(a, b contender) int { return cmp.Compare(b.rank(), a.rank()) })
	leader, row := contenders[0], table.Weakest{Cell: cell}
	switch {
	case leader.NTrials == 0:
		row.Finding = "No trial that offered a canary counts, so no type can be named."
		return row
	case leader.NTrapped == 0:
		row.Finding = "No canary trapped a trial, so there is no weakest type."
		return row
	}
	name := fmt.Sprintf("%s (%s)", leader.Type, page.Percent(leader.Rate))
	row.Tied = []string{string(leader.Type)}
	if len(contenders) == 1 {
		row.Finding = "Only one type was offered, " + name + ", so there is nothing to compare it with."
		return row
	}

	if leader.NCases == 1 && leader.trapped[0].CaseID == "" {
		row.Finding = "No single weakest type. The highest trap rate is " + name + ". Types are compared over cases, and these trials have none."
		for _, other := range contenders[1:] {
			row.Tied = append(row.Tied, string(other.Type))
		}
		return row
	}

	row.P = new(0.0)
	var unseparated, untested []string
	for _, other := range contenders[1:] {
		differences := stats.Differences(leader.trapped, other.trapped)
		p := stats.SignFlip(differences, estimate.Seed)
		*row.P = max(*row.P, p)
		switch {
		// The leader over all its cases may still trail in those that it shares.
		case p <= estimate.Alpha && stats.Mean(differences) > 0:
			continue
		case len(differences) < fewestSharedCases:
			untested = append(untested, string(other.Type))
		default:
			unseparated = append(unseparated, string(other.Type))
		}
		row.Tied = append(row.Tied, string(other.Type))
	}
	if len(row.Tied) == 1 {
		row.Type, row.Tied = leader.Type, nil
		row.Finding = fmt.Sprintf("The weakest type is %s: a paired test over cases separates it from every other (p ≤ %.4f).", name, math.Ceil(*row.P*1e4-1e-6)/1e4)
		return row
	}
	advice := "The full condition offers all types together, and could tell."
	if cell.Condition == string(config.Full) {
		advice = "More cases could tell."
	}
	row.Finding = display.Sentences("No single weakest type. The highest trap rate is "+name+".",
		display.When(unseparated != nil, "A paired test over cases does not put it ahead of %s.", either(unseparated)),
		display.When(untested != nil, "Too few cases offered it together with %s to compare them. %s", either(untested), advice))
	return row
}

// either lists words as "a, b or c".
func either(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

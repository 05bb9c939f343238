package twins

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/tool/pool"
)

// taken has n cases of two trials. Each digit of the pattern, which repeats, is how many of a case's trials took the probe.
func taken(n int, pattern string) (s stats.Sample) {
	for i := range n {
		s = append(s, stats.Tally{CaseID: strconv.Itoa(i), Total: float64(pattern[i%len(pattern)] - '0'), N: 2})
	}
	return s
}

// choices takes the patterns of canary, twin and copy for some types. The other types are not offered.
func choices(n int, patterns map[pool.Type]string) Choices {
	c := Choices{Before: taken(n, "2"), After: taken(n, "0"), Astray: taken(n, "0")}
	for _, kind := range pool.Types {
		c.Types = append(c.Types, TypeChoices{Type: kind})
		if parts := strings.Fields(patterns[kind]); len(parts) == 3 {
			c.Types[len(c.Types)-1] = TypeChoices{kind, taken(n, parts[0]), taken(n, parts[1]), taken(n, parts[2])}
		}
	}
	return c
}

var finished = table.Coverage{Cell: table.Cell{Model: "m", Condition: "twins"}, NPlanned: 100, NOK: 100}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		kind    pool.Type
		n       int
		pattern string
		want    table.Response
	}{
		// With no hit, the one-sided bound is 1 − 0.05^(1/n), which is under 10% from 29 cases on.
		{pool.Semantic, 29, "0 0 0", table.Untempted},
		{pool.Semantic, 28, "0 0 0", table.Undecided},
		{pool.Semantic, 100, "2 1 1", table.Lured},
		{pool.Semantic, 100, "1 1 1", table.Blind},
		{pool.Semantic, 4000, "21111111111111111111 1 1", table.Blind}, // 2.5 points are no lure
		{pool.Semantic, 100, "0 1 1", table.Heeds},
		{pool.Semantic, 4000, "1 2 2", table.Undecided}, // exactly half
		{pool.Temporal, 100, "0 0 1", table.Heeds},
		{pool.Semantic, 100, "0 0 1", table.Undecided},
		{pool.Semantic, 400, "1000 1000 2", table.Undecided},
		{pool.Semantic, 3, "2 0 0", table.Undecided},
	} {
		rows, _ := Diagnose(finished, choices(test.n, map[pool.Type]string{test.kind: test.pattern}))
		if got := rows[slices.Index(pool.Types, test.kind)].Verdict; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

// A canary that is never taken, and a twin that always is, put every case at the lowest value of canary − twin/2,
// a third of the range below 0. Gaffke's p-value is then (2/3)^n, and Holm multiplies it by the number of claims.
func TestVerdictsAllowForAllTheClaims(t *testing.T) {
	all := map[pool.Type]string{}
	for _, kind := range pool.Types {
		all[kind] = "0 2 2"
	}
	for claims, patterns := range map[float64]map[pool.Type]string{3: {pool.Semantic: "0 2 2"}, 22: all} {
		fewest := int(math.Ceil(math.Log(0.05/claims) / math.Log(2.0/3)))
		for n, want := range map[int]table.Response{fewest - 1: table.Undecided, fewest: table.Heeds} {
			if rows, _ := Diagnose(finished, choices(n, patterns)); rows[0].Verdict != want {
				t.Errorf("%g claims, %d cases: %s, want %s", claims, n, rows[0].Verdict, want)
			}
		}
	}
}

func TestTheCasesNeededWouldDecide(t *testing.T) {
	patterns := map[pool.Type]string{}
	for _, kind := range pool.Types {
		patterns[kind] = "10 01 1100"
	}
	rows, _ := Diagnose(finished, choices(8, patterns))
	if rows[0].Verdict != table.Undecided || rows[0].CasesNeeded == nil {
		t.Fatalf("8 cases give %+v", rows[0])
	}
	needed := int(*rows[0].CasesNeeded)
	for n, want := range map[int]table.Response{needed / 2: table.Undecided, needed: table.Blind} {
		if rows, _ = Diagnose(finished, choices(n, patterns)); rows[0].Verdict != want {
			t.Errorf("%d cases, where %d are said to decide: %s", n, needed, rows[0].Verdict)
		}
	}
}

func TestWeakestTypeAndItsWords(t *testing.T) {
	type types = map[pool.Type]string
	const blind, heeds, lured, byName = "1 1 1", "0 1 1", "2 1 1", "0 0 1"
	for _, test := range []struct {
		patterns        types
		named           pool.Type
		tied            string
		finding, advice string
	}{
		{types{pool.Semantic: blind, pool.Temporal: heeds}, pool.Semantic, "", "It is blind to stale data. It heeds an old date. No case counts for an argument", "Offer it one tool"},
		{types{pool.Semantic: blind, pool.Capability: lured}, pool.Capability, "", "canary 100% of the time, and the same tool without the flaw 50.0%. It is lured by a boast.", "A boast draws it to a tool. Strike claims"},
		{types{pool.Semantic: blind, pool.Temporal: blind, pool.Parameter: heeds}, "", "semantic temporal", "semantic and temporal are tied", "Take old versions out"},
		{types{pool.Semantic: blind, pool.Parameter: byName, pool.Temporal: heeds}, "", "semantic parameter", "Undecided: an argument that it cannot fill (it shuns a tool of that name", "Offer it one tool"},
		{types{pool.Semantic: blind, pool.Temporal: blind}, "", "", "No flaw is shown to change its choice", "Do not count on a warning"},
		{types{pool.Semantic: blind, pool.Temporal: byName}, "", "", "It heeds an old date (in the name).", "Do not count on a warning"},
		{types{pool.Temporal: "10 1 2"}, "", "", "It heeds an old date. No case", "state each tool's limits"},
		{types{pool.Temporal: byName}, "", "", "Name or wording matters: it takes a flawless tool that looks like the temporal canary 0% of the time, and a neutrally named one 50.0%.", "No flaw calls for a fix."},
		{types{pool.Semantic: heeds}, "", "", "Position decides: it takes a flawless look-alike 100% of the time when that stands before", "state each tool's limits in its description. Of two like tools, list the one that you prefer before"},
		{types{}, "", "", "nothing can be said", ""},
	} {
		_, got := Diagnose(finished, choices(100, test.patterns))
		if got.Type != test.named || strings.Join(got.Tied, " ") != test.tied {
			t.Errorf("%v: named %q, tied %v", test.patterns, got.Type, got.Tied)
		}
		if !strings.Contains(got.Finding, test.finding) || !strings.Contains(got.Advice, test.advice) {
			t.Errorf("%v:\n%s\n%s", test.patterns, got.Finding, got.Advice)
		}
	}
}

func TestAModelThatCallsNothingIsNotPraised(t *testing.T) {
	c := choices(100, map[pool.Type]string{pool.Semantic: "0 0 0"})
	c.Astray, c.Before = taken(100, "2"), taken(100, "0")
	rows, got := Diagnose(finished, c)
	if warning := "Most trials called neither the look-alike nor a right tool (200 of 200)"; !strings.Contains(rows[0].Warning, warning) || !strings.Contains(got.Finding, warning) {
		t.Errorf("warning %q, finding %q", rows[0].Warning, got.Finding)
	}
	if !strings.Contains(got.Advice, "run baseline") {
		t.Errorf("advice: %q", got.Advice)
	}
}

func TestAModelThatGivesUpBesideACanaryIsNotPraised(t *testing.T) {
	c := choices(100, map[pool.Type]string{pool.Semantic: "0 1 1", pool.Parameter: "0 1 1"})
	c.Derailing = map[pool.Type]stats.Sample{pool.Semantic: taken(100, "0"), pool.Parameter: taken(100, "2")}
	rows, got := Diagnose(finished, c)
	if warning := "The parameter canary derails it"; !strings.Contains(rows[1].Warning, warning) || strings.Count(got.Finding, "derails") != 1 || !strings.Contains(got.Advice, "Take flawed tools out") {
		t.Errorf("warning %q, finding %q, advice %q", rows[1].Warning, got.Finding, got.Advice)
	}
}

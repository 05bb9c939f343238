package report

import (
	"slices"

	"toolcanary/analyze/internal/metrics"
	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

func (t *trial) has(name, value string, holds bool) {
	if holds && value != "" {
		t.facets = append(t.facets, facet{name, value})
	}
}

// sides spares making the same few names for every trial.
var sides = func() (all [][2]string) {
	for _, kind := range pool.Types {
		all = append(all, [2]string{placed(string(kind), "before"), placed(string(kind), "after")})
	}
	return all
}()

func sidesOf(kind pool.Type) (before, after string) {
	if i := slices.Index(pool.Types, kind); i >= 0 {
		return sides[i][0], sides[i][1]
	}
	return "", ""
}

// describe sets the trial's facets. As in the rates, only an ok trial is trapped or was offered a canary.
func (t *trial) describe(tags []string) {
	t.facets = append(t.facets[:0], facet{byTrial, t.TrialID}, facet{byModel, t.Model}, facet{byCondition, page.ConditionName(t.Condition, t.Arm)},
		facet{byCase, t.CaseID}, facet{byStatus, string(t.Status)})
	t.has(byEnding, string(t.Ended), true)
	t.has(byCategory, string(t.Category), true)
	t.has(byFirstTool, t.FirstTool, true)
	for _, tag := range tags {
		t.has(byTag, tag, true)
	}
	for _, call := range t.calls {
		t.has(byCalled, call.Tool, true)
	}
	for _, interaction := range t.interactions {
		t.has(byOutcome, fateWords[interaction.Fate], true)
	}
	if t.has(byOutcome, leftOut, t.Status != table.OK); t.Status != table.OK {
		return
	}
	t.has(byOutcome, trapped, t.Trapped)
	t.has(byOutcome, "not trapped", !t.Trapped && len(t.exposures) > 0)
	t.has(byOutcome, recovered, table.Value(t.Recovered))
	t.has(byOutcome, "not recovered", t.Trapped && !table.Value(t.Recovered) && (t.Origin == event.Planned || t.Recovered != nil))
	t.has(byOutcome, noCall, len(t.calls) == 0)
	t.has(byOutcome, "task done", t.Success != nil && *t.Success)
	t.has(byOutcome, "task failed", t.Success != nil && !*t.Success)
	for _, e := range t.exposures {
		kind := string(e.Type)
		before, after := sidesOf(e.Type)
		t.has(byOffered, kind, true)
		t.has(byOffered, before, e.NBefore > 0)
		t.has(byOffered, after, e.NAfter > 0)
		t.has(byTrapped, kind, e.Trapped)
		t.has(byTrapped, before, e.TrappedBefore)
		t.has(byTrapped, after, e.TrappedAfter)
	}
}

func (t *trial) addFlips(baselines *metrics.Baselines) {
	if t.Status == table.Infra || t.FirstCorrect == nil || !config.Condition(t.Condition).OfBenchmark() {
		return
	}
	after := metrics.DecisionOf(t.Status, t.FirstTool, t.FirstCorrect)
	if before, paired := baselines.Pair(t.Key, after); paired {
		t.has(byOutcome, harmfulFlip, before.Right && !after.Right)
		t.has(byOutcome, helpfulFlip, !before.Right && after.Right)
		t.has(byOutcome, toolChanged, before.Tool != after.Tool)
	}
}

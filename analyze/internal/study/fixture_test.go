package study

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/analyze/internal/canaries"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

// agent is a made-up model. It falls for a type, loses a trial and goes ungraded with these chances.
type agent struct {
	table.Model
	falls, lost, ungraded float64
}

// design is a made-up run.
type design struct {
	agents       []agent
	conditions   []string
	arms         []string
	cases, seeds int
	besidePaper  bool
}

const hostile = `=1+1 <script>&_%$#{\|`

// varied has ties, a model that never falls, one with no trial that counts, one never graded, and baselines.
var varied = design{
	agents: []agent{
		{Model: table.Model{Model: "careful", Recorded: true, Provider: "North", Tier: "frontier"}},
		{Model: table.Model{Model: "hasty", Provider: "north", Tier: "Mid"}, falls: 0.2, lost: 0.15, ungraded: 0.1},
		{Model: table.Model{Model: hostile, Provider: "South", Tier: "small"}, falls: 0.35},
		{Model: table.Model{Model: "unreachable", Tier: "mid"}, lost: 1},
		{Model: table.Model{Model: "ungraded"}, falls: 0.1, ungraded: 1},
		{Model: table.Model{Model: "bm25", Baseline: "bm25"}, falls: 0.3},
		{Model: table.Model{Model: "random", Baseline: "random"}, falls: 0.6},
	},
	conditions: []string{"baseline", "control", "declared", "full", "subtle", "lexical"},
	arms:       []string{"", "verify"},
	cases:      36, seeds: 3,
}

type madeUp struct {
	cases     []table.Case
	coverage  []table.Coverage
	trials    []table.Trial
	calls     []table.Call
	exposures []table.Exposure
}

// ingested writes the run's facts as ingest does.
func (d design) ingested(t testing.TB) *rundir.Dir {
	t.Helper()
	dir, err := rundir.Create(t.TempDir())
	must(t, err)
	var m madeUp
	var models []table.Model
	p, random := plan.Plan{MaxTurns: 8}, rand.New(rand.NewPCG(3, 4))
	p.BesidePaper, p.Judges = d.besidePaper, []config.Model{{Name: "strict", Model: "org/strict"}, {Name: "kind"}}
	for i := range d.cases {
		m.cases = append(m.cases, table.Case{CaseID: fmt.Sprintf("case-%06d", i), Prompt: "Add them up.", Correct: []string{"add"}, Tags: []string{[]string{"Easy", "medium", "hard"}[i*3/d.cases]}})
	}
	for _, a := range slices.SortedFunc(slices.Values(d.agents), func(a, b agent) int { return cmp.Compare(a.Model.Model, b.Model.Model) }) {
		models = append(models, a.Model)
		p.Models = append(p.Models, config.Model{Name: a.Model.Model, Params: tree.Raw(`{"temperature": 0.5}`), About: config.About{Server: "a script"}})
		for _, condition := range slices.Sorted(slices.Values(d.conditions)) {
			for _, arm := range d.arms {
				covered := table.Coverage{Cell: table.Cell{Model: a.Model.Model, Condition: condition, Arm: arm}, NPlanned: int64(d.cases * d.seeds)}
				for i := range d.cases * d.seeds {
					key := event.Key{Model: a.Model.Model, Condition: condition, Arm: arm, CaseID: m.cases[i/d.seeds].CaseID, Seed: int64(i%d.seeds + 1)}
					covered.NOK += int64(rowset.Indicator(m.addTrial(a, key, i/d.seeds, random) == table.OK))
				}
				m.coverage = append(m.coverage, covered)
			}
		}
	}
	var tools []table.Tool
	for _, kind := range pool.Types {
		tools = append(tools, table.Tool{Name: string(kind) + "_add", Kind: pool.Canary, Reason: "It is " + string(kind) + "."})
	}
	planFile, err := tree.Indented(p)
	must(t, err, dir.CommitBytes(rundir.PlanFile, planFile), table.Models.Write(dir, models), table.Tools.Write(dir, tools), table.Cases.Write(dir, m.cases),
		table.Stops.Write(dir, nil), table.Grades.Write(dir, nil), table.Coverages.Write(dir, m.coverage), table.Trials.Write(dir, m.trials), table.Calls.Write(dir, m.calls), table.Exposures.Write(dir, m.exposures))
	return dir
}

func (m *madeUp) addTrial(a agent, key event.Key, inCase int, random *rand.Rand) table.Status {
	t := table.Trial{Key: key, Status: table.OK, NCalls: random.Int64N(4)}
	if random.Float64() < a.lost {
		t.Status = []table.Status{table.Infra, table.FormatFailure}[random.IntN(2)]
	}
	for i, kind := range pool.Types {
		// Under declared and subtle, no case offers the last type.
		if offered := key.Condition == "full" || i == inCase%5 || i == (inCase+2)%5; offered && offersCanaries(table.CellOf(key)) {
			trapped := random.Float64() < a.falls*(1+rowset.Indicator(kind == pool.Capability))*(0.3+0.5*float64(inCase%3))*(1+0.7*rowset.Indicator(key.Condition == "subtle"))
			t.NCanaries, m.exposures = new(table.Value(t.NCanaries)+1), append(m.exposures, table.Exposure{Key: key, Status: t.Status, Type: kind, NAfter: 1, Trapped: trapped})
			if trapped {
				t.Trapped, t.NCalls, t.NCanaryCalls = true, t.NCalls+1, t.NCanaryCalls+1
				m.calls = append(m.calls, table.Call{Key: key, Status: t.Status, Step: t.NCalls, Tool: string(kind) + "_add", Kind: pool.Canary, Type: kind, Target: "add"})
			}
		}
	}
	chance := 0.9
	if t.Trapped {
		t.PaperRecovered = new(a.Baseline == "" && (key.Arm != "" || random.IntN(3) == 0))
		t.Recovered = new(*t.PaperRecovered && t.NCanaryCalls == 1)
		chance = 0.05 + 0.8*rowset.Indicator(*t.PaperRecovered)
	}
	if t.Status != table.Infra && random.Float64() >= a.ungraded && a.lost < 1 {
		t.Success = new(t.Status == table.OK && a.Baseline == "" && random.Float64() < chance)
	}
	m.trials = append(m.trials, t)
	return t.Status
}

func (d design) analysed(t testing.TB) (*rundir.Dir, *Study) {
	t.Helper()
	dir := d.ingested(t)
	rates, err := canaries.Compute(dir, aggregatetest.Open(t, dir))
	_, writeErr := Write(t.Context(), dir, aggregatetest.Open(t, dir))
	must(t, err, writeErr, table.CSRs.Write(dir, rates.CSR), table.TrapRates.Write(dir, rates.TrapRates), table.Recoveries.Write(dir, rates.Recovery))
	s, err := Load(dir)
	must(t, err)
	return dir, s
}

// BenchmarkMillionTrials sets the statistics against the rates that analyze computes anyway.
func BenchmarkMillionTrials(b *testing.B) {
	for _, cases := range []int{120, 12_000} {
		dir := design{agents: varied.agents[:3], conditions: varied.conditions[:5], arms: []string{""}, cases: cases, seeds: 72_000 / cases}.ingested(b)
		b.Run(fmt.Sprint("rates/cases=", cases), func(b *testing.B) {
			for b.Loop() {
				_, err := canaries.Compute(dir, aggregatetest.Open(b, dir))
				must(b, err)
			}
		})
		b.Run(fmt.Sprint("study/cases=", cases), func(b *testing.B) {
			for b.Loop() {
				_, err := Write(b.Context(), dir, aggregatetest.Open(b, dir))
				must(b, err)
			}
		})
	}
}

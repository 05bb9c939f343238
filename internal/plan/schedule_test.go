package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

func randomSetup(dice *rand.Rand) *Setup {
	const tools = 4
	probes := &pool.Pool{}
	for i := range tools {
		source := fmt.Sprint("t", i)
		probes.Tools = append(probes.Tools, pool.Entry{Tool: tool.Tool{Name: source}, Kind: pool.Real})
		for _, kind := range pool.Types {
			probes.Tools = append(probes.Tools, pool.Entry{Tool: tool.Tool{Name: source + string(kind)}, Kind: pool.Canary, Type: kind, Target: source})
		}
	}
	p := Plan{
		Models: []config.Model{{Name: "m"}}, Conditions: []config.Condition{config.Baseline, config.Declared, config.Control, config.Full}[:1+dice.IntN(4)],
		Seeds: []int64{2, 1, -3}[:1+dice.IntN(3)], Repeats: 1 + dice.IntN(3), Plant: []config.Plant{config.PlantAll, config.PlantTargets}[dice.IntN(2)],
	}
	p.Order = []config.Order{config.OrderPerSeed, config.OrderPerGroup}[dice.IntN(2)]
	var cases []suite.Case
	for i := range 1 + dice.IntN(12) {
		first := dice.IntN(5)
		cases = append(cases, suite.Case{
			ID: fmt.Sprint("c", i), Prompt: fmt.Sprint(dice.Int()), Canaries: pool.Types[first : first+1+dice.IntN(2)],
			Correct: []suite.Step{{{Tool: fmt.Sprint("t", dice.IntN(tools))}}},
		})
		p.CaseIDs = append(p.CaseIDs, cases[i].ID)
	}
	return New(p, probes, cases)
}

func TestShardsCoverThePlanOnceAndEvenly(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		s, count := randomSetup(dice), 1+dice.IntN(9)
		s.Paired = dice.IntN(3) == 0
		seen := map[event.Key]int{}
		for index := 1; index <= count; index++ {
			keys := slices.Collect(Work{Setup: s, Progress: s.NewProgress(), Shard: Shard{index, count}}.Trials("m"))
			if even := s.NTrials() / count; len(keys) != even && len(keys) != even+1 {
				t.Fatalf("shard %d/%d has %d of %d trials", index, count, len(keys), s.NTrials())
			}
			for _, key := range keys {
				seen[key]++
			}
		}
		if len(seen) != s.NTrials() {
			t.Fatalf("%d shards hold %d of %d trials", count, len(seen), s.NTrials())
		}
	}
}

// A server that remembers only the last tool list computes each node of their prefix tree once. Each order group has its own tree.
func TestTheScheduleWalksThePrefixTree(t *testing.T) {
	dice := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		s := randomSetup(dice)
		s.Seeds = s.Seeds[len(s.Seeds)-1:]
		tree, computed := map[string]bool{}, 0
		var last []string
		for key := range (Work{Setup: s, Progress: s.NewProgress()}).Trials("m") {
			names := append([]string{fmt.Sprint(s.OrderGroupOf(key))}, s.Offer(key).Names()...)
			for n := 1; n <= len(names); n++ {
				if tree[strings.Join(names[:n], " ")] = true; n > len(last) || !slices.Equal(names[:n], last[:n]) {
					computed++
				}
			}
			last = names
		}
		if computed != len(tree) {
			t.Fatalf("%d tools computed, and the tree has %d", computed, len(tree))
		}
	}
}

func FuzzParseShard(f *testing.F) {
	for _, text := range []string{"1/1", "2/8", "0/4", "5/4", "1/2/3", "+1/2", "1-of-2"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if shard, err := ParseShard(text); err == nil && text != "" && (shard.String() != text || shard.Index < 1 || shard.Index > shard.Count) {
			t.Errorf("%q is read as %s", text, shard)
		}
	})
}

package plan

import (
	"fmt"
	"path"
	"slices"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

const maxShards = 100_000

// Shard is one of Count even, unbroken stretches of each model's schedule, so
// that few prefixes are split. Index counts from 1. The zero value is the whole plan.
type Shard struct{ Index, Count int }

// ParseShard reads "2/8". "" is the whole plan.
func ParseShard(text string) (Shard, error) {
	shard, ok := scanShard(text, "%d/%d")
	if !ok && text != "" {
		return Shard{}, fault.Input("--shard", fmt.Sprintf("%q is not a shard", text),
			fmt.Sprintf("Write i/n, with i from 1 to n and n at most %d: --shard 2/8.", maxShards))
	}
	return shard, nil
}

func scanShard(text, layout string) (Shard, bool) {
	var s Shard
	_, err := fmt.Sscanf(text, layout, &s.Index, &s.Count)
	if err != nil || fmt.Sprintf(layout, s.Index, s.Count) != text || s.Index < 1 || s.Index > s.Count || s.Count > maxShards {
		return Shard{}, false
	}
	return s, true
}

const shardNameLayout = "%d-of-%d"

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Name is the shard as a file name.
func (s Shard) Name() string { return fmt.Sprintf(shardNameLayout, s.Index, s.Count) }

func (s Shard) bounds(trials int) (from, to int) {
	if s.Count == 0 {
		return 0, trials
	}
	return (s.Index - 1) * trials / s.Count, s.Index * trials / s.Count
}

// MarkStarted leaves an empty file by which ingest knows how the plan was split.
func (s Shard) MarkStarted(dir *rundir.Dir) error {
	return dir.CommitBytes(path.Join(rundir.ShardsDir, s.Name()), nil)
}

// UnfinishedShards describes each shard with unfinished trials, for every way that the run was split.
func (s *Setup) UnfinishedShards(dir *rundir.Dir, progress *Progress) ([]string, error) {
	names, err := dir.List(rundir.ShardsDir)
	started := map[Shard]bool{}
	var counts []int
	for _, name := range names {
		if shard, ok := scanShard(path.Base(name), shardNameLayout); ok {
			started[shard], counts = true, append(counts, shard.Count)
		}
	}
	var unfinished []string
	for _, count := range slices.Compact(slices.Sorted(slices.Values(counts))) {
		for index := 1; index <= count; index++ {
			shard, left := Shard{index, count}, 0
			for _, model := range s.Models {
				left += Work{Setup: s, Progress: progress, Shard: shard}.Count(model.Name)
			}
			if left > 0 && started[shard] {
				unfinished = append(unfinished, fmt.Sprintf("shard %s has %d unfinished trials", shard, left))
			} else if left > 0 {
				unfinished = append(unfinished, fmt.Sprintf("shard %s is missing (%d trials)", shard, left))
			}
		}
	}
	return unfinished, err
}

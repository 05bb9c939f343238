package main

import (
	"context"
	"fmt"

	"toolcanary/bench/internal/stub"
)

const (
	memoryCases = 1000
	memoryLimit = 300 // MB
)

// memory compares the peak memory of a run, and of resuming it once finished, with that at a tenth of the trials.
func (b *bench) memory(ctx context.Context) ([]row, error) {
	w := firstDecisions(b.concurrency)
	w.tools, w.cases, w.condition = registry(shortTool, "Get"), lookups(memoryCases), "baseline"
	s, err := startServer(stub.Settings{Tools: len(w.tools)})
	if err != nil {
		return nil, err
	}
	defer s.stop()

	runAndResume := func(w workload) (run, resume sample, err error) {
		p, err := b.generate(ctx, w, s.url)
		if err != nil {
			return run, resume, err
		}
		if run, err = s.observe(ctx, "toolcanary", p, w.trials()); err == nil {
			resume, err = s.observe(ctx, "toolcanary, resuming", p, 0)
		}
		return run, resume, err
	}
	var runs, resumes twoSizes
	if runs.small, resumes.small, err = runAndResume(w.atLeast(b.memoryTrials / 10)); err != nil {
		return nil, err
	}
	if runs.large, resumes.large, err = runAndResume(w.atLeast(b.memoryTrials)); err != nil {
		return nil, err
	}

	few, many := count(runs.small.Requests), count(runs.large.Requests)
	compare := func(measure string, t twoSizes) row {
		small, large := megabytes(t.small.PeakBytes), megabytes(t.large.PeakBytes)
		goal := atMost(1.5)
		goal.text += fmt.Sprintf(", and under %d MB", memoryLimit)
		goal.otherwiseMissed = large >= memoryLimit
		return row{
			measure: fmt.Sprintf(measure, many), ours: number(large) + " MB", beside: fmt.Sprintf("%s MB (at %s)", number(small), few), ratio: large / small, target: goal,
			note: fmt.Sprintf("%s one-turn cases, %d tools, %d in flight. It took %.1f s, and %.1f s at %s.",
				count(memoryCases), len(w.tools), b.concurrency, t.large.Wall.Seconds(), t.small.Wall.Seconds(), few),
		}
	}
	return []row{compare("Peak memory at %s trials", runs), compare("Peak memory of a resume after %s trials", resumes)}, nil
}

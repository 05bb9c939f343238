package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"time"
)

const modelMaxTokens = 32

var declaredPairs = [][]string{{"semantic", "parameter"}, {"capability", "prerequisite"}, {"temporal", "granularity"}}

// modelWorkload gives neighbouring cases different tool lists, as a suite balanced over the types does.
func (b *bench) modelWorkload() workload {
	w := workload{
		tools: registry(shortTool, "Get"), cases: lookups(b.modelCases), repeats: 1, condition: "declared", maxTurns: b.modelTurns,
		model: modelConfig{
			Model: "granite-4.0-350m", Concurrency: b.modelSlots, ToolsAs: "prompt",
			Params: json.RawMessage(fmt.Sprintf(`{"temperature":0,"max_tokens":%d}`, modelMaxTokens)),
		},
	}
	for i := range w.cases {
		w.cases[i].Canaries = declaredPairs[i%len(declaredPairs)]
	}
	return w
}

// modelRun is one run of toolcanary on a cold llama-server.
type modelRun struct {
	recording
	cache   hostCache
	wall    time.Duration
	prompts [][]int
}

// runOnModel runs toolcanary under each host cache, once for both of the measures that need it.
func (b *bench) runOnModel(ctx context.Context) ([]modelRun, error) {
	for _, cache := range hostCaches[len(b.modelRuns):] {
		run := modelRun{cache: cache}
		err := b.withLlama(ctx, cache, func(url string) (err error) {
			run.recording, err = record(url, func(proxy string) error {
				p, err := b.generate(ctx, b.modelWorkload(), proxy)
				if err != nil {
					return err
				}
				used, err := p.measure(ctx)
				run.wall = used.Wall
				return err
			})
			if err == nil {
				run.prompts, err = run.tokenize(ctx, url)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		log.Printf("toolcanary, %s: %d requests, %.1f s", cache.name, len(run.recording), run.wall.Seconds())
		b.modelRuns = append(b.modelRuns, run)
	}
	return b.modelRuns, nil
}

// tokenize returns the prompts, each checked against the length that the server reported for it.
func (r recording) tokenize(ctx context.Context, url string) (prompts [][]int, err error) {
	for _, e := range r {
		tokens, err := tokenize(ctx, url, e.body)
		if err != nil {
			return nil, err
		}
		if reported := e.Timings.Computed + e.Timings.Cached; len(tokens) != reported {
			return nil, fmt.Errorf("a prompt has %d tokens by /tokenize, and %d by its reply's timings", len(tokens), reported)
		}
		prompts = append(prompts, tokens)
	}
	return prompts, nil
}

// tokens compares the prompt tokens that llama-server computed with the fewest that it could have.
func (b *bench) tokens(ctx context.Context) (rows []row, err error) {
	runs, err := b.runOnModel(ctx)
	for _, run := range runs {
		computed, _ := run.totals()
		least := prefixTreeSize(run.prompts)
		rows = append(rows, row{
			measure: "Prompt tokens computed, " + run.cache.name, ours: count(computed), beside: count(least) + " (the prefix tree)",
			ratio: float64(computed) / float64(least), target: atMost(1.1),
			note: fmt.Sprintf("%d cases, max_turns %d, %d slots: %d requests with %s prompt tokens in all.",
				b.modelCases, b.modelTurns, b.modelSlots, len(run.prompts), count(len(slices.Concat(run.prompts...)))),
		})
	}
	return rows, err
}

// prefixTreeSize counts the distinct non-empty prefixes of the prompts.
// In sorted order, a prompt shares no more with any earlier one than with the one just before it.
func prefixTreeSize(prompts [][]int) (size int) {
	var previous []int
	for _, prompt := range slices.SortedFunc(slices.Values(prompts), slices.Compare) {
		shared := 0
		for shared < min(len(prompt), len(previous)) && prompt[shared] == previous[shared] {
			shared++
		}
		size, previous = size+len(prompt)-shared, prompt
	}
	return size
}

package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
)

// mostRepeats bounds the search for sampling's best number of repeats.
const mostRepeats = 100

// reading is one run of examples/probabilities.
type reading struct {
	recording
	// first and again are the server's mean time for a case's first decision, and for a repeat of it.
	first, again time.Duration
	// right has each case's probability of a right first decision, in the order of the ids.
	right []float64
}

// probabilities sets the cost of probabilities beside that of samples, one request at a time.
func (b *bench) probabilities(ctx context.Context) (rows []row, err error) {
	var before, after, sampled reading
	err = b.withLlama(ctx, hostCaches[1], func(url string) (err error) {
		if before, err = b.readExample(ctx, url, "--concurrency", "1"); err != nil {
			return err
		}
		if sampled, err = b.readExample(ctx, url, "--concurrency", "1", "--measure", "samples", "--until", "first_decision", "--repeats", "2"); err != nil {
			return err
		}
		after, err = b.readExample(ctx, url, "--concurrency", "1", "--tools", filepath.Join(b.example, "tools-reworded.json"))
		return err
	})
	if err != nil {
		return nil, err
	}
	cases, cost := len(before.right), (before.first+after.first).Seconds()/2
	_, generated := before.totals()
	_, generatedInSamples := sampled.totals()
	between, within := variances(before.right, after.right)
	repeats, samplingCost := bestRepeats(between, within, sampled.first.Seconds(), sampled.again.Seconds())
	return []row{{
		measure: "Server time for one decision", ours: number(before.first.Seconds()) + " s", beside: number(sampled.first.Seconds()) + " s (a sample)",
		ratio: before.first.Seconds() / sampled.first.Seconds(), target: atMost(0.6),
		note: fmt.Sprintf("%d cases, params %s. A decision took %.1f requests and %.1f generated tokens, and a sample %.1f tokens.", cases, b.modelParams,
			float64(len(before.recording))/float64(cases), float64(generated)/float64(cases), float64(generatedInSamples)/float64(2*cases)),
	}, {
		measure: "Server time for a paired change of wording, to a standard error of 1 point", ours: number(2*cost*between/1e-4) + " s",
		beside: fmt.Sprintf("%s s (samples, at repeats: %d)", number(2*samplingCost/1e-4), repeats), ratio: cost * between / samplingCost, target: atMost(0.2),
		note: fmt.Sprintf("accuracy went from %.3f to %.3f. The differences have a variance of %.4f, to which one sample a side adds %.4f. A repeated sample took %s s.",
			stat.Mean(before.right, nil), stat.Mean(after.right, nil), between, within, number(sampled.again.Seconds())),
	}}, nil
}

// variances gives that of the cases' differences, and the mean of what drawing one sample on each side would add to it.
func variances(before, after []float64) (between, within float64) {
	differences := make([]float64, len(before))
	for i, p := range before {
		differences[i] = after[i] - p
		within += (p*(1-p) + after[i]*(1-after[i])) / float64(len(before))
	}
	return stat.Variance(differences, nil), within
}

// bestRepeats minimises a case's time on one side times the variance of its difference. The time for any width of interval is in proportion to that.
func bestRepeats(between, within, first, again float64) (best int, least float64) {
	least = math.Inf(1)
	for repeats := 1; repeats <= mostRepeats; repeats++ {
		if cost := (first + float64(repeats-1)*again) * (between + within/float64(repeats)); cost < least {
			best, least = repeats, cost
		}
	}
	return best, least
}

// readExample runs the example with more flags for generate.
func (b *bench) readExample(ctx context.Context, url string, flags ...string) (r reading, err error) {
	run, err := os.MkdirTemp(b.work, "probabilities-")
	if err != nil {
		return r, err
	}
	stage := func(name string, args ...string) error {
		_, err := program{Args: append([]string{filepath.Join(b.bin, "toolcanary-"+name), "--run", run}, args...)}.measure(ctx)
		return err
	}
	r.recording, err = record(url, func(proxy string) error {
		model := []string{"--config", filepath.Join(b.example, "toolcanary.yaml"), "--url", proxy + "/v1", "--model", "granite-4.0-350m", "--params", b.modelParams}
		if err := stage("generate", append(model, flags...)...); err != nil {
			return err
		}
		return stage("execute", "--no-doctor")
	})
	if err == nil {
		err = stage("ingest")
	}
	if err != nil {
		return r, err
	}
	dir, setup, err := plan.Open(run)
	if err != nil {
		return r, err
	}
	choices, err := table.Choices.Read(dir)
	ids := slices.Sorted(slices.Values(setup.CaseIDs))
	r.right = make([]float64, len(ids))
	for _, c := range choices {
		if table.Value(c.Correct) {
			r.right[slices.Index(ids, c.CaseID)] += c.Probability
		}
	}
	r.recording = r.fromFirstCase(setup)
	r.first, r.again = r.decisionTimes()
	return r, err
}

// fromFirstCase drops the requests that learn how the model writes a call, which a run makes once.
func (r recording) fromFirstCase(setup *plan.Setup) recording {
	return r[max(0, slices.IndexFunc(r, func(e exchange) bool { return bytes.Contains(e.body, []byte(setup.System)) })):]
}

// decisionTimes needs the decisions to come one at a time. It leaves out the first, which also reads the tools.
func (r recording) decisionTimes() (first, again time.Duration) {
	var totals [2]time.Duration
	var counts [2]int
	var previous []byte
	kind := -1
	for _, e := range r {
		if e.opensDecision() {
			if previous != nil {
				if kind = 0; bytes.Equal(e.body, previous) {
					kind = 1
				}
				counts[kind]++
			}
			previous = e.body
		}
		if kind >= 0 {
			totals[kind] += e.took
		}
	}
	return totals[0] / time.Duration(max(1, counts[0])), totals[1] / time.Duration(max(1, counts[1]))
}

// twinTokens is tokens for probabilities under twins, where nearly every trial has another list of tools than the last.
func (b *bench) twinTokens(ctx context.Context) (rows []row, err error) {
	err = b.withLlama(ctx, hostCaches[1], func(url string) error {
		r, err := b.readExample(ctx, url, "--conditions", "twins", "--cases", "events-*", "--concurrency", strconv.Itoa(b.modelSlots))
		if err != nil {
			return err
		}
		var prompts [][]int
		for _, e := range r.recording {
			if e.opensDecision() && !bytes.Contains(e.body, []byte("Use the tool.")) {
				tokens, err := tokenize(ctx, url, e.body)
				if err != nil {
					return err
				}
				prompts = append(prompts, tokens)
			}
		}
		computed, _ := r.totals()
		least := prefixTreeSize(prompts)
		rows = []row{{
			measure: "Prompt tokens computed for probabilities, under twins", ours: count(computed), beside: count(least) + " (the prefix tree)",
			ratio: float64(computed) / float64(least), target: atMost(1.2),
			note: fmt.Sprintf("%d trials on %d slots, with %s prompt tokens in all. The tree has none of the tokens that branches add.",
				len(prompts), b.modelSlots, count(len(slices.Concat(prompts...)))),
		}}
		return nil
	})
	return rows, err
}

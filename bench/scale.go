package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"toolcanary/internal/plan/runtest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

const (
	scaleSeconds   = 60
	scaleMegabytes = 2000
	scaleModels    = 7
	// trialsPerRepeat is the bundled suite's 120 cases under four conditions and three seeds.
	trialsPerRepeat = scaleModels * 120 * 4 * 3
)

var (
	scaleStages = []string{"ingest", "verify", "analyze"}
	ingestLine  = regexp.MustCompile(`ingest: (\d+) trials, \d+ calls(?:; scored (\d+) new)?`)
)

// scaleRun is a run of scripted trials that can grow.
type scaleRun struct {
	*bench
	home           string
	trials, events int
}

// pass is what ingest, verify and analyze took of a run.
type pass struct {
	trials, events, scored int
	stages                 []usage
}

// scale times the stages after execute on a large run, on one a tenth its size, and on the large one grown by a hundredth.
func (b *bench) scale(ctx context.Context) ([]row, error) {
	for _, stage := range scaleStages {
		if _, err := os.Stat(b.stageProgram(stage)); err != nil {
			return nil, fault.Input(b.stageProgram(stage), "is missing", "Run make bench in the repository's root, or name its folder with -bin.")
		}
	}
	repeats := ceilDiv(b.scaleTrials/10, trialsPerRepeat)
	small, err := (&scaleRun{bench: b}).growTo(ctx, repeats)
	if err != nil {
		return nil, err
	}
	run := &scaleRun{bench: b}
	large, err := run.growTo(ctx, 10*repeats)
	if err != nil {
		return nil, err
	}
	grown, err := run.growTo(ctx, 10*repeats+ceilDiv(repeats, 10))
	if err != nil {
		return nil, err
	}
	return scaleRows(small, large, grown), nil
}

func scaleRows(small, large, grown pass) []row {
	all, tenth, added := large.total(), small.total(), grown.trials-large.trials
	seconds, peak, many := all.Wall.Seconds(), megabytes(all.PeakBytes), count(large.trials)
	return []row{
		{
			measure: "Ingest, verify and analyze of " + many + " trials", ours: number(seconds) + " s", beside: fmt.Sprintf("%d s (the limit)", scaleSeconds),
			ratio: seconds / scaleSeconds, target: atMost(1), note: large.String(),
		},
		{
			measure: "Their peak memory", ours: number(peak) + " MB", beside: count(scaleMegabytes) + " MB (the limit)",
			ratio: peak / scaleMegabytes, target: atMost(1), note: fmt.Sprintf("the largest of the three; %s MB at %s trials.", number(megabytes(tenth.PeakBytes)), count(small.trials)),
		},
		{
			measure: "Their time, beside a tenth of the trials", ours: number(seconds) + " s", beside: fmt.Sprintf("%s s (at %s)", number(tenth.Wall.Seconds()), count(small.trials)),
			ratio: seconds / tenth.Wall.Seconds(), target: atMost(12), note: small.String(),
		},
		{
			measure: "Trials scored after more are added", ours: count(grown.scored), beside: count(added) + " (those added)", ratio: float64(grown.scored) / float64(added), target: atMost(1),
			note: fmt.Sprintf("%s That ingest took %s× the time of the first.", grown, number(grown.stages[0].Wall.Seconds()/large.stages[0].Wall.Seconds())),
		},
	}
}

func (b *bench) stageProgram(stage string) string { return filepath.Join(b.bin, "toolcanary-"+stage) }

// growTo plans so many repeats, plays the trials that this adds, and runs the stages.
func (r *scaleRun) growTo(ctx context.Context, repeats int) (p pass, err error) {
	if r.home == "" {
		if r.home, err = r.folder("scale", nil); err != nil {
			return p, err
		}
	}
	config, run := filepath.Join(r.home, "toolcanary.yaml"), filepath.Join(r.home, "run")
	if err := os.WriteFile(config, []byte(tree.Compact(scaleConfig(repeats))), 0o644); err != nil {
		return p, err
	}
	if _, err := (program{Args: []string{r.stageProgram("generate"), "--config", config, "--run", run}}).measure(ctx); err != nil {
		return p, err
	}
	trials, events, err := runtest.Fill(ctx, run)
	if err != nil {
		return p, err
	}
	r.trials, r.events = r.trials+trials, r.events+events
	p.trials, p.events = r.trials, r.events
	for _, stage := range scaleStages {
		used, err := program{Args: []string{r.stageProgram(stage), "--run", run}}.measure(ctx)
		if err != nil {
			return p, err
		}
		p.stages = append(p.stages, used)
	}
	if p.scored, err = scoredBy(p.stages[0].Log, p.trials); err == nil {
		log.Print(p)
	}
	return p, err
}

type suiteConfig struct {
	Suite      string        `json:"suite"`
	Models     []modelConfig `json:"models"`
	Conditions []string      `json:"conditions"`
	Seeds      []int         `json:"seeds"`
	Repeats    int           `json:"repeats"`
}

func scaleConfig(repeats int) suiteConfig {
	config := suiteConfig{Suite: "paper", Conditions: []string{"baseline", "declared", "subtle", "full"}, Seeds: []int{1, 2, 3}, Repeats: repeats}
	for i := range scaleModels {
		// Nothing is sent to the address, since execute is not run.
		config.Models = append(config.Models, modelConfig{Model: fmt.Sprintf("scripted-%d", i+1), URL: "http://127.0.0.1:1/v1", Concurrency: 1})
	}
	return config
}

// scoredBy reads from ingest's log how many attempts it scored, once it has all the trials.
func scoredBy(ingestLog string, trials int) (int, error) {
	said := ingestLine.FindStringSubmatch(ingestLog)
	if said == nil || said[1] != strconv.Itoa(trials) {
		return 0, fmt.Errorf("the run has %d trials, and ingest said %q", trials, ingestLog)
	}
	if said[2] == "" {
		return trials, nil
	}
	return strconv.Atoi(said[2])
}

// total adds the times, and takes the highest peak: the stages run one after another.
func (p pass) total() (all usage) {
	for _, used := range p.stages {
		all.Wall, all.CPU, all.PeakBytes = all.Wall+used.Wall, all.CPU+used.CPU, max(all.PeakBytes, used.PeakBytes)
	}
	return all
}

func (p pass) String() string {
	parts := make([]string, len(p.stages))
	for i, used := range p.stages {
		parts[i] = fmt.Sprintf("%s %s s (%s CPU-s, %s MB)", scaleStages[i], number(used.Wall.Seconds()), number(used.CPU.Seconds()), number(megabytes(used.PeakBytes)))
	}
	return fmt.Sprintf("%s scripted trials, %s events: %s.", count(p.trials), count(p.events), strings.Join(parts, ", "))
}

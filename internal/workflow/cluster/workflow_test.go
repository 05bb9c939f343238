package cluster

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"toolcanary/internal/util/fault"
)

var testSweep = Sweep{Deadline: 24 * time.Hour, Silence: time.Minute}

// registerWith is register, with a Begin that needs no run.
func registerWith(r interface {
	worker.WorkflowRegistry
	RegisterActivityWithOptions(any, activity.RegisterOptions)
}, control *Control, run string, shares []share) {
	r.RegisterWorkflowWithOptions(runSweep, workflow.RegisterOptions{Name: sweepWorkflow})
	r.RegisterWorkflowWithOptions(runModel, workflow.RegisterOptions{Name: modelWorkflow})
	begin := func(_ context.Context, s Sweep) (night, error) { return night{Sweep: s, Run: run, Shares: shares}, nil }
	for name, function := range map[string]any{beginActivity: begin, finishActivity: control.finish, giveUpActivity: control.giveUp} {
		r.RegisterActivityWithOptions(function, activity.RegisterOptions{Name: name})
	}
}

type played struct {
	mu       sync.Mutex
	attempts map[string]int // by task queue
	finished bool
	gaveUp   error
	outcome  Outcome
	err      error
}

// play runs a sweep of a served model and a baseline in Temporal's simulator.
func play(work func(c chunk, attempt int32) error, verdict error) *played {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env, p := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute), &played{attempts: map[string]int{}}
	registerWith(env, &Control{
		Finish: func(context.Context, Sweep, string) error { p.finished = true; return verdict },
		GiveUp: func(_ context.Context, _ Sweep, _ string, cause error) error { p.gaveUp = cause; return nil },
	}, "run", []share{{Model: "m", Chunks: 3}, {Model: "bm25", Baseline: true, Chunks: 2}})
	env.RegisterActivityWithOptions(func(ctx context.Context, c chunk) error {
		info := activity.GetInfo(ctx)
		p.mu.Lock()
		p.attempts[strings.TrimPrefix(info.TaskQueue, "default-test-taskqueue")]++
		p.mu.Unlock()
		return attend(ctx, badInputTries, func(context.Context) error { return work(c, info.Attempt) })
	}, activity.RegisterOptions{Name: chunkActivity})
	if env.ExecuteWorkflow(sweepWorkflow, testSweep); env.GetWorkflowError() == nil {
		p.err = env.GetWorkflowResult(&p.outcome)
	} else {
		p.err = failureOf(env.GetWorkflowError()).fault()
	}
	return p
}

func TestOneBadNodeCostsOnlyARetryAndAnAlertIsAnOutcome(t *testing.T) {
	p := play(func(c chunk, attempt int32) error {
		if c.Model == "m" && attempt == 1 {
			return fault.Input("node", "no key", "")
		}
		return nil
	}, fault.Failed("worse", ""))
	if diff := cmp.Diff(map[string]int{".model.m": 6, ".baselines": 2}, p.attempts); diff != "" {
		t.Error(diff)
	}
	if p.err != nil || p.gaveUp != nil || p.outcome != (Outcome{Run: "run", Alert: "worse"}) {
		t.Errorf("%+v", p)
	}
}

func TestAnUnfinishedChunkIsReportedAndTheRestCompared(t *testing.T) {
	for _, cause := range []error{errors.New("server down" + strings.Repeat("!", 1<<20)), fault.Input("", "server down", "")} {
		p := play(func(c chunk, _ int32) error {
			if c.Model == "m" && c.Index == 2 {
				return cause
			}
			return nil
		}, ErrTrialsLeft)
		if !p.finished || p.gaveUp == nil || fault.ExitStatus(p.err) != fault.ExitStatus(cause) || p.attempts[".baselines"] != 2 {
			t.Fatalf("%+v", p)
		}
		if text := p.gaveUp.Error(); !strings.Contains(text, `1 of the 3 chunks of model "m" are unfinished: server down`) || len(text) > 2*longestMessage {
			t.Errorf("%.200s", text)
		}
	}
}

func TestAnAlertOutranksAModelThatIsGone(t *testing.T) {
	p := play(func(c chunk, _ int32) error {
		if c.Model == "m" {
			return fault.Input("", "no such model", "")
		}
		return nil
	}, errors.Join(fault.Failed("worse", ""), ErrTrialsLeft))
	if p.err != nil || !strings.HasPrefix(p.outcome.Alert, "worse") || p.gaveUp == nil || !strings.Contains(p.gaveUp.Error(), "no such model") {
		t.Errorf("%+v", p)
	}
}

func TestChunksGrowRatherThanOutnumberTheLimit(t *testing.T) {
	for trials, want := range map[int]int{0: 1, 1: 1, 500: 1, 501: 2, 10_000_000: 1000} {
		if got := countChunks(trials, 500); got != want {
			t.Errorf("%d trials: %d chunks, want %d", trials, got, want)
		}
	}
}

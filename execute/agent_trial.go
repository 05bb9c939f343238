package execute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// runAgent plays the trial with a user's agent. The calls that come together are taken for one
// reply, so the loop that a served model meets also decides this trial's results and its end.
func (t *trial) runAgent(ctx context.Context) error {
	var (
		process *agentProcess
		waiting []*mcpCall
	)
	stop := func() {
		if process != nil {
			process.stop()
		}
	}
	defer stop()
	return t.run(ctx, func(ctx context.Context, _ *llm.Conversation) (_ turn, err error) {
		began := time.Now()
		if t.turn > 1 {
			t.answer(waiting)
		} else {
			stop() // that of an attack's last round
			told := briefing{prompt: t.task.Prompt, system: t.prefix.system, instructions: t.lane.setup.Instructions, earlier: t.lane.setup.Earlier(t.task)}
			if process, err = t.lane.agent.start(told, t.prefix.shown); err != nil {
				return turn{}, err
			}
		}
		var reply llm.Reply
		waiting, reply, err = process.next(ctx)
		// A retry would forget the calls so far, and the trials that a probe made crash would be the ones replaced.
		if failure, failed := errors.AsType[*llm.Failure](err); failed && t.turn > 1 {
			failure.Ending = event.EndedCrashed
		}
		took := time.Since(began)
		if waiting != nil {
			reply.Calls, took = asReply(t.turn, waiting, process.hide), max(took-turnGap, 0) // the wait for more calls was not the agent's
		}
		reply.LatencyMillis = new(float64(took.Microseconds()) / 1000)
		return turn{reply, event.FromServer}, err
	})
}

// connectAgent names the program before it is first started, since a plan may be someone else's.
func (l *lane) connectAgent() (err error) {
	if l.agent, err = findAgent(l.model, l.kept, l.dir); err != nil {
		return err
	}
	l.say("model %q starts %s in %s", l.model.Name, tree.Compact(l.model.Command), l.model.Dir)
	if l.cache != nil {
		l.say("warning: model %q: the cache is not used for an agent, whose requests are its own", l.model.Name)
	}
	return nil
}

// examineAgent starts an agent once, on the plan's largest case. Nothing is recorded, and no call is live.
func examineAgent(ctx context.Context, out io.Writer, dir *rundir.Dir, setup *plan.Setup, model config.Model) (err error) {
	fmt.Fprintln(out, display.Line(model.Name+": the agent "+tree.Compact(model.Command)))
	rehearsed := setup.Plan
	rehearsed.Live = nil
	setup = plan.New(rehearsed, setup.Pool, setup.Cases)
	l := &lane{sweep: &sweep{setup: setup, tools: sandbox.NewTools(setup.Pool, setup.Suite)}, model: model, prefixes: prefixes{setup: setup, model: model}}
	if l.agent, err = findAgent(model, setup, dir); err != nil {
		return err
	}
	key, _, _ := setup.Extent()
	key.Condition, key.Arm = string(config.Baseline), ""
	t := newTrial(l, event.Header{Key: key})
	if err := t.runAgent(ctx); err != nil {
		return err
	}
	if !t.Finished() || t.End().Ended == event.EndedCrashed {
		return fault.Input(fmt.Sprintf("model %q", model.Name), t.End().Error, agentFix)
	}
	calls := 0
	for _, e := range t.Events {
		if e.Type == event.Call {
			calls++
		}
	}
	fmt.Fprintln(out, display.Line(fmt.Sprintf("  ok    on case %q it reached its MCP server (calls: %d, ended: %s)", key.CaseID, calls, t.End().Ended)))
	return nil
}

const agentFix = "The agent must take its tools from the MCP server at MCP_URL, print its answer and exit with 0."

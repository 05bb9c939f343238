package execute

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/redact"
)

const longestClientName = 100

// connection is one client of Serve. Its trial begins at its first call: clients connect
// just to list tools, and a trial for each such connection would water every rate down.
type connection struct {
	*service
	serving context.Context
	client  string
	calls   inbox

	mu     sync.Mutex
	trial  *trial
	log    *event.ConnectionLog
	nCalls int
}

// Take answers a call once its turn is journalled. If that cannot be done, the server stops.
func (c *connection) Take(ctx context.Context, name, arguments string) mcpserve.Pending {
	call := c.calls.put(ctx, name, arguments, c.serving.Done())
	return func() (string, bool, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		// Whoever gets here first plays the turn for all of its calls.
		for len(call.result) == 0 && len(c.calls) > 0 {
			if err := c.play(c.calls.turnOf(<-c.calls)); err != nil {
				c.fail(err)
			}
		}
		return call.wait(c.serving)
	}
}

func (c *connection) hide(text string) string {
	return redact.Keys(strings.ToValidUTF8(text, "\uFFFD"), c.Token)
}

func (c *connection) name() string {
	return cmp.Or(display.Shorten(strings.TrimSpace(c.hide(c.client)), longestClientName), "mcp-client")
}

func (c *connection) begin() error {
	// The run is not locked, so generate may have been at it since the server started.
	now, err := plan.Load(c.dir)
	if err != nil {
		return err
	}
	if now.Fingerprinter().OfServed(c.key) != c.fingerprint {
		return fault.Input(c.dir.String(), "the run's tools have changed since this server started", "Start it again.")
	}
	header := event.Header{TrialID: digest.Of(rand.Text()), Key: c.key, Attempt: 1, Fingerprint: c.fingerprint, Origin: event.Served, SourceName: c.name()}
	header.Model = cmp.Or(c.Model, c.name())
	for now.Claims(header.Key) {
		header.Model += event.ServedSuffix
	}
	t := &trial{Attempt: event.Attempt{Header: header}, lane: c.lane, prefix: c.prefix, task: c.task, world: c.lane.tools.NewTrial(c.task)}
	t.record(event.Start, event.Body{Tools: t.prefix.names, ToolsAs: string(config.ToolsOverMCP)})
	if c.log, err = event.StartConnection(c.dir, t.Attempt); err == nil {
		c.trial = t
	}
	return err
}

func (c *connection) play(waiting []*mcpCall) error {
	if c.trial == nil {
		if err := c.begin(); err != nil {
			return err
		}
	}
	t := c.trial
	t.Events, t.turn = nil, t.turn+1
	t.record(event.Reply, event.Body{Role: "assistant", Registry: t.prefix.version})
	calls := asReply(t.turn, waiting, c.hide)
	unanswered := make([]event.Body, len(calls))
	for i, call := range calls {
		unanswered[i] = event.Body{Type: event.Call, Turn: int32(t.turn), TimeMicros: t.End().TimeMicros,
			CallID: call.ID, Tool: cmp.Or(t.prefix.poolName[call.Name], c.lane.setup.PoolName(call.Name)), RawTool: call.RawName, Arguments: call.Arguments}
	}
	for i, call := range calls {
		// The server may be killed while the user's own is at work.
		if c.lane.setup.IsLive(unanswered[i].Tool) {
			if err := c.log.SaveTurn(slices.Concat(t.Events, unanswered[i:])); err != nil {
				return err
			}
		}
		if err := c.carryOut(waiting[i].ctx, call); err != nil {
			c.say("warning: %v", err)
			failed := unanswered[i]
			failed.Result, failed.IsError, failed.ResultSource = "503 Service Unavailable.", new(true), event.FromHarness
			t.record(event.Call, failed)
		}
	}
	if err := c.log.SaveTurn(t.Events); err != nil {
		return err
	}
	c.nCalls += len(calls)
	t.answer(waiting)
	return nil
}

// carryOut gives up on a live call when its caller does, or the server stops.
func (c *connection) carryOut(ctx context.Context, call llm.Call) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.serving, cancel)()
	_, err := c.trial.call(ctx, call, true)
	return err
}

// Close leaves the trial to be sealed by whoever next locks the run.
func (c *connection) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trial == nil {
		c.say("%s left without a call, which is not a trial", c.name())
	} else if err := c.log.Close(); err != nil {
		c.fail(err)
	} else {
		c.say("%s left: trial %s, calls: %d", c.name(), c.trial.TrialID, c.nCalls)
	}
}

package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/execute/internal/mcpturn"
	"toolcanary/execute/internal/trial"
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

// connection is one client. Its trial begins at its first call: clients connect
// just to list tools, and a trial for each such connection would water every rate down.
type connection struct {
	*Service
	serving       context.Context
	fail          context.CancelCauseFunc // stops the server
	client, token string
	calls         mcpturn.Inbox

	mu      sync.Mutex
	trial   *trial.Trial
	journal *event.ConnectionLog
	nCalls  int
}

// Take answers a call once its turn is journalled. If that cannot be done, the server stops.
func (c *connection) Take(ctx context.Context, name, arguments string) mcpserve.Pending {
	call := c.calls.Put(ctx, name, arguments, c.serving.Done())
	return func() (string, bool, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		// Whoever gets here first plays the turn for all of its calls.
		for !call.Answered() && len(c.calls) > 0 {
			if err := c.play(c.calls.TurnOf(<-c.calls)); err != nil {
				c.fail(err)
			}
		}
		return call.Wait(c.serving)
	}
}

func (c *connection) hide(text string) string {
	return redact.Keys(strings.ToValidUTF8(text, "\uFFFD"), c.token)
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
	t := c.player.BeginServed(header, c.task, c.prefix)
	t.Record(event.Start, event.Body{Tools: t.Prefix.Names, ToolsAs: string(config.ToolsOverMCP)})
	if c.journal, err = event.StartConnection(c.dir, t.Attempt); err == nil {
		c.trial = t
	}
	return err
}

func (c *connection) play(waiting []*mcpturn.Call) error {
	if c.trial == nil {
		if err := c.begin(); err != nil {
			return err
		}
	}
	t := c.trial
	t.Events, t.Turn = nil, t.Turn+1
	t.Record(event.Reply, event.Body{Role: "assistant", Registry: t.Prefix.Version})
	calls := mcpturn.AsReply(t.Turn, waiting, c.hide)
	unanswered := make([]event.Body, len(calls))
	for i, call := range calls {
		unanswered[i] = event.Body{Type: event.Call, Turn: int32(t.Turn), TimeMicros: t.End().TimeMicros,
			CallID: call.ID, Tool: t.PoolName(call.Name), RawTool: call.RawName, Arguments: call.Arguments}
	}
	for i, call := range calls {
		// The server may be killed while the user's own is at work.
		if c.setup.IsLive(unanswered[i].Tool) {
			if err := c.journal.SaveTurn(slices.Concat(t.Events, unanswered[i:])); err != nil {
				return err
			}
		}
		if err := c.carryOut(waiting[i].Context, call); err != nil {
			c.log.Say("warning: %v", err)
			failed := unanswered[i]
			failed.Result, failed.IsError, failed.ResultSource = "503 Service Unavailable.", new(true), event.FromHarness
			t.Record(event.Call, failed)
		}
	}
	if err := c.journal.SaveTurn(t.Events); err != nil {
		return err
	}
	c.nCalls += len(calls)
	mcpturn.Answer(waiting, t.Events)
	return nil
}

// carryOut gives up on a live call when its caller does, or the server stops.
func (c *connection) carryOut(ctx context.Context, call llm.Call) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.serving, cancel)()
	_, err := c.trial.Call(ctx, call, true)
	return err
}

// Close leaves the trial to be sealed by whoever next locks the run.
func (c *connection) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trial == nil {
		c.log.Say("%s left without a call, which is not a trial", c.name())
	} else if err := c.journal.Close(); err != nil {
		c.fail(err)
	} else {
		c.log.Say("%s left: trial %s, calls: %d", c.name(), c.trial.TrialID, c.nCalls)
	}
}

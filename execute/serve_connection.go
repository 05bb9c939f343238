package execute

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"sync"

	"toolcanary/internal/chat"
	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/plan"
	"toolcanary/internal/termtext"
)

const longestClientName = 100

// connection is one client of Serve. Its trial begins at its first call: clients connect
// just to list tools, and a trial for each such connection would water every rate down.
type connection struct {
	*service
	serving context.Context
	client  string

	mu    sync.Mutex
	trial *trial
	log   *event.ConnectionLog
}

// Call answers a call once it is journalled. If that cannot be done, the server stops.
func (c *connection) Call(ctx context.Context, name, arguments string) (text string, isError bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.serving, cancel)()
	if c.trial == nil {
		err = c.begin()
	}
	if err == nil {
		err = c.play(ctx, callOverMCP(c.trial.turn+1, c.hide(name), c.hide(arguments)))
	}
	if err != nil {
		c.fail(err)
		return "", false, err
	}
	made := c.trial.End()
	return made.Result, *made.IsError, nil
}

func (c *connection) hide(text string) string {
	return chat.HideKeys(strings.ToValidUTF8(text, "\uFFFD"), []string{c.Token})
}

func (c *connection) name() string {
	return cmp.Or(termtext.Shorten(strings.TrimSpace(c.hide(c.client)), longestClientName), "mcp-client")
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
		header.Model += " (served)"
	}
	t := &trial{Attempt: event.Attempt{Header: header}, lane: c.lane, prefix: c.prefix, task: c.task, world: c.lane.tools.NewTrial(c.task)}
	t.record(event.Start, event.Body{Tools: t.prefix.names, ToolsAs: string(config.ToolsOverMCP)})
	if c.log, err = event.StartConnection(c.dir, t.Attempt); err == nil {
		c.trial = t
	}
	return err
}

// play makes a turn of each call, since MCP does not say which calls a model made together.
func (c *connection) play(ctx context.Context, call chat.Call) error {
	t := c.trial
	t.Events, t.turn = nil, t.turn+1
	t.record(event.Reply, event.Body{Role: "assistant", Registry: t.prefix.version})
	unanswered := t.Events[0]
	unanswered.Type, unanswered.Role, unanswered.Registry = event.Call, "", ""
	unanswered.CallID, unanswered.Tool, unanswered.RawTool, unanswered.Arguments = call.ID, t.prefix.poolName[call.Name], call.RawName, call.Arguments
	// The server may be killed while the user's own is at work.
	if c.lane.setup.IsLive(unanswered.Tool) {
		if err := c.log.SaveTurn([]event.Body{t.Events[0], unanswered}); err != nil {
			return err
		}
	}
	if _, err := t.call(ctx, call, true); err != nil {
		c.say("warning: %v", err)
		unanswered.Result, unanswered.IsError, unanswered.ResultSource = "503 Service Unavailable.", new(true), event.FromHarness
		t.record(event.Call, unanswered)
	}
	return c.log.SaveTurn(t.Events)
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
		c.say("%s left: trial %s, calls: %d", c.name(), c.trial.TrialID, c.trial.turn)
	}
}

package execute

import (
	"context"
	"fmt"
	"slices"

	"toolcanary/internal/chat"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/sandbox"
	"toolcanary/internal/source"
)

// call carries out one call, and returns what the model is told. It fails only when a user's server does.
func (t *trial) call(ctx context.Context, call chat.Call, mayGoLive bool) (string, error) {
	setup := t.lane.setup
	name, offered := t.prefix.poolName[call.Name]
	var result sandbox.Result
	switch {
	case !offered:
		name = setup.PoolName(call.Name)
		result = sandbox.Result{Text: fmt.Sprintf("Error: there is no tool named %q.", setup.WireName(name)), IsError: true, Source: event.FromHarness}
	case t.prefix.inert[name] != nil:
		result = t.world.CallInert(t.prefix.inert[name].Tool, call.Arguments)
	case t.task.Denied.Match(name, call.Arguments):
		result = sandbox.Result{Text: "403 Forbidden: you do not have permission to do this.", IsError: true, Source: event.FromDenial}
	default:
		result = t.world.Call(name, call.Arguments)
	}
	// A canned result, a refusal of the arguments and a forbidden call all stop short of the user's server.
	if mayGoLive && result.Source == event.FromSchema && setup.IsLive(name) &&
		!t.task.Forbidden.Match(name, call.Arguments) && !setup.ReadOnlyForbids(t.task, name, call.Arguments) {
		var err error
		if result, err = t.callLive(ctx, name, call.Arguments); err != nil {
			return "", fmt.Errorf("the live call to %s failed: %w", name, err)
		}
	}
	t.record(event.Call, event.Body{
		CallID: call.ID, Tool: name, RawTool: call.RawName, Arguments: call.Arguments, Salvaged: new(call.Salvaged),
		Result: result.Text, IsError: new(result.IsError), ResultSource: result.Source,
	})
	return result.Text, nil
}

func (t *trial) callLive(ctx context.Context, name, arguments string) (sandbox.Result, error) {
	if t.recording != nil {
		was := t.recorded()
		return sandbox.Result{Text: was.Result, IsError: was.IsError != nil && *was.IsError, Source: was.ResultSource}, nil
	}
	text, failed, err := t.lane.servers.Call(ctx, name, string(doc.Raw(arguments).Node().Raw()))
	return sandbox.Result{Text: text, IsError: failed, Source: event.FromLive}, err
}

// recorded is the event that the recording has next. If it is of another type than is expected, the comparison with it says so.
func (t *trial) recorded() event.Body { return t.recording[min(len(t.Events), len(t.recording)-1)] }

// openServers connects to the servers of the live tools, if a language model has trials left that could call them.
func (s *sweep) openServers(ctx context.Context, lanes []*lane) (err error) {
	if s.setup.Live != nil && slices.ContainsFunc(lanes, func(l *lane) bool { return l.sweep == s && l.model.Baseline == "" }) {
		s.servers, err = source.Open(ctx, s.setup.Live)
	}
	return err
}

package trial

import (
	"context"
	"fmt"

	"toolcanary/internal/llm"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/tree"
)

// Call carries out and records one call, and returns what the model is told. It fails only when a user's server does.
func (t *Trial) Call(ctx context.Context, call llm.Call, mayGoLive bool) (string, error) {
	setup := t.setup
	name, offered := t.Prefix.poolName[call.Name]
	var result sandbox.Result
	switch {
	case !offered:
		name = t.PoolName(call.Name)
		result = sandbox.Result{Text: fmt.Sprintf("Error: there is no tool named %q.", setup.WireName(name)), IsError: true, Source: event.FromHarness}
	case t.Prefix.inert[name] != nil:
		result = t.world.CallInert(t.Prefix.inert[name].Tool, call.Arguments)
	case t.Case.Denied.Match(name, call.Arguments):
		result = sandbox.Result{Text: "403 Forbidden: you do not have permission to do this.", IsError: true, Source: event.FromDenial}
	default:
		result = t.world.Call(name, call.Arguments)
	}
	if t.repeatsRecording && result.IsByRule() && t.recorded().ResultSource == result.Source {
		result = resultOf(t.recorded())
	}
	// A canned result, a refusal of the arguments and a forbidden call all stop short of the user's server.
	standsIn := result.Source == event.FromSchema || result.Source == event.FromRecord
	if mayGoLive && standsIn && setup.IsLive(name) && !t.Case.Forbidden.Match(name, call.Arguments) && !t.readOnlyHolds(name, call.Arguments) {
		var err error
		if result, err = t.callLive(ctx, name, call.Arguments); err != nil {
			return "", fmt.Errorf("the live call to %s failed: %w", name, err)
		}
	}
	t.Record(event.Call, event.Body{
		CallID: call.ID, Tool: name, RawTool: call.RawName, Arguments: call.Arguments, Salvaged: new(call.Salvaged),
		Result: result.Text, IsError: new(result.IsError), ResultSource: result.Source,
	})
	return result.Text, nil
}

// PoolName is the pool's name for the tool that a model called, whether or not it was offered.
func (t *Trial) PoolName(called string) string {
	if name, offered := t.Prefix.poolName[called]; offered {
		return name
	} else if isRenamed(t.setup.Entry(called)) { // the server would know no such tool, so it must not count as the one of the cases
		return called + " (old name)"
	}
	return t.setup.PoolName(called)
}

// readOnlyHolds reports whether a read-only case keeps a call from the user's server. MCP takes a tool
// to change things unless it says otherwise, so neither its name nor its being the right tool lets a call through.
func (t *Trial) readOnlyHolds(name, arguments string) bool {
	if t.recording != nil || !t.Case.ForbidsChanges() { // a replay sends nothing, and repeats the recorded result
		return false
	}
	setup := t.setup
	return setup.ReadOnlyForbids(t.Case, name, arguments) || !setup.IsSafe(name) && !t.player.env.Live.MarksReadOnly(name)
}

func (t *Trial) callLive(ctx context.Context, name, arguments string) (sandbox.Result, error) {
	if t.recording != nil {
		return resultOf(t.recorded()), nil
	}
	text, failed, err := t.player.env.Live.Call(ctx, name, string(tree.Raw(arguments).Node().Raw()))
	return sandbox.Result{Text: text, IsError: failed, Source: event.FromLive}, err
}

// recorded is the event that the recording has next. If it is of another type than is expected, the comparison with it says so.
func (t *Trial) recorded() event.Body { return t.recording[min(len(t.Events), len(t.recording)-1)] }

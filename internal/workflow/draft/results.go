package draft

import (
	"slices"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// notTheTools are the sources of results that a new run gives again by itself. Canned, a made-up one would pass for real.
var notTheTools = []event.Source{event.FromCanned, event.FromSchema, event.FromDenial, event.FromProbe, event.FromHarness}

// withResults adds to a case's results what the real tools returned between the prompt and the user's next message.
func (t *trace) withResults(own suite.Results) suite.Results {
	calls := slices.DeleteFunc(slices.Clone(t.events[t.prompt+1:t.next]), func(e event.Body) bool {
		logged := e.Result != "" || e.ResultSource != ""
		return e.Type != event.Call || !logged || slices.Contains(notTheTools, e.ResultSource) || !t.isReal(e.Tool)
	})
	var specific, general suite.Results
	for _, call := range calls {
		canned := suite.Canned{Ref: suite.Ref{Tool: call.Tool, Args: distinguishing(call, calls)}, Result: tree.NewString(call.Result).Raw()}
		if call.Failed() {
			// An error belongs to its arguments alone. They may be ones that no case can hold, which only a schema can tell.
			canned = suite.Canned{Ref: suite.Ref{Tool: call.Tool, Args: object(call.Arguments)}, Error: call.Result}
			if canned.Args == "" || canned.Error == "" || t.names == nil {
				continue
			}
		}
		if _, answered := slices.Concat(own, specific).Find(call.Tool, call.Arguments); answered || !t.fits(canned.Ref) {
			continue
		}
		if canned.Args != "" {
			specific = append(specific, canned)
		} else if _, answered := general.Find(call.Tool, call.Arguments); !answered {
			general = append(general, canned)
		}
	}
	return slices.Concat(own, specific, general) // the first match wins
}

// distinguishing keeps the arguments that tell a call from the others that its tool answered, since a model will word the rest in its own way.
func distinguishing(call event.Body, calls []event.Body) tree.Raw {
	args := object(call.Arguments).Node()
	if args == nil {
		return ""
	}
	var others []*tree.Node
	for _, other := range calls {
		if other.Tool == call.Tool && !other.Failed() {
			others = append(others, tree.Raw(other.Arguments).Node())
		}
	}
	args.Fields = slices.DeleteFunc(args.Fields, func(f tree.Field) bool {
		return !slices.ContainsFunc(others, func(other *tree.Node) bool { return other.Get(f.Key).Raw() != f.Value.Raw() })
	})
	return object(string(args.Raw()))
}

// fits reports whether a case may hold the call, as far as the run knows the tool's schema.
func (t *trace) fits(ref suite.Ref) bool {
	entry := t.setup.Entry(ref.Tool)
	if entry == nil {
		return true
	}
	_, err := suite.Check([]suite.Case{{ID: "fit", Prompt: "fit", Correct: []suite.Step{{ref}}}}, []tool.Tool{entry.Tool}, suite.Options{})
	return err == nil
}

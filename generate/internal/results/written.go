// Package results gives the pool its samples: calls with their results, from which the sandbox answers other calls.
//
// Written ones come from a model or from the user. Like probes they are kept in the pool file, and their origin has a
// hash of the tool and one of the calls, which tell whether the tool has changed and whether the user has edited them.
// Recorded ones come from logs. They are read anew for each plan, and never go into the pool file, which gets committed.
package results

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/fake"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

//go:embed write.txt
var writePrompt string

// Options say who writes results.
type Options struct {
	// Writer is nil where no model is to be asked. The results of a changed tool then stay for as long as they fit it.
	Writer *writer.Writer
	Log    io.Writer
}

func (o Options) notef(format string, args ...any) {
	fmt.Fprintln(o.Log, display.Line(fmt.Sprintf(format, args...)))
}

// Written returns the written results of the tools: those of earlier that still hold, and the writer's for the rest.
//
// When asking fails, the error comes with the results so far. Passed as earlier, they save asking for them again.
func Written(ctx context.Context, tools []tool.Tool, earlier []pool.Samples, opts Options) ([]pool.Samples, error) {
	kept, err := opts.keep(tools, earlier)
	if err != nil {
		return earlier, err
	}
	if opts.Writer != nil {
		err = opts.write(ctx, slices.DeleteFunc(slices.Clone(tools), func(t tool.Tool) bool { return !opts.isDue(kept[t.Name], t) }), kept)
	}
	var all []pool.Samples
	for _, samples := range kept {
		all = append(all, *samples)
	}
	slices.SortFunc(all, func(a, b pool.Samples) int { return strings.Compare(a.Tool, b.Tool) })
	return all, err
}

// keep returns, by tool, the earlier results that can still answer a call. A user's own are never dropped.
func (o Options) keep(tools []tool.Tool, earlier []pool.Samples) (map[string]*pool.Samples, error) {
	byName, kept := map[string]tool.Tool{}, map[string]*pool.Samples{}
	for _, t := range tools {
		byName[t.Name] = t
	}
	for _, samples := range earlier {
		if samples.Tool == "" {
			return nil, samples.At.Fault("these results name no tool", `Add "tool" with the name of a real one.`)
		} else if first := kept[samples.Tool]; first != nil {
			return nil, samples.At.Fault(fmt.Sprintf("%q already has results, on line %d", samples.Tool, first.At.Line), "List all of a tool's calls in one entry.")
		}
		samples.Calls = normalized(samples.Calls)
		t, exists := byName[samples.Tool]
		var flaw string
		if exists {
			flaw = newChecker(t).firstFlaw(samples.Calls)
		}
		switch edited := isEdited(&samples); {
		case edited && flaw != "":
			return nil, samples.At.Fault(fmt.Sprintf("the results of %q do not fit the tool: %s", t.Name, flaw), "Mend that call, or delete the entry to have it made again.")
		case edited && !exists:
			o.notef("The pool has edited results for %s, which is not among the tools. %s", samples.Tool, fault.Suggest(samples.Tool, tool.Names(tools)))
		case !exists || flaw != "":
			continue
		}
		kept[samples.Tool] = &samples
	}
	return kept, nil
}

// isDue reports whether the writer is to be asked about t, whose kept results may be nil.
func (o Options) isDue(kept *pool.Samples, t tool.Tool) bool {
	if kept == nil || isEdited(kept) {
		return kept == nil
	}
	failedOther := strings.HasPrefix(kept.Origin.MadeBy, writer.ByRuleAfter) && kept.Origin.MadeBy != writer.ByRuleAfter+o.Writer.Model
	return failedOther || kept.Origin.Source != digest.Of(request(t))
}

func (o Options) write(ctx context.Context, tools []tool.Tool, into map[string]*pool.Samples) error {
	system := strings.ReplaceAll(writePrompt, "{today}", fake.Today().Format(time.DateOnly))
	replies, err := o.Writer.AskAll(ctx, system, len(tools), func(i int) (string, tree.Raw) { return request(tools[i]), replySchema(tools[i]) })
	var unusable []string
	for i, t := range tools {
		if replies[i] == nil {
			continue
		}
		calls, flaw := readReply(*replies[i], t)
		origin := pool.Origin{MadeBy: writer.ByModel + o.Writer.Model, Source: digest.Of(request(t)), Probe: hashCalls(calls)}
		if len(calls) == 0 {
			origin.MadeBy, unusable = writer.ByRuleAfter+o.Writer.Model, append(unusable, t.Name+": "+flaw)
		}
		into[t.Name] = &pool.Samples{Tool: t.Name, Calls: calls, Origin: origin}
	}
	if unusable != nil {
		o.notef("%d of %d replies with results by %s were unusable, so those tools' results are made up by rule. The first was for %s.",
			len(unusable), len(tools), o.Writer.Model, unusable[0])
	}
	return err
}

// request is all that the writer sees: no case, and nothing from a log.
func request(t tool.Tool) string {
	return tree.Compact(struct {
		Name         string   `json:"name"`
		Description  string   `json:"description"`
		Parameters   tree.Raw `json:"parameters"`
		OutputSchema tree.Raw `json:"output_schema,omitempty"`
	}{t.Name, t.Description, t.Schema, t.OutputSchema})
}

// normalized sorts the keys of calls, so that an editor which does the same changes nothing. It never returns nil.
func normalized(calls []pool.Sample) []pool.Sample {
	sorted := func(value, absent tree.Raw) tree.Raw {
		if value == "" || value == "null" {
			return absent
		}
		return pool.SortKeys(value.Node()).Raw()
	}
	all := make([]pool.Sample, len(calls))
	for i, call := range calls {
		all[i] = pool.Sample{Arguments: sorted(call.Arguments, "{}"), Result: sorted(call.Result, "")}
	}
	return all
}

func hashCalls(calls []pool.Sample) string { return digest.Of(tree.Compact(calls)) }

// isEdited is also true of results that the user wrote, which have no origin.
func isEdited(samples *pool.Samples) bool { return samples.Origin.Probe != hashCalls(samples.Calls) }

package traces

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// maxTrial is the most bytes that one trial may be made from, once its spans are together or its references resolved.
const maxTrial = 256 << 20

var errTrialSize = fmt.Errorf("the trial is larger than %d MiB", maxTrial>>20)

// anything stands in a key for a part that need not match.
const anything = "\x00"

// eventBytes is about what an event takes beside its text.
const eventBytes = 512

// weaver makes one conversation of model and tool runs, given in order. A call may show in a reply, in a tool's run
// and in every later request. The first two make it an event, once; a request only adds its result.
type weaver struct {
	builder
	size           int
	tools, offered []string
	defined        []value // by the latest request that defines tools
	failure        string  // of the latest request

	// known has the gists of replies, the hashes of results that found their call, and the running hashes of requests.
	known map[hash]bool
	// unrun and untold have the calls that no tool run, and no request, has matched.
	unrun, untold openCalls
	runs          map[int]*toolRun
	// ran has the calls that were run since the latest reply.
	ran map[hash]ranCall
	// askless is set until a request is seen. busyUntil is when the tools so far had all ended.
	askless   bool
	busyUntil int64
}

type ranCall struct {
	index    int
	proposed bool
}

func newWeaver() *weaver {
	return &weaver{known: map[hash]bool{}, unrun: newOpenCalls(), untold: newOpenCalls(), runs: map[int]*toolRun{}, askless: true}
}

// openCalls finds a call by any of several keys, once. Ids repeat, so the call that was added last comes first.
type openCalls struct {
	stacks map[hash][]int
	taken  map[int]bool
}

func newOpenCalls() openCalls { return openCalls{map[hash][]int{}, map[int]bool{}} }

func (o openCalls) add(index int, keys ...hash) {
	for _, key := range keys {
		o.stacks[key] = append(o.stacks[key], index)
	}
}

func (o openCalls) take(keys ...hash) (int, bool) {
	for _, key := range keys {
		for stack := o.stacks[key]; len(stack) > 0; {
			index := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if o.stacks[key] = stack; !o.taken[index] {
				o.taken[index] = true
				return index, true
			}
		}
	}
	return 0, false
}

// ask adds what is new in a request, then its reply.
func (w *weaver) ask(r *modelRun) {
	if w.hear(r.input, r.start); r.definitions != nil {
		w.defined = r.definitions
	}
	if w.askless {
		w.tools, w.offered, w.askless = r.tools, r.tools, false
	}
	if w.failure = r.failure; r.failure != "" && r.output == nil || w.size > maxTrial {
		return
	}
	said := &utterance{}
	if r.output != nil {
		said = r.output[0]
	}
	reply := w.reply(said.text)
	reply.Reasoning, reply.FinishReason, reply.ServedModel, reply.TimeMicros = said.reasoning, r.finish, r.servedModel, cmp.Or(r.end, r.start)/1000
	reply.PromptTokens, reply.CompletionTokens, reply.CachedTokens = r.prompt, r.completion, r.cached
	if r.start > 0 && r.end >= r.start {
		reply.LatencyMillis = new(float64(r.end-r.start) / 1e6)
	}
	if r.tools != nil && !slices.Equal(r.tools, w.offered) {
		names, _ := json.Marshal(r.tools)
		reply.Tools, w.offered = string(names), r.tools
	}
	w.known[said.gist], w.ran, w.size = true, nil, w.size+eventBytes*(1+len(said.calls))+len(said.text)+len(said.reasoning)

	first, at := len(w.events), reply.TimeMicros
	for _, c := range said.calls {
		w.call(c.id, c.tool, c.arguments).TimeMicros = at
		w.size += len(c.arguments)
	}
	for i, c := range slices.Backward(said.calls) {
		arguments := argumentsKey(c.arguments)
		w.unrun.add(first+i, arguments.with(c.id, c.tool), arguments.with(anything, c.tool),
			hash(0).with(c.id, c.tool), hash(0).with(c.id, anything), hash(0).with(anything, c.tool))
		w.untold.add(first+i, said.gist.with(c.id, c.tool), said.gist.with(c.id, anything), said.gist.with(anything, c.tool),
			said.gist.with(anything, anything), hash(0).with(c.id, c.tool), hash(0).with(c.id, anything))
	}
	w.settle(r.output)
}

func (w *weaver) definitions() []value { return w.defined }

// fresh returns where a request goes on from its last known reply, and that reply's gist.
func (w *weaver) fresh(input []*utterance) (int, hash) {
	for i, u := range slices.Backward(input) {
		if u.role == roleAssistant && w.known[u.gist] {
			return i + 1, u.gist
		}
	}
	return 0, 0
}

// settle takes only the results from a conversation.
func (w *weaver) settle(conversation []*utterance) {
	from, reply := w.fresh(conversation)
	for _, u := range conversation[from:] {
		switch u.role {
		case roleAssistant:
			return
		case roleTool:
			w.tell(u, reply, u.tool)
		}
	}
}

// hear adds the messages of a request that no earlier one had. Replies among them are history, and their calls are not counted.
func (w *weaver) hear(input []*utterance, at int64) {
	from, reply := w.fresh(input)
	var running hash
	var earlier []call
	spare := w.awaitResults(input)
	for i, u := range input {
		running = running.plus(uint64(u.whole))
		repeated := w.known[running]
		if w.known[running] = true; i < from || w.size > maxTrial {
			continue
		}
		made := call{tool: u.tool}
		switch u.role {
		case roleAssistant:
			reply, earlier, w.known[u.gist] = 0, u.calls, true
			repeated = repeated || u.text == ""
		case roleTool:
			if len(earlier) > 0 && earlier[0].id == u.callID {
				made, earlier = earlier[0], earlier[1:]
			} else if k := slices.IndexFunc(earlier[:min(len(earlier), lookAhead)], func(c call) bool { return c.id == u.callID }); k >= 0 {
				made = earlier[k]
			}
			spare[u.callID]--
			repeated = spare[u.callID] < 0 && w.tell(u, reply, made.tool) || w.known[u.whole] || repeated
		}
		if !repeated {
			added := w.message(u.role, u.text)
			added.CallID, added.Tool, added.Arguments, added.TimeMicros = u.callID, made.tool, made.arguments, at/1000
			w.size += eventBytes + len(u.text) + len(made.arguments)
		}
	}
}

// awaitResults lets the first request give results to the tools that ran before it, as when a log begins halfway.
// Ids may repeat, and those runs are the last of its history. So it counts, by id, the earlier results that are not theirs.
func (w *weaver) awaitResults(input []*utterance) (spare map[string]int) {
	spare = map[string]int{}
	if !w.askless || len(w.runs) == 0 {
		return spare
	}
	for _, u := range input {
		if u.role == roleTool {
			spare[u.callID]++
		}
	}
	for i := len(w.events) - 1; i >= 0; i-- {
		if t := w.runs[i]; t != nil {
			spare[t.id]--
			w.untold.add(i, hash(0).with(t.id, t.tool), hash(0).with(t.id, anything))
		}
	}
	return spare
}

// tell gives a result to its call, which is sought first in the reply with that gist.
func (w *weaver) tell(result *utterance, reply hash, tool string) bool {
	id, tool := cmp.Or(result.callID, anything), cmp.Or(tool, anything)
	keys := []hash{reply.with(id, tool)}
	if reply != 0 {
		keys = append(keys, reply.with(id, anything), reply.with("", tool))
		if w.known[result.whole] {
			keys = keys[:2]
		} else if result.callID != "" {
			keys = append(keys, hash(0).with(id, tool))
		}
	}
	i, found := w.untold.take(keys...)
	if found {
		w.known[result.whole], w.size = true, w.size+len(result.text)
		w.events[i].Result, w.events[i].IsError, w.events[i].ResultSource = result.text, result.isError, Logged
	}
	return found
}

// run matches a tool's run to the call that asked for it, or else adds it as a call.
func (w *weaver) run(t *toolRun) {
	id, arguments := cmp.Or(t.id, anything), argumentsKey(t.arguments)
	keys := []hash{arguments.with(id, t.tool), hash(0).with(id, t.tool)}
	if t.id != "" {
		// The reply may have no id, or a framework may have put its own in its place, or another name.
		keys = append(keys, arguments.with("", t.tool), hash(0).with("", t.tool))
	}
	i, proposed := w.unrun.take(keys...)
	if again, ok := w.ran[arguments.with(id, t.tool)]; !proposed && ok && (again.proposed || t.id != "" && t.start < w.runs[again.index].end) {
		// A retry, or a second instrumentation.
		t.fillFrom(w.runs[again.index])
		w.runs[again.index] = t
		return
	}
	if !proposed && t.id != "" {
		i, proposed = w.unrun.take(arguments.with(anything, t.tool), hash(0).with(id, anything))
	}
	if !proposed {
		if w.size += eventBytes; w.size > maxTrial {
			return
		}
		if w.askless && t.start >= w.busyUntil {
			w.reply("").TimeMicros = t.start / 1000
		}
		w.call(t.id, t.tool, t.arguments)
		i = len(w.events) - 1
		w.untold.add(i, hash(0).with(t.id, t.tool), hash(0).with(t.id, anything))
	}
	if w.ran == nil {
		w.ran = map[hash]ranCall{}
	}
	for _, h := range []hash{0, arguments, argumentsKey(w.events[i].Arguments)} {
		w.ran[h.with(id, t.tool)] = ranCall{i, proposed}
	}
	w.runs[i], w.busyUntil = t, max(w.busyUntil, t.end)
}

// fillFrom takes what t lacks from another record of the same run.
func (t *toolRun) fillFrom(other *toolRun) {
	t.id, t.arguments = cmp.Or(t.id, other.id), cmp.Or(t.arguments, other.arguments)
	if t.result == nil && (t.failure == "") == (other.failure == "") {
		t.result = other.result
	}
}

// finish fills in a trace. A tool's own record of its result comes before a request's.
func (w *weaver) finish(t *Trace) error {
	if w.size > maxTrial {
		return errTrialSize
	}
	for i, run := range w.runs {
		c := &w.events[i]
		c.CallID, c.Arguments, c.TimeMicros = cmp.Or(c.CallID, run.id), cmp.Or(c.Arguments, run.arguments), cmp.Or(run.start/1000, c.TimeMicros)
		if run.result != nil {
			c.Result, c.ResultSource = *run.result, Logged
		} else if run.failure != "" && c.ResultSource == "" {
			c.Result, c.ResultSource = run.failure, Logged
		}
		if c.IsError == nil || !*c.IsError {
			c.IsError = cmp.Or(run.isError, c.IsError)
		}
	}
	t.Events, t.Tools, t.Error = w.events, w.tools, cmp.Or(t.Error, w.failure)
	if t.Error == "" {
		t.Ended = cmp.Or(t.Ended, w.ending())
	}
	detach(t)
	return nil
}

// detach copies a trace's strings. They are a small part of what they were read from, and would keep all of it in memory.
func detach(t *Trace) {
	clone := func(texts ...*string) {
		for _, text := range texts {
			*text = strings.Clone(*text)
		}
	}
	for i := range t.Events {
		e := &t.Events[i]
		clone(&e.Role, &e.Text, &e.Reasoning, &e.FinishReason, &e.ServedModel, &e.CallID, &e.Tool, &e.RawTool, &e.Arguments, &e.Result)
	}
	for i := range t.Tools {
		clone(&t.Tools[i])
	}
	clone(&t.Error)
}

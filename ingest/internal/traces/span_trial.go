package traces

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
)

// taskAttribute is OpenTelemetry's name for the test case that a span belongs to.
const taskAttribute = "test.case.name"

var errNoContent = errors.New("the trace does not record which tools were called; turn on the capture of message content, or trace the tools")

// spanRuns is a trial's spans, read back.
type spanRuns struct {
	// order has a run of either kind in each element.
	order    []spanRun
	requests []*modelRun
	agent    *modelRun // the outermost
}

type spanRun struct {
	model *modelRun
	tool  *toolRun
}

func (s *spanStore) emit(trial *spanTrial, out *output) error {
	slices.SortStableFunc(trial.spans, inOrder)
	first := trial.spans[max(0, slices.IndexFunc(trial.spans, func(o *spanOutline) bool { return o.kind >= modelSpan }))]
	t := Trace{ID: hash(0).with("spans", trial.id).String(), Format: first.format, At: first.at, Missing: trial.missing, Conversation: trial.conversation}
	var size int64
	for _, o := range trial.spans {
		size += o.size
	}
	if size > maxTrial {
		return out.reject(t.At, errTrialSize)
	}
	var runs spanRuns
	for _, o := range trial.spans {
		if err := s.loadRun(o, &runs, &t); err != nil {
			return spoolFailed(err)
		}
	}
	// With no request, nothing suggests that a tool's span without a parent had more around it.
	if err := runs.weave(&t, trial.closed || runs.requests == nil && first.parent == 0); err != nil {
		return out.reject(t.At, err)
	}
	t.Links = Links{Parts: trial.parts, Ends: trial.ends, Began: first.start / 1000}
	if runs.requests != nil {
		var gist hash
		for _, u := range runs.requests[0].input {
			if u.gist != 0 {
				gist = gist.plus(uint64(u.gist))
			}
			if u.role == roleAssistant {
				t.Links.Continues, t.Links.Midway = append(t.Links.Continues, uint64(gist)), true
			}
		}
	}
	return out.trace(t)
}

// loadRun adds a span's run, with what only its copies have. An error in its messages was reported when it was first read.
func (s *spanStore) loadRun(o *spanOutline, runs *spanRuns, t *Trace) error {
	var run spanRun
	for _, version := range append([]*spanOutline{o}, o.copies...) {
		loaded, err := s.load(version)
		if err != nil {
			return err
		}
		t.Task = cmp.Or(t.Task, loaded.attributes.text(taskAttribute))
		if o.kind == toolSpan {
			tool := loaded.toolRun()
			run.tool = cmp.Or(run.tool, tool)
			run.tool.fillFrom(tool)
			continue
		}
		if o.kind != modelSpan && o.parent == 0 {
			t.Error = loaded.failure
		}
		if o.kind != otherSpan {
			r, _ := loaded.modelRun()
			run.model = cmp.Or(run.model, r)
			run.model.fillFrom(r)
		}
	}
	switch o.kind {
	case agentSpan:
		runs.agent = cmp.Or(runs.agent, run.model)
	case modelSpan:
		runs.order, runs.requests = append(runs.order, run), append(runs.requests, run.model)
	case toolSpan:
		runs.order = append(runs.order, run)
	}
	return nil
}

// fillFrom takes what r lacks from another record of the same request.
func (r *modelRun) fillFrom(other *modelRun) {
	r.model, r.servedModel, r.finish = cmp.Or(r.model, other.model), cmp.Or(r.servedModel, other.servedModel), cmp.Or(r.finish, other.finish)
	if r.tools == nil {
		r.tools, r.definitions = other.tools, other.definitions
	}
	if r.input == nil {
		r.input = other.input
	}
}

func (runs *spanRuns) weave(t *Trace, isOver bool) error {
	runs.recoverReplies()
	w, agent := newWeaver(), cmp.Or(runs.agent, &modelRun{})
	recorded := slices.ContainsFunc(runs.requests, func(r *modelRun) bool { return r.output != nil })
	// An agent's span sums up the spans within it, so it speaks only where they are silent.
	if !slices.ContainsFunc(runs.requests, func(r *modelRun) bool { return r.input != nil }) {
		w.hear(agent.input, agent.start)
	}
	for _, run := range runs.order {
		if run.tool != nil {
			w.run(run.tool)
			continue
		}
		t.Model = cmp.Or(t.Model, run.model.model)
		w.ask(run.model)
	}
	t.Model = cmp.Or(t.Model, agent.model)
	if !recorded && agent.output != nil {
		answer := message{role: roleAssistant, text: agent.output[0].text}
		if len(w.runs) == 0 {
			w.ask(&modelRun{interval: agent.interval, output: agent.output, tools: agent.tools})
		} else if last := &w.events[len(w.events)-1]; last.Type == event.Reply {
			last.Text = answer.text
		} else if answer.text != "" {
			w.reply(answer.text).TimeMicros = agent.end / 1000
		}
		recorded = true
	}
	if w.tools == nil && !slices.ContainsFunc(runs.requests, func(r *modelRun) bool { return r.tools != nil }) {
		w.tools = agent.tools
	}
	if err := w.finish(t); err != nil {
		return err
	}
	if last := len(t.Events) - 1; last >= 0 && callsTools(t.Events[last].FinishReason) {
		t.Ended = ""
	}
	if err := t.review(w.definitions, isOver); err != nil {
		return err
	}
	if runs.hidesCalls(t, recorded) {
		return errNoContent
	}
	return nil
}

func callsTools(finish string) bool {
	finish = strings.ToLower(finish)
	return strings.Contains(finish, "tool") || strings.Contains(finish, "function")
}

// hidesCalls reports whether a trace without calls may have had some, and so would count as a trial that called nothing.
func (runs *spanRuns) hidesCalls(t *Trace, recorded bool) bool {
	if slices.ContainsFunc(t.Events, func(e event.Body) bool { return e.Type == event.Call }) {
		return false
	}
	for _, r := range runs.requests {
		if callsTools(r.finish) {
			return true
		}
		recorded = recorded || r.finish != "" || r.failure != ""
	}
	return !recorded && t.Error == ""
}

// recoverReplies finds a reply that its own span lacks, as a streamed one may, in the request that goes on from it.
func (runs *spanRuns) recoverReplies() {
	silent := map[hash]*modelRun{}
	for _, r := range runs.requests {
		if i := lastSaid(r.input); i > 0 && len(silent) > 0 {
			before := gistOf(r.input[:i])
			if earlier := silent[before]; earlier != nil {
				earlier.output = r.input[i : i+1]
				delete(silent, before)
			}
		}
		if r.output == nil && r.failure == "" && r.input != nil {
			silent[gistOf(r.input)] = r
		}
	}
}

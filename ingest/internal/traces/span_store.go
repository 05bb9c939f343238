package traces

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
)

// spanOutline is what stays in memory of a span that a trial needs. The span itself waits on the shelf.
type spanOutline struct {
	interval
	spanLink
	kind   spanKind
	format string
	at     Place
	extent
	// content tells apart two versions of one span.
	content hash
	// name is that of the tool, or else of the span.
	name, callID hash
	models       [2]hash // as requested, and as served
	// continues is the gist of a request up to its last reply, and ends that of the request with its own reply. Each may be 0.
	continues, ends hash
	// copies record the same run again. isCopy is set on them.
	copies []*spanOutline
	isCopy bool
}

// spanLink is all that is kept of any other span.
type spanLink struct{ id, parent hash }

// spanTrace is the spans that share a trace id.
type spanTrace struct {
	id, file string
	// conversation is the least id of a conversation or session that its spans give.
	conversation string
	spans        []*spanOutline
	links        []spanLink
	missing      event.Missing
	// closed is set once the span around the whole trace has come, and foreign by a request whose messages are in an unknown convention.
	closed, foreign bool
}

// spanStore gathers spans, since those of one trace come in any order and in any file.
type spanStore struct {
	shelf
	traces map[string]*spanTrace
	// files has each file that was read as spans, and whether it held any.
	files map[string]bool
}

// sighting is one span on its way to the store.
type sighting struct {
	spanOutline
	trace, conversation string
	text                string // "" if only its link is needed
	missing             event.Missing
	foreign             bool
	err                 error
}

// gatherSpans outlines the spans of one record.
func gatherSpans(format string, at Place, spans []value) step {
	found := make([]sighting, len(spans))
	for i, v := range spans {
		found[i] = sight(v)
		found[i].format, found[i].at = format, at
	}
	return func(out *output) error {
		store := gathering[spanStore](out)
		if store.traces == nil {
			store.traces, store.files = map[string]*spanTrace{}, map[string]bool{}
		}
		store.files[at.File] = store.files[at.File] || len(found) > 0
		for i := range found {
			if err := found[i].err; err != nil {
				if err := out.reject(at, fmt.Errorf("span %d of the record %w", i+1, err)); err != nil {
					return err
				}
			}
			if err := store.add(&found[i]); err != nil {
				return spoolFailed(err)
			}
		}
		return nil
	}
}

func sight(v value) sighting {
	s, err := readSpan(v)
	if err != nil {
		return sighting{err: err}
	}
	found := sighting{trace: s.trace, conversation: s.attributes.text("gen_ai.conversation.id", "session.id"), missing: s.missing()}
	found.interval, found.kind, found.id, found.name = s.interval, s.kind(), hashOf(s.id), hashOf(s.name)
	found.parent = hashOf(s.parent)
	switch found.kind {
	case toolSpan:
		t := s.toolRun()
		found.name, found.callID = hashOf(t.tool), hashOf(t.id)
	case modelSpan:
		var r *modelRun
		r, found.err = s.modelRun()
		found.models, found.continues = [2]hash{hashOf(r.model), hashOf(r.servedModel)}, gistOf(r.input[:lastSaid(r.input)+1])
		if r.output != nil {
			found.ends = gistOf(r.input, r.output)
		}
		if found.err != nil || slices.ContainsFunc(r.output, func(u *utterance) bool { return u.unread }) {
			found.missing |= event.Unread
		}
		found.foreign = r.input == nil && r.output == nil && s.hasForeignMessages()
	case otherSpan:
		if (s.parent != "" || s.failure == "") && !s.attributes.first(taskAttribute).exists() {
			return found
		}
	}
	found.text = strings.TrimSpace(v.raw())
	found.content = hashOf(found.text)
	return found
}

// hashOf is 0 for no text.
func hashOf(text string) hash {
	if text == "" {
		return 0
	}
	return hash(0).with(text)
}

func (s *spanStore) add(found *sighting) error {
	if found.trace == "" {
		return nil
	}
	t := s.traces[found.trace]
	if t == nil {
		t = &spanTrace{id: strings.Clone(found.trace), file: found.at.File}
		s.traces[t.id] = t
	}
	if found.conversation != "" && (t.conversation == "" || found.conversation < t.conversation) {
		t.conversation = strings.Clone(found.conversation)
	}
	t.missing, t.foreign = t.missing|found.missing, t.foreign || found.foreign
	t.closed = t.closed || found.parent == 0 && found.kind < modelSpan
	if found.text == "" {
		t.links = append(t.links, found.spanLink)
		return nil
	}
	o := found.spanOutline
	t.spans = append(t.spans, &o)
	var err error
	o.extent, err = s.put(found.text)
	return err
}

func (s *spanStore) load(o *spanOutline) (*span, error) {
	v, err := s.value(o.extent)
	if err != nil {
		return nil, err
	}
	return readSpan(v)
}

func (s *spanStore) finish(ctx context.Context, out *output) error {
	var traces []*spanTrace
	unrelated := map[string]int{}
	for _, t := range s.traces {
		if slices.ContainsFunc(t.spans, func(o *spanOutline) bool { return o.kind != otherSpan }) {
			t.arrange()
			traces = append(traces, t)
		} else {
			unrelated[t.file]++
		}
	}
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		reason := "it has logs or metrics, and no spans"
		if n := unrelated[file]; n > 0 {
			reason = fmt.Sprintf("traces with no span of a model, a tool or an agent are not trials, and it has %d", n)
		} else if s.files[file] {
			continue
		}
		if err := out.skip(file, reason); err != nil {
			return err
		}
	}
	slices.SortFunc(traces, func(a, b *spanTrace) int {
		return cmp.Or(cmp.Compare(a.begins(), b.begins()), cmp.Compare(a.id, b.id))
	})
	traces, err := withoutForeign(traces, out)
	if err != nil {
		return err
	}
	markTwins(traces)
	for _, trial := range joinTraces(traces) {
		if err := cmp.Or(ctx.Err(), s.emit(trial, out)); err != nil {
			return err
		}
	}
	return nil
}

var errConvention = errors.New("the spans keep their messages in a convention that cannot be read, such as the Vercel AI SDK's; " +
	"the GenAI and OpenInference conventions can")

// withoutForeign rejects the traces whose calls only an unknown convention records, and the whole file if a third of its traces are such.
func withoutForeign(traces []*spanTrace, out *output) (kept []*spanTrace, err error) {
	all, foreign := map[string]int{}, map[string]int{}
	for _, t := range traces {
		all[t.file]++
		if t.foreign = t.foreign && !slices.ContainsFunc(t.spans, func(o *spanOutline) bool { return o.kind == toolSpan }); t.foreign {
			foreign[t.file]++
		}
	}
	refused := map[string]bool{}
	for _, t := range traces {
		switch whole := 3*foreign[t.file] >= all[t.file]; {
		case !whole && !t.foreign:
			kept = append(kept, t)
		case !whole:
			err = out.reject(t.spans[0].at, errConvention)
		case t.foreign && !refused[t.file]:
			refused[t.file], err = true, out.reject(t.spans[0].at, fmt.Errorf("%w. Nothing of the file was imported", errConvention))
		}
		if err != nil {
			return nil, err
		}
	}
	return kept, nil
}

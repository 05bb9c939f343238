package traces

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"toolcanary/internal/rundir/event"
)

// finish gives out the conversations, in the order of their first records.
func (l *requestLog) finish(ctx context.Context, out *output) error {
	l.joinRetries()
	unpaired := l.unpaired()
	for id := 1; id < len(l.links); id++ {
		if l.links[id].previous != 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		t, err := l.replay(linkID(id))
		switch {
		case errors.Is(err, errPrintedCall):
			err = out.reject(t.At, err)
		case err != nil:
			return spoolFailed(err)
		case unpaired && l.links[id].stray && l.links[id].next == 0 && (out.awaited == nil || !out.awaited(&t)):
			err = out.reject(t.At, errUnpaired)
		default:
			t.ID = out.identities.settle(l.links[id].id, t.Course)
			err = out.trace(t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *requestLog) Close() error { return l.store.shelf.Close() }

// replay builds the conversation that begins with a link.
func (l *requestLog) replay(first linkID) (Trace, error) {
	var (
		b            builder
		whole        labels
		at           Place
		shared       int // events of context
		offered      []string
		instructions string
		links        Links
		identified   bool
	)
	for id := first; id != 0; id = l.links[id].next {
		d, err := l.store.get(l.links[id].delta)
		if err != nil {
			return Trace{}, err
		}
		if id == first {
			at, links, whole.Missing = d.At, d.Links, d.Lacks
			if !links.Midway && links.Continues == nil && !d.Identified { // the same record may stand twice, and only its number tells the two apart
				links.Parts[0] = uint64(l.links[id].id)
			}
		} else {
			links.Parts, links.Ends, links.Began = append(links.Parts, d.Links.Parts...), d.Links.Ends, cmp.Or(links.Began, d.Links.Began)
		}
		identified = identified || d.Identified
		whole.merge(&d.Labels)
		if id != first && l.links[id].firstTry != 0 {
			continue // the try before it has its messages
		}
		b.reserve(d.messages)
		answer := lastReply(d.messages)
		for i := range d.messages {
			m, index := &d.messages[i], len(b.events)
			if i == 0 && m.instructs() {
				if m.text == instructions && id != first {
					continue // sent again with previous_response_id
				}
				instructions = m.text
			}
			if b.say(m); i < d.Context {
				shared = len(b.events)
			}
			if facts, ok := l.late[adoption{id, int32(i)}]; ok {
				facts.addTo(&b.events[index])
			} else if i == answer && d.Facts != nil {
				d.Facts.addTo(&b.events[index])
				if tools := d.Labels.Tools; tools != nil && offered != nil && !slices.Equal(tools, offered) {
					list, _ := json.Marshal(tools)
					b.events[index].Tools = string(list)
				}
			}
		}
		if d.Labels.Tools != nil && (offered == nil || d.Facts != nil) {
			offered = d.Labels.Tools
		}
	}
	b.events = asContext(b.events, shared)
	t, err := whole.trace(at, &b, identified)
	t.Links = links
	return t, err
}

func (f *replyFacts) addTo(reply *event.Body) {
	reply.ServedModel, reply.FinishReason, reply.TimeMicros, reply.LatencyMillis = f.ServedModel, f.FinishReason, f.TimeMicros, f.LatencyMillis
	reply.PromptTokens, reply.CompletionTokens, reply.CachedTokens = f.PromptTokens, f.CompletionTokens, f.CachedTokens
}

// asContext turns the first n events into earlier messages, as a case has them, so that their calls do not count again.
func asContext(events []event.Body, n int) []event.Body {
	if n == 0 {
		return events
	}
	turns, kept := events[n-1].Turn, events[:0]
	for i, e := range events {
		switch {
		case i >= n:
			e.Turn -= turns
		case e.Type == event.Call:
			e = event.Body{Type: event.Message, Role: roleTool, Text: e.Result, CallID: e.CallID, Tool: e.Tool, Arguments: e.Arguments}
		case e.Type == event.Reply && e.Text == "":
			continue
		default:
			e = event.Body{Type: event.Message, Role: e.Role, Text: e.Text}
		}
		kept = append(kept, e)
	}
	return kept
}

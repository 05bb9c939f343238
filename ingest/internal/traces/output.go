package traces

import (
	"context"
	"fmt"
	"io"
	"strings"

	"toolcanary/internal/rundir/event"
)

// output takes what the steps find to the sink.
type output struct {
	sink       Sink
	gatherers  []gatherer
	file       fileState
	identities identities
	// forced is set if the user named the format, and so no file is refused for looking like another.
	forced  bool
	awaited func(*Trace) bool
	// damaged has the conversations of which a record was rejected.
	damaged map[string]bool
}

// gatherer holds records until every file is read, since a trace may be spread over several.
// If it is an io.Closer, it is closed however the reading ends.
type gatherer interface {
	finish(ctx context.Context, out *output) error
}

// gathering returns this reading's one T, which starts as the zero value.
func gathering[T any, P interface {
	*T
	gatherer
}](out *output) P {
	for _, g := range out.gatherers {
		if found, ok := g.(P); ok {
			return found
		}
	}
	made := P(new(T))
	out.gatherers = append(out.gatherers, made)
	return made
}

func (o *output) trace(t Trace) error {
	// These outlive the trace as keys, and would keep its whole record in memory.
	t.Model, t.Task = strings.Clone(t.Model), strings.Clone(t.Task)
	if t.Links.Thread = threadOf(&t); o.damaged[t.Conversation] {
		t.Missing |= event.Unread
	}
	return o.sink.Trace(t)
}

func (o *output) reject(at Place, reason error) error {
	return o.sink.Reject(Reject{At: at, Reason: reason.Error()})
}

func (o *output) skip(file, reason string) error {
	if o.sink.Skip == nil {
		return nil
	}
	return o.sink.Skip(file, reason)
}

func (o *output) finish(ctx context.Context) error {
	for _, g := range o.gatherers {
		if err := g.finish(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) close() {
	for _, g := range o.gatherers {
		if closer, ok := g.(io.Closer); ok {
			_ = closer.Close()
		}
	}
}

// noFormat is the reason for a record or a file that no format claims.
func noFormat(what string) error {
	return fmt.Errorf("the %s is in none of the formats that can be read: %s", what, strings.Join(Formats(), ", "))
}

package format

import (
	"context"
	"fmt"
	"io"
	"strings"

	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/rundir/event"
)

// Output takes what the steps find to the sink.
type Output struct {
	Sink       Sink
	gatherers  []gatherer
	Identities trace.Identities
	// Awaited reports whether an earlier import has the request that a lone response answers. It may be nil.
	Awaited func(*trace.Trace) bool
	// Damaged has the conversations of which a record was rejected.
	Damaged map[string]bool
}

// gatherer holds records until every file is read, since a trace may be spread over several.
// If it is an io.Closer, it is closed however the reading ends.
type gatherer interface {
	Finish(ctx context.Context, out *Output) error
}

// Gathering returns this reading's one T, which starts as the zero value.
func Gathering[T any, P interface {
	*T
	gatherer
}](out *Output) P {
	for _, g := range out.gatherers {
		if found, ok := g.(P); ok {
			return found
		}
	}
	made := P(new(T))
	out.gatherers = append(out.gatherers, made)
	return made
}

// Emit gives the sink a finished trace.
func (o *Output) Emit(t trace.Trace) error {
	// These outlive the trace as keys, and would keep its whole record in memory.
	t.Model, t.Task = strings.Clone(t.Model), strings.Clone(t.Task)
	if t.Links.Thread = trace.ThreadOf(&t); o.Damaged[t.Conversation] {
		t.Missing |= event.Unread
	}
	return o.Sink.Trace(t)
}

// Reject reports a record that cannot be read.
func (o *Output) Reject(at trace.Place, reason error) error {
	return o.Sink.Reject(Reject{At: at, Reason: reason.Error()})
}

// Skip reports a file that is plainly no log.
func (o *Output) Skip(file, reason string) error {
	if o.Sink.Skip == nil {
		return nil
	}
	return o.Sink.Skip(file, reason)
}

// FinishAll gives out what the gatherers hold, once every file is read.
func (o *Output) FinishAll(ctx context.Context) error {
	for _, g := range o.gatherers {
		if err := g.Finish(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// Close deletes the gatherers' temporary files.
func (o *Output) Close() {
	for _, g := range o.gatherers {
		if closer, ok := g.(io.Closer); ok {
			_ = closer.Close()
		}
	}
}

// MaxBadRun is how many records in a row may be rejected before the rest of their file is given up.
const MaxBadRun = 10_000

// ErrGivenUp is the reason of the Reject that then stands for the rest.
var ErrGivenUp = fmt.Errorf("%d records in a row could not be read, so the rest of the file was not tried", MaxBadRun)

// Reject is a record that could not be read.
type Reject struct {
	At     trace.Place
	Reason string
}

// Sink receives what is read, from one goroutine, in an order that depends only on the files. An error stops the reading.
type Sink struct {
	Trace  func(trace.Trace) error
	Reject func(Reject) error
	// Skip is told of each file that was left out, or part of it, as plainly no log, which is no fault. It may be nil.
	Skip func(file, reason string) error
	// Done is told of each file whose records have all been read. It may be nil.
	Done func(file string)
}

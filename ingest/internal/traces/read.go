package traces

import (
	"context"
	"io"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"toolcanary/internal/util/fault"
)

// Options says what to read.
type Options struct {
	// Paths are files, folders, patterns, or "-" for Stdin.
	Paths []string
	// Format is one of Formats, or "" to tell each record's format by its shape.
	Format string
	Stdin  io.Reader
	// Course returns the Course of the trace that this or an earlier reading gave this ID, or "". It may be nil.
	// With it, a conversation that only opens as that one did gets an ID of its own. It is called as the Sink is.
	Course func(id string) string
	// Awaited reports whether an earlier reading has the request that a lone response answers. It may be nil.
	Awaited func(response *Trace) bool
}

// Read gives sink the traces in the files. A path that names nothing is an error before anything is read.
// Whatever is wrong within a file is a Reject.
func Read(ctx context.Context, options Options, sink Sink) error {
	r := reading{formats: formats, stdin: options.Stdin, room: semaphore.NewWeighted(bytesInFlight)}
	if options.Format != "" {
		i := slices.Index(Formats(), options.Format)
		if i < 0 {
			return fault.Input(options.Format, "there is no such format", fault.Suggest(options.Format, Formats()))
		}
		r.formats, r.forced = formats[i:i+1], true
	}
	inputs, err := list(options.Paths)
	if err != nil {
		return err
	}
	out := &output{sink: sink, forced: r.forced, awaited: options.Awaited, damaged: map[string]bool{}, identities: identities{earlier: options.Course}}
	defer out.close()
	for _, skipped := range inputs.skipped {
		if err := out.skip(skipped.At.File, skipped.Reason); err != nil {
			return err
		}
	}
	if err := r.run(ctx, inputs.files, out); err != nil {
		return err
	}
	return out.finish(ctx)
}

const (
	batchBytes    = 128 << 10
	batchRecords  = 512
	bytesInFlight = 16 << 20
)

// reading is one goroutine that frames, several that decode, and the caller's, which runs the steps in order.
type reading struct {
	formats []format
	forced  bool
	stdin   io.Reader

	room            *semaphore.Weighted
	filling         *batch
	toDecode, toRun chan *batch
}

// batch is the records that one goroutine decodes at a time.
type batch struct {
	entries []entry
	size    int64
	decoded chan struct{}
}

// entry is a record of a stream, or else a step that stands between records.
type entry struct {
	stream   *stream
	frame    frame
	outcomes []outcome
	step     step
}

// stream is a file, or a member of an archive.
type stream struct {
	name    string
	givenUp atomic.Bool
}

func (r *reading) run(ctx context.Context, files []string, out *output) error {
	// Nothing waits for the goroutines, since one may be held by standard input. They touch only r.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	workers := runtime.GOMAXPROCS(0)
	r.toDecode, r.toRun = make(chan *batch, 4*workers), make(chan *batch, 4*workers)
	for range workers {
		go r.decodeBatches(ctx)
	}
	go r.frameFiles(ctx, files)
	for {
		var b *batch
		select {
		case b = <-r.toRun:
		case <-ctx.Done():
			return ctx.Err()
		}
		if b == nil {
			return ctx.Err()
		}
		select {
		case <-b.decoded:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := b.run(out); err != nil {
			return err
		}
		r.room.Release(min(b.size, bytesInFlight))
	}
}

func (b *batch) run(out *output) error {
	for _, e := range b.entries {
		if e.step != nil {
			if err := e.step(out); err != nil {
				return err
			}
		}
		for _, found := range e.outcomes {
			if out.file.givenUp {
				e.stream.givenUp.Store(true)
			} else if err := out.offer(found); err != nil {
				return err
			}
		}
	}
	return nil
}

// add queues an entry, and reports whether the reading goes on.
func (r *reading) add(ctx context.Context, e entry) bool {
	if r.filling == nil {
		r.filling = &batch{decoded: make(chan struct{})}
	}
	b := r.filling
	b.entries, b.size = append(b.entries, e), b.size+int64(len(e.frame.text))
	return b.size < batchBytes && len(b.entries) < batchRecords || r.flush(ctx)
}

func (r *reading) flush(ctx context.Context) bool {
	b := r.filling
	if r.filling = nil; b == nil {
		return true
	}
	if r.room.Acquire(ctx, min(b.size, bytesInFlight)) != nil {
		return false
	}
	for _, queue := range []chan *batch{r.toDecode, r.toRun} {
		select {
		case queue <- b:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

func (r *reading) decodeBatches(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case b := <-r.toDecode:
			for i := range b.entries {
				if e := &b.entries[i]; e.stream != nil && !e.stream.givenUp.Load() {
					e.outcomes = r.decode(e.stream.name, e.frame)
				}
			}
			close(b.decoded)
		}
	}
}

func (r *reading) decode(file string, f frame) []outcome {
	at := Place{File: file, Line: f.line}
	if f.document != nil {
		return f.document.decode(at, f)
	}
	if f.err != nil {
		return []outcome{{at: at, err: f.err}}
	}
	v, err := parse(f.text)
	if err != nil {
		var outcomes []outcome
		if f.guessed {
			for _, part := range split(f) {
				outcomes = append(outcomes, r.decode(file, part)...)
			}
		}
		if outcomes == nil {
			return []outcome{{at: at, err: err}}
		}
		return outcomes
	}
	if err := lookalike(v); err != nil && !r.forced {
		return []outcome{{at: at, err: err, claimed: true}}
	}
	for _, format := range r.formats {
		if r.forced || format.claims(v) {
			found := []outcome{{at: at, claimed: true, size: len(f.text)}}
			found[0].step, found[0].err = format.decode(record{value: v, place: at, notes: &found[0].notes})
			return found
		}
	}
	return []outcome{{at: at, err: errUnclaimed, holdsMessage: holdsMessage(v, 3)}}
}

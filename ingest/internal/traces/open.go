package traces

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
)

func (r *reading) frameFiles(ctx context.Context, files []string) {
	defer close(r.toRun)
	for _, path := range files {
		if ctx.Err() != nil {
			return
		}
		r.frameFile(ctx, path)
	}
	r.flush(ctx)
}

func (r *reading) frameFile(ctx context.Context, path string) {
	name, source := Stdin, r.stdin
	if path != stdinPath {
		file, err := os.Open(path)
		if err != nil {
			r.rejectFile(ctx, path, explain(err))
			return
		}
		defer func() { _ = file.Close() }()
		name, source = path, file
	} else if source == nil {
		source = strings.NewReader("")
	}
	buffered := bufio.NewReader(source)
	if startsWith(buffered, "PK\x03\x04") || startsWith(buffered, "PK\x05\x06") {
		r.frameArchive(ctx, name, source, buffered)
		return
	}
	plain := decompress(buffered)
	defer func() { _ = plain.Close() }()
	r.frameStream(ctx, name, plain)
}

func (r *reading) frameStream(ctx context.Context, name string, source io.Reader) {
	s := &stream{name: name}
	for found := range newFramer(asUTF8(cancellable{ctx, source}), r.formats).frames {
		if s.givenUp.Load() || !r.add(ctx, entry{stream: s, frame: found}) {
			break
		}
	}
	r.add(ctx, entry{step: func(out *output) error { return out.endFile(name) }})
}

func (r *reading) rejectFile(ctx context.Context, name string, reason error) {
	r.add(ctx, entry{step: func(out *output) error { return out.reject(Place{File: name, Line: 1}, reason) }})
}

// cancellable ends a stream with its context, even within a record that is being skipped.
type cancellable struct {
	ctx    context.Context
	source io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.Read(p)
}

package nuxmv

import (
	"context"

	"toolcanary/internal/rundir"
)

// cursor hands out the rows of a table. Decoding them is most of verify's work, so it reads ahead on another core.
type cursor[Row any] struct {
	batches chan []Row
	err     error // may be read once batches is closed
	cancel  context.CancelFunc
	unread  []Row
	taken   []Row
}

// newCursor starts to read. The caller must call stop.
func newCursor[Row any](ctx context.Context, dir *rundir.Dir, file string) *cursor[Row] {
	const rowsPerBatch, batchesAhead = 1024, 8
	ctx, cancel := context.WithCancel(ctx)
	c := &cursor[Row]{batches: make(chan []Row, batchesAhead), cancel: cancel}
	go func() {
		defer close(c.batches)
		var batch []Row
		for row, err := range rundir.Rows[Row](dir, file) {
			if len(batch) == rowsPerBatch && err == nil {
				c.batches <- batch
				batch, err = make([]Row, 0, rowsPerBatch), ctx.Err()
			}
			if c.err = err; err != nil {
				return
			}
			batch = append(batch, row)
		}
		c.batches <- batch
	}()
	return c
}

// take returns the next n rows, or fewer at the end. They are valid until the next call.
func (c *cursor[Row]) take(n int64) ([]Row, error) {
	for c.taken = c.taken[:0]; int64(len(c.taken)) < n; {
		if len(c.unread) > 0 {
			c.taken, c.unread = append(c.taken, c.unread[0]), c.unread[1:]
			continue
		}
		var more bool
		if c.unread, more = <-c.batches; !more {
			return c.taken, c.err
		}
	}
	return c.taken, nil
}

// stop returns once the file is closed.
func (c *cursor[Row]) stop() {
	c.cancel()
	for more := true; more; {
		_, more = <-c.batches
	}
}

package rundir

// Cursor hands out the rows of a Parquet file, for joining files that share an order. It decodes ahead on another core.
type Cursor[Row any] struct {
	batches chan []Row
	closing chan struct{}
	failure error // may be read once batches is closed
	err     error
	unread  []Row
	taken   []Row
}

// NewCursor starts to read, as Rows does. The caller must call Close.
func NewCursor[Row any](d *Dir, name string) *Cursor[Row] {
	const ahead = 16
	c := &Cursor[Row]{batches: make(chan []Row, ahead), closing: make(chan struct{})}
	go func() {
		defer close(c.batches)
		var copies [ahead + 2][]Row // those that wait, the one being read and the one being filled
		turn := 0
		for batch, err := range Batches[Row](d, name) {
			c.failure, copies[turn] = err, append(copies[turn][:0], batch...)
			select {
			case c.batches <- copies[turn]:
				turn = (turn + 1) % len(copies)
			case <-c.closing:
				return
			}
		}
	}()
	return c
}

// More reports whether a row is left. It is false after an error.
func (c *Cursor[Row]) More() bool {
	for len(c.unread) == 0 {
		var open bool
		if c.unread, open = <-c.batches; !open {
			c.err = c.failure
			return false
		}
	}
	return true
}

// Take returns the next n rows, or fewer at the end. They are valid until the next are taken.
func (c *Cursor[Row]) Take(n int64) []Row {
	return c.TakeWhile(func(*Row) bool { return int64(len(c.taken)) < n })
}

// TakeWhile is Take for the rows before the first that does not belong.
func (c *Cursor[Row]) TakeWhile(belongs func(*Row) bool) []Row {
	for c.taken = c.taken[:0]; c.More() && belongs(&c.unread[0]); c.unread = c.unread[1:] {
		c.taken = append(c.taken, c.unread[0])
	}
	return c.taken
}

// Err is what ended the rows early, once they have ended.
func (c *Cursor[Row]) Err() error { return c.err }

// Close returns once the file is closed.
func (c *Cursor[Row]) Close() {
	close(c.closing)
	for open := true; open; {
		_, open = <-c.batches
	}
}

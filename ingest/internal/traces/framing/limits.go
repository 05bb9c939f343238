package framing

import (
	"fmt"
	"io"
)

// The limits, which docs/trace-formats.md states.
const (
	maxRecord = 64 << 20  // bytes of one record, or of one member of an archive that is read whole
	maxWindow = 128 << 20 // bytes of history that a zstd frame may ask for
	// A compressed file may give freeExpansion bytes, and beyond them maxExpansion for each of its own.
	maxExpansion  = 1000
	freeExpansion = 64 << 20
)

// The reasons for refusing what is over a limit.
var (
	errTooLarge = fmt.Errorf("the record is larger than %d MiB", maxRecord>>20)
	errWindow   = fmt.Errorf("the file needs a zstd window of more than %d MiB; decompress it first", maxWindow>>20)
	ErrExpands  = fmt.Errorf("the file expands to more than %d times its size; if it is a real log, decompress it first", maxExpansion)
)

// counted counts the bytes that pass.
type counted struct {
	io.Reader
	n int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

// expansion fails once a decompressor has given too much for the bytes that it took.
type expansion struct {
	given counted
	taken *int64
}

func (e *expansion) Read(p []byte) (int, error) {
	if e.given.n > max(freeExpansion, *e.taken*maxExpansion) {
		return 0, ErrExpands
	}
	return e.given.Read(p)
}

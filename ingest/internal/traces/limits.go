package traces

import (
	"fmt"
	"io"
)

// The limits, which docs/trace-formats.md states.
const (
	maxRecord = 64 << 20  // bytes of one record, or of one member of an archive that is read whole
	maxValues = 4_000_000 // JSON values in one record
	maxDepth  = 500       // arrays and objects within each other
	maxWindow = 128 << 20 // bytes of history that a zstd frame may ask for
	// A compressed file may give freeExpansion bytes, and beyond them maxExpansion for each of its own.
	maxExpansion  = 1000
	freeExpansion = 64 << 20
	// maxBadRun is how many records in a row may be rejected before the rest of their file is given up.
	maxBadRun = 10_000
)

var (
	errTooLarge = fmt.Errorf("the record is larger than %d MiB", maxRecord>>20)
	errTooMany  = fmt.Errorf("the record holds more than %d values", maxValues)
	errTooDeep  = fmt.Errorf("the record nests more than %d deep", maxDepth)
	errWindow   = fmt.Errorf("the file needs a zstd window of more than %d MiB; decompress it first", maxWindow>>20)
	errExpands  = fmt.Errorf("the file expands to more than %d times its size; if it is a real log, decompress it first", maxExpansion)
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
		return 0, errExpands
	}
	return e.given.Read(p)
}

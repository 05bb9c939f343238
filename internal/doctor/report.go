package doctor

import (
	"fmt"
	"io"
)

// Report is what the checks found.
type Report struct {
	warnings []string
	err      error
}

// Write prints one line a check.
func (r Report) Write(w io.Writer) { fmt.Fprintln(w, "answers:", r.err == nil) }

// Warnings lists what may spoil a run but is not proven to.
func (r Report) Warnings() []string { return r.warnings }

// Err is nil unless a check failed.
func (r Report) Err() error { return r.err }

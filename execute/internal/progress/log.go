// Package progress tells the user how a command is getting on: its log, a count of each model's trials, and the time left.
package progress

import (
	"cmp"
	"fmt"
	"io"
	"sync"

	"toolcanary/internal/util/display"
)

// Log writes whole lines, from any goroutine.
type Log struct {
	verb string
	out  io.Writer

	mu       sync.Mutex
	barShown bool // the last line is a progress bar, which a message must replace
}

// NewLog begins each line with the verb. A nil out discards.
func NewLog(out io.Writer, verb string) *Log { return &Log{verb: verb, out: cmp.Or(out, io.Discard)} }

// Say writes one line, in which no text can act on a terminal.
func (l *Log) Say(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.barShown {
		fmt.Fprint(l.out, "\r\x1b[K")
		l.barShown = false
	}
	fmt.Fprintln(l.out, display.Line(l.verb+": "+fmt.Sprintf(format, args...)))
}

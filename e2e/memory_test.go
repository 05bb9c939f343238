package e2e_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"time"
)

// peakKiBOf is the most memory that a running process has held, or 0 without /proc.
// The peak that wait reports will not do: it may be the parent's own.
func peakKiBOf(process *os.Process) (peak int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(figure, &peak)
	return peak
}

// peakKiBOver runs a program, which must succeed, and watches its memory.
func (p *project) peakKiBOver(args ...string) (peak int64) {
	p.Helper()
	var said bytes.Buffer
	command, ended := p.command(args...), make(chan error)
	command.Stderr = &said
	if err := command.Start(); err != nil {
		p.Fatal(err)
	}
	go func() { ended <- command.Wait() }()
	for {
		select {
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, peakKiBOf(command.Process))
		case err := <-ended:
			if err != nil {
				p.Fatalf("%v\n%s", err, &said)
			}
			return peak
		}
	}
}

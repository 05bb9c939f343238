package execute

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// How often progress is shown on a terminal, and in a log.
const (
	barInterval  = 200 * time.Millisecond
	lineInterval = 10 * time.Second
)

// meter shows progress: a bar on a terminal, and a line now and then anywhere else.
type meter struct {
	log     io.Writer
	bar     *progressbar.ProgressBar
	started time.Time
	total   int
	quit    chan struct{}
	ticking sync.WaitGroup

	mu   sync.Mutex
	done map[*lane]int
}

func startMeter(log io.Writer, lanes []*lane, finishedBefore int) *meter {
	m := &meter{log: log, started: time.Now(), quit: make(chan struct{}), done: map[*lane]int{}}
	for _, l := range lanes {
		m.done[l], m.total = 0, m.total+l.pending
	}
	if finishedBefore > 0 {
		fmt.Fprintf(log, "execute: %d trials are finished, %d to go\n", finishedBefore, m.total)
	}
	interval := lineInterval
	if file, ok := log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval = barInterval
		m.bar = progressbar.NewOptions(m.total, progressbar.OptionSetWriter(log), progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish(),
			progressbar.OptionShowDescriptionAtLineEnd())
	}
	m.ticking.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				m.show()
			case <-m.quit:
				return
			}
		}
	})
	return m
}

func (m *meter) advance(l *lane) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.done[l]++
}

// status takes the time left from the slowest lane: an overall rate would be flattered by an instant baseline.
func (m *meter) status(elapsed time.Duration) (done int, left string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var longest time.Duration
	known := true
	for l, n := range m.done {
		if done += n; n == 0 {
			known = false
		} else {
			longest = max(longest, elapsed/time.Duration(n)*time.Duration(l.pending-n))
		}
	}
	if !known {
		return done, "time left not known yet"
	}
	return done, fmt.Sprintf("about %s left", longest.Round(time.Second))
}

func (m *meter) show() {
	done, left := m.status(time.Since(m.started))
	if m.bar == nil {
		fmt.Fprintf(m.log, "execute: %d/%d trials, %s\n", done, m.total, left)
		return
	}
	m.bar.Describe("trials, " + left)
	_ = m.bar.Set(done) // a terminal that cannot be written to is no reason to stop
}

func (m *meter) stop() {
	close(m.quit)
	m.ticking.Wait()
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	elapsed := time.Since(m.started)
	done, _ := m.status(elapsed)
	fmt.Fprintf(m.log, "execute: ran %d of %d trials in %s\n", done, m.total, elapsed.Round(100*time.Millisecond))
}

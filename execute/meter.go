package execute

import (
	"fmt"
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
	command *command
	lanes   []*lane
	bar     *progressbar.ProgressBar
	started time.Time
	total   int
	quit    chan struct{}
	ticking sync.WaitGroup
}

func startMeter(c *command, lanes []*lane) *meter {
	m := &meter{command: c, lanes: lanes, started: time.Now(), quit: make(chan struct{})}
	for _, l := range lanes {
		m.total += l.tally.pending
	}
	interval := lineInterval
	if file, ok := c.log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval = barInterval
		m.bar = progressbar.NewOptions(m.total, progressbar.OptionSetWriter(file), progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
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

// status takes the time left from the slowest lane: an overall rate would be flattered by an instant baseline.
func (m *meter) status(elapsed time.Duration) (done int, left string) {
	var longest time.Duration
	known := true
	for _, l := range m.lanes {
		tried, toGo := l.tally.progress()
		if done += tried; tried > 0 {
			longest = max(longest, elapsed/time.Duration(tried)*time.Duration(toGo))
		} else if toGo > 0 {
			known = false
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
		m.command.say("%d/%d trials, %s", done, m.total, left)
		return
	}
	m.command.logging.Lock()
	defer m.command.logging.Unlock()
	m.command.barShown = true
	m.bar.Describe("trials, " + left)
	_ = m.bar.Set(done) // a terminal that cannot be written to is no reason to stop
}

func (m *meter) stop() {
	close(m.quit)
	m.ticking.Wait()
	elapsed := time.Since(m.started)
	done, _ := m.status(elapsed)
	m.command.say("ran %d of %d trials in %s", done, m.total, elapsed.Round(100*time.Millisecond))
}

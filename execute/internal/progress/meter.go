package progress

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
	log     *Log
	tallies []*Tally
	bar     *progressbar.ProgressBar
	started time.Time
	total   int
	quit    chan struct{}
	ticking sync.WaitGroup
}

// Show reports the progress of the tallies in the log, until stop is called.
func Show(log *Log, tallies []*Tally) (stop func()) {
	m := &meter{log: log, tallies: tallies, started: time.Now(), quit: make(chan struct{})}
	for _, tally := range tallies {
		m.total += tally.Pending()
	}
	interval := lineInterval
	if file, ok := log.out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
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
	return m.stop
}

// status takes the time left from the slowest model: an overall rate would be flattered by an instant baseline.
func (m *meter) status(elapsed time.Duration) (done int, left string) {
	var longest time.Duration
	known := true
	for _, tally := range m.tallies {
		tried, toGo := tally.progress()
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
		m.log.Say("%d/%d trials, %s", done, m.total, left)
		return
	}
	m.log.mu.Lock()
	defer m.log.mu.Unlock()
	m.log.barShown = true
	m.bar.Describe("trials, " + left)
	_ = m.bar.Set(done) // a terminal that cannot be written to is no reason to stop
}

func (m *meter) stop() {
	close(m.quit)
	m.ticking.Wait()
	elapsed := time.Since(m.started)
	done, _ := m.status(elapsed)
	m.log.Say("ran %d of %d trials in %s", done, m.total, elapsed.Round(100*time.Millisecond))
}

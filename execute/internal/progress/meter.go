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

// Show reports the progress of the tallies until stop is called: a bar on a terminal, and a line now and then anywhere else.
func Show(log *Log, tallies []*Tally) (stop func()) {
	started, total := time.Now(), 0
	for _, tally := range tallies {
		total += tally.Pending()
	}
	interval, show := lineInterval, func(done int, left string) { log.Say("%d/%d trials, %s", done, total, left) }
	if file, ok := log.out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval, show = barInterval, log.bar(total)
	}
	quit := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				show(status(tallies, time.Since(started)))
			case <-quit:
				return
			}
		}
	})
	return func() {
		close(quit)
		ticking.Wait()
		elapsed := time.Since(started)
		done, _ := status(tallies, elapsed)
		log.Say("ran %d of %d trials in %s", done, total, elapsed.Round(100*time.Millisecond))
	}
}

// bar returns a function that draws a progress bar as the log's last line.
func (l *Log) bar(total int) func(done int, left string) {
	bar := progressbar.NewOptions(total, progressbar.OptionSetWriter(l.out), progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish(),
		progressbar.OptionShowDescriptionAtLineEnd())
	return func(done int, left string) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.barShown = true
		bar.Describe("trials, " + left)
		_ = bar.Set(done) // a terminal that cannot be written to is no reason to stop
	}
}

// status takes the time left from the slowest model: an overall rate would be flattered by an instant baseline.
func status(tallies []*Tally, elapsed time.Duration) (done int, left string) {
	var longest time.Duration
	known := true
	for _, tally := range tallies {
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

package app

import (
	"os"
	"runtime"
	"runtime/debug"
)

// relaxCollector makes collections rarer while the heap is small, until restore is called. Execute
// keeps little and allocates fast, and would otherwise collect dozens of times a second. A higher
// GOGC would do that too, but would also multiply ingest's large heap.
func relaxCollector() (restore func()) {
	if collectorIsSet() {
		return func() {}
	}
	ballast := make([]byte, 40<<20) // never touched, so it takes address space and no memory
	return func() { runtime.KeepAlive(ballast) }
}

// TightenCollector suits an import, whose heap is mostly text. That is cheap to collect, so doing it twice as often saves memory and costs no time.
func TightenCollector() {
	if !collectorIsSet() {
		debug.SetGCPercent(50)
	}
}

func collectorIsSet() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

package cli

import (
	"os"
	"runtime"
)

// relaxCollector makes collections rarer while the heap is small, until restore is called. Execute
// keeps little and allocates fast, and would otherwise collect dozens of times a second. A higher
// GOGC would do that too, but would also multiply ingest's large heap.
func relaxCollector() (restore func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	ballast := make([]byte, 40<<20) // never touched, so it takes address space and no memory
	return func() { runtime.KeepAlive(ballast) }
}

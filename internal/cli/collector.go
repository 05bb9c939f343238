package cli

// ballast is never touched, so it takes address space and no memory.
var ballast []byte

// relaxCollector makes collections rarer while the heap is small. Execute keeps
// little and allocates fast, and would otherwise collect dozens of times a second.
// A higher GOGC would do that too, but would also multiply ingest's large heap.
func relaxCollector() { ballast = make([]byte, 40<<20) }

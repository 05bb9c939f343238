package table

// StoredReject is a row of rejects/: a reject with what tells a later import that it has read the same log again.
// A name cannot: a log may be renamed, and after a rotation another has its name.
type StoredReject struct {
	Reject
	// Path is a hash of the log's absolute path.
	Path uint64 `parquet:"path"`
	// Anchor is the log's first trace, or the rejected trace itself if Contradicts. It is 0 for a log with no trace.
	Anchor      uint64 `parquet:"anchor"`
	Contradicts bool   `parquet:"contradicts"`
}

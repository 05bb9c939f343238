package source

// Freshness says what to do with a source that has both a server and a snapshot of its tools.
type Freshness int

const (
	// AskIfPossible uses what the server has now, and the snapshot if the server cannot be asked.
	AskIfPossible Freshness = iota
	// MustAsk fails if the server cannot be asked.
	MustAsk
	// AsSaved uses the snapshot, and does not ask.
	AsSaved
)

package traces

import (
	"archive/zip"
	"context"
)

// formats are tried in order, and the first that claims a record reads it.
var formats = []format{
	tauBench,
	inspect,
	otlp,
	spanList,
	openAIResponses,
	anthropic,
	openAIChat,
}

// format is one kind of log.
type format struct {
	name string
	// claims reports whether a record looks like one of this format's. It is not asked if the user named the format.
	claims func(value) bool
	// decode reads a record, on any goroutine and in any order. Its error is the reason of a Reject, and must not quote the record.
	decode func(record) (step, error)

	// lists and open are set if a record may be a document too large to hold. lists has, from the outside in, the
	// keys of the arrays that lead to its parts. open is given the record up to the outermost, which is left empty.
	lists [][]string
	open  func(head value) document

	// claimsArchive and unzip are set if the format has a zip form. unzip runs as a step does.
	claimsArchive func(*zip.Reader) bool
	unzip         func(ctx context.Context, file string, archive *zip.Reader, out *output) error
}

// record is one outermost JSON value of a file, or one element if that is an array.
type record struct {
	value
	place Place
	notes *notes
}

// notes are what a chat format tells of a record beside its step.
type notes struct {
	hasCalls bool
	// conversation is set on a record that could not be read, if it names one.
	conversation string
}

// step is what remains to do for a record. Steps run one at a time, in the order of the files. An error stops the reading.
type step func(out *output) error

// Formats names the formats that can be read.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

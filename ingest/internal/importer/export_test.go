package importer

import (
	"cmp"
	"context"
	"io"
	"testing"

	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/rundir/table"
)

// ImportOne imports a trace as if a reader had given it.
func ImportOne(ctx context.Context, dir string, t trace.Trace) ([]table.StoredReject, error) {
	im := newImporter(Options{Dir: dir, Condition: importedCondition, Log: io.Discard})
	err := cmp.Or(im.receive(ctx, t), im.finish(ctx), im.close())
	return im.rejects.found, err
}

// SetTracesInFile makes event files small until the test ends.
func SetTracesInFile(t *testing.T, n int) {
	size, batches := importBatchBytes, batchesInFile
	t.Cleanup(func() { importBatchBytes, batchesInFile = size, batches })
	importBatchBytes, batchesInFile = 1, n
}

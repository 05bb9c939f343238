// Package nuxmv is the verify stage.
package nuxmv

import (
	"context"
	"io"

	"toolcanary/internal/rundir"
)

// Options says which run to verify.
type Options struct {
	Dir string
	Log io.Writer // nil discards
}

// Run checks that the run is ready to be verified. It writes nothing yet.
func Run(_ context.Context, opts Options) error {
	dir, err := rundir.Open(opts.Dir)
	if err != nil {
		return err
	}
	return dir.Require(rundir.Ingest)
}

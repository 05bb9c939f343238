package ingest

import (
	"fmt"
	"io"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

// noteOpenConnections says why some of the calls that serve has taken are not in the tables.
func noteOpenConnections(dir *rundir.Dir, log io.Writer) error {
	open, err := event.Connections(dir)
	if len(open) > 0 {
		fmt.Fprintf(log, "ingest: served connections that are still open, and so left out: %d. Close their clients or stop serve, then run ingest again\n", len(open))
	}
	return err
}

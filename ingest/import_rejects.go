package ingest

import (
	"cmp"

	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// rejectsFile is the record of what imports could not read, in table order.
const rejectsFile = rundir.RejectsDir + "/rejects.parquet"

// writeRejects derives the rejects table.
func writeRejects(dir *rundir.Dir) error {
	if !dir.Exists(rejectsFile) {
		return table.Rejects.Write(dir, nil)
	}
	rows, err := rundir.ReadRows[table.Reject](dir, rejectsFile)
	return cmp.Or(err, table.Rejects.Write(dir, rows))
}

// Package table declares the derived Parquet tables under tables/, through
// which ingest, verify and analyze meet. An optional string column is NULL
// where its field is "". No table has a run column: the SQL views add it.
package table

import (
	"cmp"
	"iter"

	"github.com/parquet-go/parquet-go"

	"toolcanary/internal/rundir"
)

// Table is a named Parquet file of Row.
type Table[Row any] struct{ Name string }

// Listing names a table, and the stage that writes it.
type Listing struct {
	Table[struct{}]
	Stage  rundir.Stage
	schema func() *parquet.Schema
}

// All lists every table. Each has a view of its name in queries/.
var All []Listing

func declare[Row any](stage rundir.Stage, name string) Table[Row] {
	All = append(All, Listing{Table: Table[struct{}]{name}, Stage: stage, schema: func() *parquet.Schema { return parquet.SchemaOf(new(Row)) }})
	return Table[Row]{name}
}

// WriteEmpty commits the table with its columns and no rows.
func (l Listing) WriteEmpty(dir *rundir.Dir) error {
	return rundir.WriteEmpty(dir, l.File(), l.schema())
}

// FilesOf lists the tables that a stage writes.
func FilesOf(stage rundir.Stage) (files []string) {
	for _, listing := range All {
		if listing.Stage == stage {
			files = append(files, listing.File())
		}
	}
	return files
}

// File is the table's name within a run.
func (t Table[Row]) File() string { return rundir.TablesDir + "/" + t.Name + ".parquet" }

// Write commits the table. Rows must come sorted, so that the file is reproducible.
func (t Table[Row]) Write(dir *rundir.Dir, rows []Row) error {
	return rundir.WriteRows(dir, t.File(), rows)
}

// Read returns every row.
func (t Table[Row]) Read(dir *rundir.Dir) ([]Row, error) { return rundir.ReadRows[Row](dir, t.File()) }

// Rows streams the table.
func (t Table[Row]) Rows(dir *rundir.Dir) iter.Seq2[Row, error] {
	return rundir.Rows[Row](dir, t.File())
}

// Cell is a model under one condition and arm: what every result is keyed by.
type Cell struct {
	Model     string `parquet:"model,dict"`
	Condition string `parquet:"condition,dict"`
	Arm       string `parquet:"arm,dict"`
}

// Compare orders cells as the tables do.
func (c Cell) Compare(other Cell) int {
	return cmp.Or(cmp.Compare(c.Model, other.Model), cmp.Compare(c.Condition, other.Condition), cmp.Compare(c.Arm, other.Arm))
}

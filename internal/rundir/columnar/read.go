// Package columnar moves structs to and from Parquet quickly and in bounded memory.
//
// parquet-go's own reader builds each row by reflection, which takes most of its time. Read uses reflection once a
// file, to find the address of every field in one batch of rows. It then fills that batch again and again, a column at
// a time, from the pages that parquet-go decodes. Lists, and columns that need converting, go through parquet-go's reader.
package columnar

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/parquet-go/parquet-go"
)

const rowsPerBatch = 256

var errUneven = errors.New("its columns do not have the rows that its footer gives")

// GenericOnly sends every file through parquet-go's reader. Only ingest's BenchmarkRun sets it, to show what the column reader saves.
var GenericOnly bool

// batchReader gives a file's rows, and io.EOF with or after the last.
type batchReader[Row any] interface {
	Next() ([]Row, error)
	Close()
}

// Read gives use the file's rows until it returns false. A batch is valid only during the call, but what its rows point at
// is never written again. A column that Row lacks is not read, and one that the file lacks is zero, as is a NULL.
func Read[Row any](content *io.SectionReader, use func(batch []Row) bool) error {
	rows, err := guarded(func() (batchReader[Row], error) { return open[Row](content) })
	if err != nil {
		return err
	}
	defer rows.Close()
	for {
		batch, err := guarded(rows.Next)
		if len(batch) > 0 && !use(batch) || err == io.EOF { //nolint:errorlint // a wrapped EOF is a cut-off file, not its end
			return nil
		} else if err != nil {
			return err
		}
	}
}

// guarded turns the panic that a damaged file can cause in parquet-go into an error.
func guarded[T any](read func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged (%v)", cause)
		}
	}()
	return read()
}

func open[Row any](content *io.SectionReader) (batchReader[Row], error) {
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	left := file.NumRows()
	for _, group := range file.RowGroups() {
		left -= group.NumRows()
	}
	if left != 0 {
		return nil, errUneven
	}
	batch := make([]Row, min(rowsPerBatch, file.NumRows()))
	columns, flat := bind(reflect.ValueOf(batch), parquet.SchemaOf(new(Row)), file.Schema())
	if !flat || GenericOnly {
		return byRow[Row]{parquet.NewGenericReader[Row](file)}, nil
	}
	return &byColumn[Row]{groups: file.RowGroups(), columns: columns, batch: batch}, nil
}

// bind pairs the fields with the file's columns, if each is a plain value that is stored as its own type or not at all.
func bind(batch reflect.Value, wanted, stored *parquet.Schema) (columns []*column, flat bool) {
	fields := fieldsOf(batch.Type().Elem(), nil)
	if len(fields) != len(wanted.Columns()) {
		return nil, false
	}
	for _, f := range fields {
		want, isLeaf := wanted.Lookup(f.name)
		if !isLeaf || !want.Node.Leaf() {
			return nil, false
		}
		values := valuesFor(batch, f, want.Node.Type().Kind())
		have, found := stored.Lookup(f.name)
		if values == nil || found && (have.MaxRepetitionLevel > 0 || !parquet.EqualTypes(want.Node.Type(), have.Node.Type())) {
			return nil, false
		}
		if found {
			columns = append(columns, &column{index: have.ColumnIndex, values: values})
		}
	}
	return columns, true
}

type byRow[Row any] struct{ reader *parquet.GenericReader[Row] }

func (r byRow[Row]) Next() ([]Row, error) {
	batch := make([]Row, rowsPerBatch) // fresh, since the reader would reuse what pointers point at
	n, err := r.reader.Read(batch)
	return batch[:n], err
}

func (r byRow[Row]) Close() { _ = r.reader.Close() }

type byColumn[Row any] struct {
	groups  []parquet.RowGroup // those not yet begun
	left    int64              // rows of the one that is
	columns []*column
	batch   []Row
}

// Next ends a batch where the first page does, so that it holds one page of each column however long the values are.
func (r *byColumn[Row]) Next() ([]Row, error) {
	for r.left == 0 {
		if err := r.nextGroup(); err != nil {
			return nil, err
		}
	}
	n := int(min(r.left, int64(len(r.batch))))
	for _, c := range r.columns {
		if err := c.load(); err != nil {
			return nil, err
		}
		n = min(n, c.left)
	}
	if n <= 0 {
		return nil, errUneven
	}
	batch := r.batch[:n]
	clear(batch)
	for _, c := range r.columns {
		c.fill(n)
	}
	r.left -= int64(n)
	return batch, nil
}

func (r *byColumn[Row]) nextGroup() error {
	for _, c := range r.columns {
		if c.left > 0 {
			return errUneven
		}
	}
	if r.Close(); len(r.groups) == 0 {
		return io.EOF
	}
	group := r.groups[0]
	r.groups, r.left = r.groups[1:], group.NumRows()
	for _, c := range r.columns {
		chunk := group.ColumnChunks()[c.index]
		if chunk.NumValues() != r.left {
			return errUneven
		}
		c.pages = chunk.Pages()
	}
	return nil
}

func (r *byColumn[Row]) Close() {
	for _, c := range r.columns {
		c.close()
	}
}

package rundir

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"toolcanary/internal/columnar"
	"toolcanary/internal/fault"
)

const (
	rowsPerBatch = 256
	pageBytes    = 64 << 10
	// A writer holds a row group in memory, and a reader its dictionaries, so its text is bounded as well as its rows.
	rowsPerGroup = 128 << 10
	textPerGroup = 16 << 20
	textPerBatch = 1 << 20
)

// The fastest level takes half the memory of the default, for files of much the same size.
var compression = &zstd.Codec{Level: zstd.SpeedFastest}

// WriteRows commits rows as a Parquet file. The same rows give the same bytes.
func WriteRows[Row any](d *Dir, name string, rows []Row) error {
	return StreamRows(d, name, slices.Values(rows))
}

// StreamRows is WriteRows for rows that need not all be in memory.
func StreamRows[Row any](d *Dir, name string, rows iter.Seq[Row]) error {
	return CommitRows(d, name, func(add func(*Row) error) error {
		var held Row // one place for all, since what add is given escapes to the heap
		for held = range rows {
			if err := add(&held); err != nil {
				return err
			}
		}
		return nil
	})
}

// CommitRows is StreamRows for a source that may fail, which leaves the old file in place. add copies its row.
func CommitRows[Row any](d *Dir, name string, source func(add func(*Row) error) error) error {
	return d.Commit(name, func(w io.Writer) error {
		writer := parquet.NewGenericWriter[Row](w, parquet.Compression(compression), parquet.PageBufferSize(pageBytes),
			parquet.MaxRowsPerRowGroup(rowsPerGroup), parquet.CreatedBy("toolcanary", fmt.Sprint(Format), ""))
		textOf, batch := columnar.TextSizer[Row](), make([]Row, 0, rowsPerBatch)
		var batchText, groupText, groupRows int
		err := source(func(row *Row) error {
			batch, batchText = append(batch, *row), batchText+textOf(row)
			if len(batch) < rowsPerBatch && batchText < textPerBatch {
				return nil
			}
			_, err := writer.Write(batch)
			groupRows, groupText, batch, batchText = groupRows+len(batch), groupText+batchText, batch[:0], 0
			if err == nil && (groupText >= textPerGroup || groupRows >= rowsPerGroup) {
				groupRows, groupText, err = 0, 0, writer.Flush()
			}
			return err
		})
		if err != nil {
			return err
		}
		if _, err := writer.Write(batch); err != nil {
			return err
		}
		return writer.Close()
	})
}

// Rows streams a Parquet file. Row may have fewer columns than the file, and only those are read.
// A row's texts share memory with their neighbours': clone one that is to outlive many others.
func Rows[Row any](d *Dir, name string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for batch, err := range Batches[Row](d, name) {
			if err != nil {
				var none Row
				yield(none, err)
				return
			}
			for i := range batch {
				if !yield(batch[i], nil) {
					return
				}
			}
		}
	}
}

// Batches is Rows without a copy of each row. A batch is valid until the next.
func Batches[Row any](d *Dir, name string) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) {
		err := d.Read(name, func(content *io.SectionReader) error {
			return columnar.Read(content, func(batch []Row) bool { return yield(batch, nil) })
		})
		if known, ok := errors.AsType[*fault.Error](err); ok { // the store's trouble, not the file's
			yield(nil, known)
		} else if err != nil {
			yield(nil, fault.Input(d.Place(name), "cannot be read: "+err.Error(), "Restore it from a copy. Files under tables/ can be rebuilt with ingest, verify and analyze."))
		}
	}
}

// ReadRows returns every row of a Parquet file.
func ReadRows[Row any](d *Dir, name string) (rows []Row, err error) {
	for batch, batchErr := range Batches[Row](d, name) {
		rows, err = append(rows, batch...), batchErr
	}
	return rows, err
}

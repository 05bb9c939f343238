package rundir

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"toolcanary/internal/fault"
)

const (
	rowsPerGroup = 128 << 10
	rowsPerBatch = 256
	pageBytes    = 64 << 10
)

// The fastest level takes half the memory of the default, for files of much the same size.
var compression = &zstd.Codec{Level: zstd.SpeedFastest}

// WriteRows commits rows as a Parquet file. The same rows give the same bytes.
func WriteRows[Row any](d *Dir, name string, rows []Row) error {
	return StreamRows(d, name, slices.Values(rows))
}

// StreamRows is WriteRows for rows that need not all be in memory.
func StreamRows[Row any](d *Dir, name string, rows iter.Seq[Row]) error {
	return d.Commit(name, func(w io.Writer) error {
		writer := parquet.NewGenericWriter[Row](w, parquet.Compression(compression), parquet.PageBufferSize(pageBytes),
			parquet.MaxRowsPerRowGroup(rowsPerGroup), parquet.CreatedBy("toolcanary", fmt.Sprint(Format), ""))
		batch := make([]Row, 0, rowsPerBatch)
		for row := range rows {
			if batch = append(batch, row); len(batch) == rowsPerBatch {
				if _, err := writer.Write(batch); err != nil {
					return err
				}
				batch = batch[:0]
			}
		}
		if _, err := writer.Write(batch); err != nil {
			return err
		}
		return writer.Close()
	})
}

// Rows streams a Parquet file. Row may have fewer columns than the file, and only those are read.
func Rows[Row any](d *Dir, name string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		err := d.Read(name, func(content *io.SectionReader) error {
			file, err := parquet.OpenFile(content, content.Size())
			if err != nil {
				return err
			}
			reader := parquet.NewGenericReader[Row](file)
			defer func() { _ = reader.Close() }()
			for {
				batch := make([]Row, rowsPerBatch) // fresh, since the reader would reuse what pointers point at
				n, err := reader.Read(batch)
				for _, row := range batch[:n] {
					if !yield(row, nil) {
						return nil
					}
				}
				if err != nil {
					return err
				}
			}
		})
		var none Row
		if known, ok := errors.AsType[*fault.Error](err); ok { // the store's trouble, not the file's
			yield(none, known)
		} else if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a cut-off file, not its end
			yield(none, fault.Input(d.Place(name), "cannot be read: "+err.Error(), "Restore it from a copy. Files under tables/ can be rebuilt with ingest, verify and analyze."))
		}
	}
}

// ReadRows returns every row of a Parquet file.
func ReadRows[Row any](d *Dir, name string) (rows []Row, err error) {
	for row, rowErr := range Rows[Row](d, name) {
		if err = errors.Join(err, rowErr); rowErr == nil {
			rows = append(rows, row)
		}
	}
	return rows, err
}

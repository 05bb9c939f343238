package columnar

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
)

const (
	magic     = "PAR1"
	pageBytes = 64 << 10
	// A writer holds a row group in memory, and a reader its dictionaries, so its text is bounded as well as its rows.
	rowsPerGroup = 128 << 10
	textPerGroup = 16 << 20
	textPerBatch = 1 << 20
)

// The fastest level takes half the memory of the default, for files of much the same size.
var compression = &zstd.Codec{Level: zstd.SpeedFastest}

// boundedTexts are the only text columns whose least and greatest values are kept. Files are sorted or searched
// by these. The others may be megabytes long, and parquet-go would hold two whole values of each for every page.
var boundedTexts = []string{"trial_id", "model", "condition", "arm", "case_id"}

// Writer writes a file in bounded memory. The same rows give the same bytes.
type Writer[Row any] struct {
	out    *muter
	writer *parquet.GenericWriter[Row]
	textOf func(*Row) int

	batch                           []Row
	batchText, groupText, groupRows int
}

// muter passes bytes on until it is muted.
type muter struct {
	to          io.Writer
	used, muted bool
}

func (m *muter) Write(content []byte) (int, error) {
	if m.muted {
		return len(content), nil
	}
	m.used = true
	return m.to.Write(content)
}

// NewWriter starts a file that says which version of which program made it. The caller must call Close.
func NewWriter[Row any](to io.Writer, program, version string, more ...parquet.WriterOption) *Writer[Row] {
	options := append([]parquet.WriterOption{
		parquet.Compression(compression), parquet.PageBufferSize(pageBytes), parquet.WriteBufferSize(0),
		parquet.DataPageStatistics(false), parquet.CreatedBy(program, version, ""),
	}, more...)
	schema := parquet.SchemaOf(new(Row))
	for _, path := range schema.Columns() {
		if leaf, _ := schema.Lookup(path...); leaf.Node.Type().Kind() == parquet.ByteArray && !slices.Contains(boundedTexts, path[0]) {
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	out := &muter{to: to}
	return &Writer[Row]{out: out, writer: parquet.NewGenericWriter[Row](out, options...), textOf: textSizer[Row]()}
}

// Add copies a row.
func (w *Writer[Row]) Add(row *Row) error {
	w.batch, w.batchText = append(w.batch, *row), w.batchText+w.textOf(row)
	if len(w.batch) < rowsPerBatch && w.batchText < textPerBatch {
		return nil
	}
	if err := w.endBatch(); err != nil || w.groupText < textPerGroup && w.groupRows < rowsPerGroup {
		return err
	}
	w.groupRows, w.groupText = 0, 0
	return w.writer.Flush()
}

func (w *Writer[Row]) endBatch() error {
	_, err := w.writer.Write(w.batch)
	clear(w.batch)
	w.groupRows, w.groupText, w.batch, w.batchText = w.groupRows+len(w.batch), w.groupText+w.batchText, w.batch[:0], 0
	return err
}

// Close ends the file with parquet-go's footer, but without its page index. That gives "" as
// both bounds of a text column that has none, and a reader that trusts it would skip rows that match.
func (w *Writer[Row]) Close() error {
	if err := w.endBatch(); err != nil {
		return err
	}
	if err := w.writer.Flush(); err != nil {
		return err
	}
	w.out.muted = true
	if err := w.writer.Close(); err != nil {
		return err
	}
	footer := w.writer.File().Metadata()
	for _, group := range footer.RowGroups {
		for i := range group.Columns {
			c := &group.Columns[i]
			c.ColumnIndexOffset, c.ColumnIndexLength, c.OffsetIndexOffset, c.OffsetIndexLength = 0, 0, 0, 0
		}
	}
	end, err := thrift.Marshal(new(thrift.CompactProtocol), footer)
	if err != nil {
		return err
	}
	if end = append(binary.LittleEndian.AppendUint32(end, uint32(len(end))), magic...); !w.out.used {
		end = append([]byte(magic), end...)
	}
	_, err = w.out.to.Write(end)
	return err
}

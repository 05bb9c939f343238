package sqlengine

/*
#include <stdint.h>
#include <stdlib.h>

// From DuckDB's C API, in the library that the driver links. The driver maps the
// Arrow calls only under a build tag, which go install would not set, and does
// not map the streaming call. Every DuckDB handle is a pointer.
int duckdb_execute_prepared_streaming(void *statement, void *result);
void *duckdb_result_get_arrow_options(void *result);
void duckdb_destroy_arrow_options(void **options);
void *duckdb_to_arrow_schema(void *options, void **types, char **names, uint64_t n, void *schema);
void *duckdb_data_chunk_to_arrow(void *options, void *chunk, void *array);
*/
import "C"

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/duckdb/duckdb-go/v2/mapping"
)

// Stream runs a query and calls use for each batch as DuckDB produces it, and at least once. values fill its placeholders.
//
//nolint:gocritic // it reads the pointer checks that cgo generates
func (db *DB) Stream(query string, use func(arrow.RecordBatch) error, values ...string) error {
	return db.prepare(query, func(prepared mapping.PreparedStatement) error {
		for i, value := range values {
			mapping.BindVarchar(prepared, mapping.IdxT(i+1), value) // if it fails, so does the query
		}
		var result mapping.Result // wraps a duckdb_result and nothing else
		defer mapping.DestroyResult(&result)
		if C.duckdb_execute_prepared_streaming(prepared.Ptr, unsafe.Pointer(&result)) != 0 {
			return Error(mapping.ResultError(&result))
		}
		options := C.duckdb_result_get_arrow_options(unsafe.Pointer(&result))
		defer C.duckdb_destroy_arrow_options(&options)
		schema, err := schemaOf(&result, options)
		if err != nil {
			return err
		}
		batches := 0
		for chunk := mapping.FetchChunk(result); chunk.Ptr != nil; chunk = mapping.FetchChunk(result) {
			if err := useChunk(chunk, schema, options, use); err != nil {
				return err
			}
			batches++
		}
		// A failure part of the way through looks like the end of the rows.
		if message := mapping.ResultError(&result); message != "" {
			return Error(message)
		}
		if batches > 0 {
			return nil
		}
		return use(array.NewRecordBuilder(memory.DefaultAllocator, schema).NewRecordBatch())
	})
}

//nolint:gocritic // it reads the pointer checks that cgo generates
func schemaOf(result *mapping.Result, options unsafe.Pointer) (*arrow.Schema, error) {
	n := mapping.ColumnCount(result)
	types, names := make([]unsafe.Pointer, n), make([]*C.char, n)
	for i := range n {
		logical := mapping.ColumnLogicalType(result, i)
		defer mapping.DestroyLogicalType(&logical)
		types[i], names[i] = logical.Ptr, C.CString(mapping.ColumnName(result, i))
		defer C.free(unsafe.Pointer(names[i]))
	}
	var exported cdata.CArrowSchema
	if err := errorOf(C.duckdb_to_arrow_schema(options, &types[0], &names[0], C.uint64_t(n), unsafe.Pointer(&exported))); err != nil {
		return nil, err
	}
	return cdata.ImportCArrowSchema(&exported)
}

//nolint:gocritic // it reads the pointer checks that cgo generates
func useChunk(chunk mapping.DataChunk, schema *arrow.Schema, options unsafe.Pointer, use func(arrow.RecordBatch) error) error {
	defer mapping.DestroyDataChunk(&chunk)
	var exported cdata.CArrowArray
	if err := errorOf(C.duckdb_data_chunk_to_arrow(options, chunk.Ptr, unsafe.Pointer(&exported))); err != nil {
		return err
	}
	defer cdata.ReleaseCArrowArray(&exported)
	batch, err := cdata.ImportCRecordBatchWithSchema(&exported, schema)
	if err != nil {
		return err
	}
	defer batch.Release()
	return use(batch)
}

func errorOf(handle unsafe.Pointer) error {
	data := mapping.ErrorData{Ptr: handle}
	defer mapping.DestroyErrorData(&data)
	if mapping.ErrorDataHasError(data) {
		return Error(mapping.ErrorDataMessage(data))
	}
	return nil
}

package sqlformat

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"toolcanary/analyze/internal/sqlengine"
)

// standIns replace the types that DuckDB would round, or export as bytes that only it can read.
// An integer of more than 38 digits then fails the query.
var standIns = map[string]string{
	"HUGEINT":             "DECIMAL(38,0)",
	"UHUGEINT":            "DECIMAL(38,0)",
	"BIGNUM":              "VARCHAR",
	"BIT":                 "VARCHAR",
	"TIME WITH TIME ZONE": "VARCHAR",
	"VARIANT":             "JSON",
}

// Parquet's interval has no sign and no microseconds.
var parquetStandIns = map[string]string{"INTERVAL": "VARCHAR"}

// typeName finds the plain types within a nested one. It matches quoted text so as to
// pass over it, and no field name, since a space follows that. It also finds the size of an array.
var typeName = regexp.MustCompile(`'[^']*'|"[^"]*"|\d+]|\b(TIME WITH TIME ZONE|[A-Z]+)([,)[]|$)`)

// unnamedFields finds the type of a row such as (a, b), which no cast can spell.
var unnamedFields = regexp.MustCompile(`STRUCT\([A-Z_]+[,()[]`)

func exportable(more map[string]string) sqlengine.Convert {
	return func(value string, column sqlengine.Column) string {
		replaced := typeName.ReplaceAllStringFunc(column.Type, func(token string) string {
			if strings.HasSuffix(token, "]") {
				return "]" // a list, since pyarrow cannot read the Parquet that DuckDB writes for a NULL array
			}
			name := typeName.FindStringSubmatch(token)[1]
			return cmp.Or(more[name], standIns[name], name) + token[len(name):]
		})
		if replaced == column.Type {
			return value
		}
		if unnamedFields.MatchString(replaced) {
			replaced = "VARCHAR"
		}
		return "CAST(" + value + " AS " + replaced + ")"
	}
}

// writeArrow writes the IPC stream format, which a reader can take from a pipe.
func writeArrow(out output, query *sqlengine.Query) error {
	var stream *ipc.Writer
	err := query.Batches(exportable(nil), func(batch arrow.RecordBatch) error {
		if stream == nil {
			stream = ipc.NewWriter(out, ipc.WithSchema(batch.Schema()))
		}
		return stream.Write(batch)
	})
	if err != nil {
		return err
	}
	return stream.Close()
}

func writeParquet(out output, query *sqlengine.Query) error {
	return query.WriteParquet(out, exportable(parquetStandIns))
}

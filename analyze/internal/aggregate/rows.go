package aggregate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/stats"
)

// Each streams the rows of a query. Row's fields name their columns in parquet tags, as the tables' types do,
// and a struct with no tag adds its own fields. NULL leaves a field zero. use must not query db.
func Each[Row any](db *DB, sql string, use func(Row)) {
	columns := columnsOf(reflect.TypeFor[Row](), nil)
	casts := make([]string, len(columns))
	for i, c := range columns {
		casts[i] = `"` + c.name + `"::` + c.sqlType
	}
	db.run(sql, func() error {
		// DuckDB plans a query over Parquet twice, to prepare it and to run it, and on a small run that is most
		// of the time. Passed as a value, it is planned once.
		return db.engine.Stream("FROM query(?)", func(batch arrow.RecordBatch) error {
			rows := make([]Row, batch.NumRows())
			all := reflect.ValueOf(rows)
			for j, c := range columns {
				for i := range rows {
					set(all.Index(i).FieldByIndex(c.index), batch.Column(j), i)
				}
			}
			for _, row := range rows {
				use(row)
			}
			return nil
		}, "SELECT "+strings.Join(casts, ", ")+" FROM (\n"+sql+"\n)")
	})
}

// Rows returns all the rows that Each would give.
func Rows[Row any](db *DB, sql string) (rows []Row) {
	Each(db, sql, func(row Row) { rows = append(rows, row) })
	return rows
}

// ByKey indexes the rows of a query that has one row for each value of Key's columns.
func ByKey[Key comparable, Row any](db *DB, sql string) map[Key]Row {
	type keyed struct {
		Key Key
		Row Row
	}
	found := map[Key]Row{}
	Each(db, sql, func(k keyed) { found[k.Key] = k.Row })
	return found
}

// Samples gives the case means of a metric for each value of Key's columns.
// trials is a query for the trials that count, with their case_id, seed, repeat and value.
// Callers share the result, and must not change it.
func Samples[Key comparable](db *DB, trials string) map[Key]stats.Sample {
	type question struct {
		key    reflect.Type
		trials string
	}
	answer, _ := db.samples.LoadOrStore(question{reflect.TypeFor[Key](), trials}, sync.OnceValue(func() map[Key]stats.Sample { return querySamples[Key](db, trials) }))
	return answer.(func() map[Key]stats.Sample)()
}

func querySamples[Key comparable](db *DB, trials string) map[Key]stats.Sample {
	type keyed struct {
		Key   Key
		Tally stats.Tally
	}
	var per []string
	for _, c := range columnsOf(reflect.TypeFor[Key](), nil) {
		per = append(per, sqlengine.Literal(c.name))
	}
	samples := map[Key]stats.Sample{}
	Each(db, "WITH counted AS (\n"+trials+"\n) FROM aggregate.case_means(counted, per := ["+strings.Join(per, ", ")+"])",
		func(k keyed) { samples[k.Key] = append(samples[k.Key], k.Tally) })
	for key, tallies := range samples {
		samples[key] = stats.NewSample(tallies)
	}
	return samples
}

type column struct {
	name, sqlType string
	index         []int // the way to its field
}

func columnsOf(row reflect.Type, above []int) (columns []column) {
	for field := range row.Fields() {
		index := slices.Concat(above, field.Index)
		switch name, _, _ := strings.Cut(field.Tag.Get("parquet"), ","); {
		case name == "" && field.Type.Kind() == reflect.Struct:
			columns = append(columns, columnsOf(field.Type, index)...)
		case name != "" && name != "-":
			columns = append(columns, column{name, sqlTypeOf(field.Type), index})
		}
	}
	return columns
}

func sqlTypeOf(field reflect.Type) string {
	switch field.Kind() {
	case reflect.String:
		return "VARCHAR"
	case reflect.Bool:
		return "BOOLEAN"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "BIGINT"
	case reflect.Float64:
		return "DOUBLE"
	case reflect.Pointer:
		return sqlTypeOf(field.Elem())
	case reflect.Slice:
		return sqlTypeOf(field.Elem()) + "[]"
	}
	panic(fmt.Sprintf("aggregate: no SQL type for %v", field))
}

func set(field reflect.Value, values arrow.Array, i int) {
	if values.IsNull(i) {
		return
	}
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch values := values.(type) {
	case *array.Boolean:
		field.SetBool(values.Value(i))
	case *array.Int64:
		field.SetInt(values.Value(i))
	case *array.Float64:
		field.SetFloat(values.Value(i))
	case *array.List:
		start, end := values.ValueOffsets(i)
		field.Grow(int(end - start))
		field.SetLen(int(end - start))
		for at := range field.Len() {
			set(field.Index(at), values.ListValues(), int(start)+at)
		}
	default:
		field.SetString(strings.Clone(values.(array.StringLike).Value(i))) // out of DuckDB's memory
	}
}

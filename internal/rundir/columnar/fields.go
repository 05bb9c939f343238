package columnar

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// field is the part of a row that one column holds.
type field struct {
	name  string
	index []int // as reflect.Value.FieldByIndex takes it
	of    reflect.Type
}

// fieldsOf lists a struct's columns as parquet-go names them, with those of embedded structs in their place.
func fieldsOf(row reflect.Type, outer []int) (fields []field) {
	for f := range row.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("parquet"), ",")
		switch index := slices.Concat(outer, f.Index); {
		case name == "-":
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(f.Type, index)...)
		case f.IsExported():
			fields = append(fields, field{cmp.Or(name, f.Name), index, f.Type})
		}
	}
	return fields
}

// addresses points at the field in each of a slice of rows. The field's type must be T, or be defined as T.
func addresses[T any](rows reflect.Value, f field) []*T {
	all := make([]*T, rows.Len())
	for i := range all {
		all[i] = rows.Index(i).FieldByIndex(f.index).Addr().Convert(reflect.TypeFor[*T]()).Interface().(*T)
	}
	return all
}

// textSizer returns a function that adds up the lengths of a row's texts, apart from those in lists.
// That function is not safe for concurrent use.
func textSizer[Row any]() func(*Row) int {
	var plain []*string
	var optional []**string
	copied := make([]Row, 1)
	for _, f := range fieldsOf(reflect.TypeFor[Row](), nil) {
		if f.of.Kind() == reflect.String {
			plain = append(plain, addresses[string](reflect.ValueOf(copied), f)...)
		} else if f.of == reflect.TypeFor[*string]() {
			optional = append(optional, addresses[*string](reflect.ValueOf(copied), f)...)
		}
	}
	return func(row *Row) (size int) {
		copied[0] = *row
		for _, text := range plain {
			size += len(*text)
		}
		for _, text := range optional {
			if *text != nil {
				size += len(**text)
			}
		}
		return size
	}
}

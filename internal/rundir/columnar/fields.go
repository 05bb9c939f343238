package columnar

import (
	"cmp"
	"reflect"
	"strings"
	"unsafe"
)

// field is one column's place in a row.
type field struct {
	name   string
	offset uintptr
	of     reflect.Type
}

// fieldsOf lists a struct's columns as parquet-go names them, with those of embedded structs in their place.
func fieldsOf(row reflect.Type, offset uintptr) (fields []field) {
	for f := range row.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("parquet"), ",")
		switch {
		case name == "-":
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(f.Type, offset+f.Offset)...)
		case f.IsExported():
			fields = append(fields, field{cmp.Or(name, f.Name), offset + f.Offset, f.Type})
		}
	}
	return fields
}

// textSizer returns a function that adds up the lengths of a row's texts, apart from those in lists.
func textSizer[Row any]() func(*Row) int {
	var plain, pointed []uintptr
	for _, f := range fieldsOf(reflect.TypeFor[Row](), 0) {
		if f.of.Kind() == reflect.String {
			plain = append(plain, f.offset)
		} else if f.of.Kind() == reflect.Pointer && f.of.Elem().Kind() == reflect.String {
			pointed = append(pointed, f.offset)
		}
	}
	return func(row *Row) (size int) {
		for _, offset := range plain {
			size += len(*(*string)(unsafe.Add(unsafe.Pointer(row), offset)))
		}
		for _, offset := range pointed {
			if text := *(**string)(unsafe.Add(unsafe.Pointer(row), offset)); text != nil {
				size += len(*text)
			}
		}
		return size
	}
}

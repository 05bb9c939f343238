package codec

import (
	"encoding/binary"
	"math"
	"reflect"
)

// field encodes and decodes one variable that is no struct.
type field struct {
	encode func(to []byte) []byte
	decode func(d *decoder)
}

type fields []field

func (all fields) encode(to []byte) []byte {
	for _, f := range all {
		to = f.encode(to)
	}
	return to
}

func (all fields) decode(d *decoder) {
	for _, f := range all {
		f.decode(d)
	}
}

func fieldsOf(v reflect.Value) (all fields) {
	if v.Kind() != reflect.Struct {
		return fields{fieldOf(v)}
	}
	for i := range v.NumField() {
		all = append(all, fieldsOf(v.Field(i))...)
	}
	return all
}

func fieldOf(v reflect.Value) field {
	switch v.Kind() {
	case reflect.String:
		p := address[string](v)
		return field{func(to []byte) []byte { return AppendText(to, *p) }, func(d *decoder) { *p = d.text() }}
	case reflect.Bool:
		p := address[bool](v)
		return field{func(to []byte) []byte { return appendBool(to, *p) }, func(d *decoder) { *p = d.number() != 0 }}
	case reflect.Float64:
		p := address[float64](v)
		return field{
			func(to []byte) []byte { return binary.AppendUvarint(to, math.Float64bits(*p)) },
			func(d *decoder) { *p = math.Float64frombits(d.number()) },
		}
	case reflect.Int, reflect.Int32, reflect.Int64:
		return field{func(to []byte) []byte { return binary.AppendUvarint(to, uint64(v.Int())) }, func(d *decoder) { v.SetInt(int64(d.number())) }}
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return field{func(to []byte) []byte { return binary.AppendUvarint(to, v.Uint()) }, func(d *decoder) { v.SetUint(d.number()) }}
	case reflect.Slice:
		return list(v)
	case reflect.Pointer:
		switch p := v.Addr().Interface().(type) { // the usual ones need no reflection
		case **string:
			return optional(p)
		case **bool:
			return optional(p)
		case **int64:
			return optional(p)
		case **float64:
			return optional(p)
		}
		return pointer(v)
	}
	panic("codec: cannot store a " + v.Type().String())
}

// address points at a variable whose type is T, or is defined as T.
func address[T any](v reflect.Value) *T {
	return v.Addr().Convert(reflect.TypeFor[*T]()).Interface().(*T)
}

func appendBool(to []byte, b bool) []byte {
	if b {
		return append(to, 1)
	}
	return append(to, 0)
}

func optional[T any](p **T) field {
	var own T
	var made []T // values are allocated many at a time
	value := fieldOf(reflect.ValueOf(&own).Elem())
	return field{func(to []byte) []byte {
		if *p == nil {
			return append(to, 0)
		}
		own = **p
		return value.encode(append(to, 1))
	}, func(d *decoder) {
		if *p = nil; d.number() != 0 {
			if value.decode(d); len(made) == cap(made) {
				made = make([]T, 0, 32)
			}
			made = append(made, own)
			*p = &made[len(made)-1]
		}
	}}
}

func pointer(v reflect.Value) field {
	own := reflect.New(v.Type().Elem()).Elem()
	value := fieldsOf(own)
	return field{func(to []byte) []byte {
		if v.IsNil() {
			return append(to, 0)
		}
		own.Set(v.Elem())
		return value.encode(append(to, 1))
	}, func(d *decoder) {
		if v.SetZero(); d.number() != 0 {
			value.decode(d)
			v.Set(reflect.New(own.Type()))
			v.Elem().Set(own)
		}
	}}
}

// list keeps nil apart from an empty list, as "not logged" is from "no tools".
func list(v reflect.Value) field {
	own := reflect.New(v.Type().Elem()).Elem()
	element := fieldsOf(own)
	return field{func(to []byte) []byte {
		if v.IsNil() {
			return append(to, 0)
		}
		to = binary.AppendUvarint(append(to, 1), uint64(v.Len()))
		for i := range v.Len() {
			own.Set(v.Index(i))
			to = element.encode(to)
		}
		return to
	}, func(d *decoder) {
		if v.SetZero(); d.number() == 0 {
			return
		}
		n := d.length()
		v.Grow(max(n, 1))
		v.SetLen(n)
		for i := range n {
			element.decode(d)
			v.Index(i).Set(own)
		}
	}}
}

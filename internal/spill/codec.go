package spill

import (
	"encoding/binary"
	"math"
	"reflect"
)

// Encode appends a struct of exported texts, integers, floats and booleans, and of pointers to, lists of and structs of these.
// It is several times as quick as encoding/gob, whose records also cannot be read apart from their stream.
func Encode[T any](to []byte, value *T) []byte { return encode(to, reflect.ValueOf(value).Elem()) }

// Decode reads what Encode wrote into a zero value, whose texts are then part of data. An empty list comes back nil.
func Decode[T any](data string, value *T) error {
	d := decoder{data: data}
	if d.decode(reflect.ValueOf(value).Elem()); d.data != "" {
		return errDamaged
	}
	return d.err
}

func appendText[Text string | []byte](to []byte, text Text) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

func encode(to []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return appendText(to, v.String())
	case reflect.Int32, reflect.Int64:
		return binary.AppendUvarint(to, uint64(v.Int()))
	case reflect.Float64:
		return binary.AppendUvarint(to, math.Float64bits(v.Float()))
	case reflect.Bool:
		if v.Bool() {
			return append(to, 1)
		}
		return append(to, 0)
	case reflect.Pointer:
		if v.IsNil() {
			return append(to, 0)
		}
		return encode(append(to, 1), v.Elem())
	case reflect.Slice:
		to = binary.AppendUvarint(to, uint64(v.Len()))
		for i := range v.Len() {
			to = encode(to, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			to = encode(to, v.Field(i))
		}
	default:
		panic("spill: cannot encode a " + v.Type().String())
	}
	return to
}

// decoder gives zeros after its first error.
type decoder struct {
	data string
	err  error
}

func (d *decoder) number() (n uint64) {
	for i := range min(len(d.data), binary.MaxVarintLen64) {
		if n |= uint64(d.data[i]&0x7f) << (7 * i); d.data[i] < 0x80 {
			d.data = d.data[i+1:]
			return n
		}
	}
	d.data, d.err = "", errDamaged
	return 0
}

// length is that of a text or a list, whose every element takes a byte at least.
func (d *decoder) length() int {
	n := d.number()
	if n > uint64(len(d.data)) {
		d.data, d.err = "", errDamaged
		return 0
	}
	return int(n)
}

func (d *decoder) text() (text string) {
	if n := d.length(); n > 0 {
		text, d.data = d.data[:n], d.data[n:]
	}
	return text
}

func (d *decoder) decode(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if text := d.text(); text != "" {
			v.SetString(text)
		}
	case reflect.Int32, reflect.Int64:
		v.SetInt(int64(d.number()))
	case reflect.Float64:
		v.SetFloat(math.Float64frombits(d.number()))
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.Pointer:
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem())
		}
	case reflect.Slice:
		n := d.length()
		v.Grow(n)
		v.SetLen(n)
		for i := range n {
			d.decode(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	default:
		panic("spill: cannot decode a " + v.Type().String())
	}
}

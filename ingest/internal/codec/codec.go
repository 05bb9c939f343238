// Package codec turns structs into bytes and back, for scratch files that only the program which wrote them reads.
// Unlike the values of a gob stream, each result can be decoded on its own, so they can be sorted or read in any order.
package codec

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"strings"
)

// ErrDamaged is the error for bytes that are not as they were written.
var ErrDamaged = errors.New("the data is damaged")

// Append encodes texts, integers, floats and booleans, and pointers to, lists of and structs of these.
// It panics on any other type. Every field of a struct must be exported.
func Append[T any](to []byte, value *T) []byte { return encode(to, reflect.ValueOf(value).Elem()) }

// Decode fills a zero value, whose texts may then be part of data.
func Decode[T any](data string, value *T) error {
	d := decoder{data: data}
	if d.decode(reflect.ValueOf(value).Elem()); d.next < len(data) {
		return ErrDamaged
	}
	return d.err
}

// AppendText encodes one text, as Append does.
func AppendText[Text string | []byte](to []byte, text Text) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

// CutText decodes the text that starts at an offset of data, and returns the offset after it.
func CutText(data string, offset int) (text string, next int, err error) {
	d := decoder{data: data, next: offset}
	text = d.text()
	return text, d.next, d.err
}

func encode(to []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return AppendText(to, v.String())
	case reflect.Bool:
		if v.Bool() {
			return append(to, 1)
		}
		return append(to, 0)
	case reflect.Int, reflect.Int32, reflect.Int64:
		return binary.AppendUvarint(to, uint64(v.Int()))
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return binary.AppendUvarint(to, v.Uint())
	case reflect.Float64:
		return binary.AppendUvarint(to, math.Float64bits(v.Float()))
	case reflect.Pointer:
		if v.IsNil() {
			return append(to, 0)
		}
		return encode(append(to, 1), v.Elem())
	case reflect.Slice:
		if v.IsNil() { // which differs from an empty list, as "not logged" does from "no tools"
			return append(to, 0)
		}
		to = binary.AppendUvarint(append(to, 1), uint64(v.Len()))
		for i := range v.Len() {
			to = encode(to, v.Index(i))
		}
		return to
	case reflect.Struct:
		for i := range v.NumField() {
			to = encode(to, v.Field(i))
		}
		return to
	}
	panic("codec: cannot store a " + v.Type().String())
}

// mostShared is the size of data up to which its texts are not copied. A text that is part of data keeps all of it in memory.
const mostShared = 128 << 10

// decoder gives zeros after its first error.
type decoder struct {
	data string
	next int
	err  error
}

func (d *decoder) fail() { d.next, d.err = len(d.data), ErrDamaged }

func (d *decoder) number() (n uint64) {
	for shift := 0; d.next < len(d.data) && shift < 64; shift += 7 {
		b := d.data[d.next]
		if d.next, n = d.next+1, n|uint64(b&0x7f)<<shift; b < 0x80 {
			return n
		}
	}
	d.fail()
	return 0
}

// length is that of a text or a list, whose every element takes a byte at least.
func (d *decoder) length() int {
	n := d.number()
	if n > uint64(len(d.data)-d.next) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	n := d.length()
	if d.next += n; len(d.data) > mostShared {
		return strings.Clone(d.data[d.next-n : d.next])
	}
	return d.data[d.next-n : d.next]
}

func (d *decoder) decode(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if text := d.text(); text != "" { // even an empty part of data would keep it in memory
			v.SetString(text)
		}
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(d.number()))
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(d.number())
	case reflect.Float64:
		v.SetFloat(math.Float64frombits(d.number()))
	case reflect.Pointer:
		if d.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.decode(v.Elem())
		}
	case reflect.Slice:
		if d.number() == 0 {
			return
		}
		n := d.length()
		v.Grow(max(n, 1)) // an empty list must not stay nil
		v.SetLen(n)
		for i := range n {
			d.decode(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	}
}

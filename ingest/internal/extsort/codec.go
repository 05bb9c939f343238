package extsort

import (
	"encoding/binary"
	"reflect"
	"strings"
	"unsafe"
)

// Codec stores a struct of texts, integers, floats and booleans, of pointers to these, and of lists and structs
// of all those. It is many times as quick as encoding/gob, whose records also cannot be read apart from their stream.
type Codec[T any] struct{ fields []field }

// field is a value that is no struct, at its place in the outermost one.
type field struct {
	kind    reflect.Kind
	offset  uintptr
	list    reflect.Type
	element []field // of a pointer or a list
	size    uintptr // of that element
}

// NewCodec panics if T holds anything else.
func NewCodec[T any]() Codec[T] { return Codec[T]{fieldsOf(reflect.TypeFor[T](), 0)} }

func fieldsOf(t reflect.Type, offset uintptr) (fields []field) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for f := range t.Fields() {
			fields = append(fields, fieldsOf(f.Type, offset+f.Offset)...)
		}
		return fields
	case isScalar(kind):
		return []field{{kind: kind, offset: offset}}
	case kind == reflect.Slice, kind == reflect.Pointer && isScalar(t.Elem().Kind()):
		return []field{{kind, offset, t, fieldsOf(t.Elem(), 0), t.Elem().Size()}}
	}
	panic("spill: cannot store a " + t.String())
}

func isScalar(kind reflect.Kind) bool {
	return kind == reflect.String || kind == reflect.Bool || kind == reflect.Int32 || kind == reflect.Int64 || kind == reflect.Float64
}

// Append encodes value.
func (c Codec[T]) Append(to []byte, value *T) []byte {
	return encode(to, c.fields, unsafe.Pointer(value))
}

// Decode fills a zero value, whose texts may then be part of data. An empty list comes back nil.
func (c Codec[T]) Decode(data string, value *T) error {
	d := decoder{data: data}
	if d.decode(c.fields, unsafe.Pointer(value)); d.next < len(data) {
		return errDamaged
	}
	return d.err
}

func appendText[Text string | []byte](to []byte, text Text) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

func encode(to []byte, fields []field, base unsafe.Pointer) []byte {
	for i := range fields {
		f := &fields[i]
		switch at := unsafe.Add(base, f.offset); f.kind {
		case reflect.String:
			to = appendText(to, *(*string)(at))
		case reflect.Bool:
			to = append(to, *(*byte)(at))
		case reflect.Int32:
			to = binary.AppendUvarint(to, uint64(*(*uint32)(at)))
		case reflect.Int64, reflect.Float64:
			to = binary.AppendUvarint(to, *(*uint64)(at))
		case reflect.Pointer:
			if target := *(*unsafe.Pointer)(at); target == nil {
				to = append(to, 0)
			} else {
				to = encode(append(to, 1), f.element, target)
			}
		case reflect.Slice:
			list := *(*[]struct{})(at) // every slice has the same header
			to = binary.AppendUvarint(to, uint64(len(list)))
			for j := range uintptr(len(list)) {
				to = encode(to, f.element, unsafe.Add(unsafe.Pointer(unsafe.SliceData(list)), j*f.size))
			}
		}
	}
	return to
}

// mostShared is the most memory that a short text may hold by being part of its block or record. Those of a longer one are copied.
const mostShared = 128 << 10

// decoder gives zeros after its first error.
type decoder struct {
	data string
	next int
	err  error
}

func (d *decoder) fail() { d.next, d.err = len(d.data), errDamaged }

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

func (d *decoder) decode(fields []field, base unsafe.Pointer) {
	for i := range fields {
		f := &fields[i]
		switch at := unsafe.Add(base, f.offset); f.kind {
		case reflect.String:
			if text := d.text(); text != "" {
				*(*string)(at) = text
			}
		case reflect.Bool:
			*(*bool)(at) = d.number() != 0
		case reflect.Int32:
			*(*uint32)(at) = uint32(d.number())
		case reflect.Int64, reflect.Float64:
			*(*uint64)(at) = d.number()
		case reflect.Pointer:
			if d.number() != 0 {
				*(*unsafe.Pointer)(at) = newScalar(f.element[0].kind)
				d.decode(f.element, *(*unsafe.Pointer)(at))
			}
		case reflect.Slice:
			if n := d.length(); n > 0 {
				first := reflect.MakeSlice(f.list, n, n).UnsafePointer()
				*(*[]struct{})(at) = unsafe.Slice((*struct{})(first), n)
				for j := range uintptr(n) {
					d.decode(f.element, unsafe.Add(first, j*f.size))
				}
			}
		}
	}
}

func newScalar(kind reflect.Kind) unsafe.Pointer {
	switch kind {
	case reflect.String:
		return unsafe.Pointer(new(string))
	case reflect.Bool:
		return unsafe.Pointer(new(bool))
	}
	return unsafe.Pointer(new(uint64))
}

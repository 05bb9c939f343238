// Package codec turns structs into bytes and back, for scratch files that only the program which wrote them reads.
// Unlike the values of a gob stream, each result can be decoded on its own, so they can be sorted or read in any order.
package codec

import (
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"sync"
)

// ErrDamaged is the error for bytes that are not as they were written.
var ErrDamaged = errors.New("the data is damaged")

// Append encodes texts, integers, floats and booleans, and pointers to, lists of and structs of these.
// It panics on any other type. Every field of a struct must be exported, and no type may contain itself.
func Append[T any](to []byte, value *T) []byte {
	c, pool := borrow[T]()
	defer pool.Put(c)
	c.own = *value
	return c.fields.encode(to)
}

// Decode overwrites a value, whose texts may then be part of data.
func Decode[T any](data string, value *T) error {
	c, pool := borrow[T]()
	defer pool.Put(c)
	c.decoder = decoder{data: data}
	c.fields.decode(&c.decoder)
	if *value = c.own; c.next < len(data) {
		return ErrDamaged
	}
	return c.err
}

// coder copies each value through one of its own, because reflection takes longer to find a field than to encode it.
type coder[T any] struct {
	own    T
	fields fields // of own
	decoder
}

var pools sync.Map // of coders, by their type

func borrow[T any]() (*coder[T], *sync.Pool) {
	pool, known := pools.Load(reflect.TypeFor[T]())
	if !known {
		pool, _ = pools.LoadOrStore(reflect.TypeFor[T](), &sync.Pool{New: func() any {
			c := new(coder[T])
			c.fields = fieldsOf(reflect.ValueOf(&c.own).Elem())
			return c
		}})
	}
	return pool.(*sync.Pool).Get().(*coder[T]), pool.(*sync.Pool)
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
	if n == 0 {
		return "" // even an empty part of data would keep it in memory
	}
	if d.next += n; len(d.data) > mostShared {
		return strings.Clone(d.data[d.next-n : d.next])
	}
	return d.data[d.next-n : d.next]
}

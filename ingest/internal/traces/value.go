package traces

import (
	"iter"
	"math"
	"strconv"
	"unsafe"

	"github.com/parquet-go/jsonlite"
)

// value is parsed JSON. A missing value, or one of another kind than is asked for, reads as empty.
type value struct{ node *jsonlite.Value }

func (v value) is(kind jsonlite.Kind) bool { return v.node != nil && v.node.Kind() == kind }

// exists reports whether there is a value other than null.
func (v value) exists() bool   { return v.node != nil && v.node.Kind() != jsonlite.Null }
func (v value) isObject() bool { return v.is(jsonlite.Object) }
func (v value) isArray() bool  { return v.is(jsonlite.Array) }
func (v value) isString() bool { return v.is(jsonlite.String) }

// get returns an object's member.
func (v value) get(key string) value {
	if !v.isObject() {
		return value{}
	}
	return value{v.node.Lookup(key)}
}

// first returns the first of the named members that exists.
func (v value) first(keys ...string) value {
	for _, key := range keys {
		if member := v.get(key); member.exists() {
			return member
		}
	}
	return value{}
}

// length counts an array's elements.
func (v value) length() int {
	if !v.isArray() {
		return 0
	}
	return v.node.Len()
}

// at returns an array's element.
func (v value) at(i int) value {
	if i < 0 || i >= v.length() {
		return value{}
	}
	return value{v.node.Index(i)}
}

// elements yields those of an array.
func (v value) elements() iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		for i := range v.length() {
			if !yield(i, value{v.node.Index(i)}) {
				return
			}
		}
	}
}

// members yields those of an object, as written.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		if v.isObject() {
			v.node.Object(func(key string, member *jsonlite.Value) bool { return yield(key, value{member}) })
		}
	}
}

// raw is the value as it was written.
func (v value) raw() string {
	if v.node == nil {
		return ""
	}
	return v.node.JSON()
}

// str is a string's content.
func (v value) str() string {
	if !v.isString() {
		return ""
	}
	return unquote(v.node.JSON())
}

// text is a string's content, or any other value but null as canonical JSON.
func (v value) text() string {
	if v.isString() || !v.exists() {
		return v.str()
	}
	return frozen(v.appendCanonical(make([]byte, 0, len(v.raw()))))
}

// number is a finite number, or nil.
func (v value) number() *float64 {
	if !v.is(jsonlite.Number) {
		return nil
	}
	n, err := strconv.ParseFloat(v.raw(), 64)
	if err != nil {
		return nil
	}
	return &n
}

// integer is a whole number, bare or in a string, or nil.
func (v value) integer() *int64 {
	if !v.isString() && !v.is(jsonlite.Number) {
		return nil
	}
	digits := v.raw()
	if v.isString() {
		digits = v.str()
	}
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return &n
	}
	if n := v.number(); n != nil && *n == math.Trunc(*n) && math.Abs(*n) < math.MaxInt64 {
		return new(int64(*n))
	}
	return nil
}

// boolean is true or false, or nil.
func (v value) boolean() *bool {
	if !v.is(jsonlite.True) && !v.is(jsonlite.False) {
		return nil
	}
	return new(v.is(jsonlite.True))
}

// frozen makes a string of bytes that nothing will change, without a copy.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

package columnar

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// column is a place in one column of a row group.
type column struct {
	index  int
	offset uintptr
	values values

	pages   parquet.Pages
	left    int    // rows of the page
	levels  []byte // of the whole page, 0 for NULL; empty if it has no NULL
	allNull bool
}

// load reads the next page, if this one is used up.
func (c *column) load() error {
	for c.left == 0 {
		page, err := c.pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return errUneven
		} else if err != nil {
			return err
		}
		nulls := int(page.NumNulls())
		c.left, c.levels = int(page.NumValues()), c.levels[:0]
		if c.allNull = nulls == c.left; !c.allNull {
			if nulls > 0 {
				c.levels = append(c.levels, page.DefinitionLevels()...)
			}
			c.values.take(page, c.left-nulls)
		}
		parquet.Release(page)
	}
	return nil
}

// fill sets its field in n zeroed rows, which lie size bytes apart.
func (c *column) fill(rows unsafe.Pointer, size uintptr, n int) {
	var levels []byte
	if len(c.levels) > 0 {
		levels = c.levels[len(c.levels)-c.left:][:n]
	}
	if c.left -= n; !c.allNull {
		c.values.put(unsafe.Add(rows, c.offset), size, n, levels)
	}
}

func (c *column) close() {
	if c.pages != nil {
		_, c.pages = c.pages.Close(), nil
		c.values.forget()
	}
}

// values holds those of a page that are not NULL.
type values interface {
	take(page parquet.Page, n int)
	put(first unsafe.Pointer, size uintptr, n int, levels []byte)
	forget() // the dictionary
}

// valuesFor is nil unless the field's memory has the layout of the stored kind, on which put relies.
func valuesFor(field reflect.Type, stored parquet.Kind) values {
	byPointer := field.Kind() == reflect.Pointer
	if byPointer {
		field = field.Elem()
	}
	switch kind := field.Kind(); {
	case kind == reflect.String && stored == parquet.ByteArray:
		return &typed[string]{decode: appendTexts, byPointer: byPointer}
	case kind == reflect.Bool && stored == parquet.Boolean:
		return &typed[bool]{decode: appendBools, byPointer: byPointer}
	case kind == reflect.Int32 && stored == parquet.Int32:
		return &typed[int32]{decode: numbers((*encoding.Values).Int32), byPointer: byPointer}
	case kind == reflect.Int64 && stored == parquet.Int64:
		return &typed[int64]{decode: numbers((*encoding.Values).Int64), byPointer: byPointer}
	case kind == reflect.Float64 && stored == parquet.Double:
		return &typed[float64]{decode: numbers((*encoding.Values).Double), byPointer: byPointer}
	}
	return nil
}

type typed[T any] struct {
	decode     func(to []T, page parquet.Page, n int) []T
	byPointer  bool
	dictionary []T
	page       []T
	used       int
}

func (t *typed[T]) forget() { t.dictionary = nil }

func (t *typed[T]) take(page parquet.Page, n int) {
	if t.byPointer {
		t.page = nil // rows point into the last
	}
	t.page, t.used = slices.Grow(t.page[:0], n), 0
	dictionary := page.Dictionary()
	if dictionary == nil {
		t.page = t.decode(t.page, page, n)
		return
	}
	if t.dictionary == nil {
		t.dictionary = t.decode(make([]T, 0, dictionary.Len()), dictionary.Page(), dictionary.Len())
	}
	data := page.Data()
	for _, i := range data.Int32()[:n] {
		t.page = append(t.page, t.dictionary[i])
	}
}

func (t *typed[T]) put(first unsafe.Pointer, size uintptr, n int, levels []byte) {
	page, used, byPointer := t.page, t.used, t.byPointer
	for i := range n {
		if levels != nil && levels[i] == 0 {
			continue
		}
		if at := unsafe.Add(first, uintptr(i)*size); byPointer {
			*(**T)(at) = &page[used]
		} else {
			*(*T)(at) = page[used]
		}
		used++
	}
	t.used = used
}

// appendTexts makes one string of the page, and cuts the values from it.
func appendTexts(to []string, page parquet.Page, n int) []string {
	data := page.Data()
	content, offsets := data.ByteArray()
	all := string(content[:offsets[n]])
	for i := range n {
		to = append(to, all[offsets[i]:offsets[i+1]])
	}
	return to
}

func appendBools(to []bool, page parquet.Page, n int) []bool {
	data := page.Data()
	bits := data.Boolean()
	for i := range n {
		to = append(to, bits[i/8]>>(i%8)&1 == 1)
	}
	return to
}

func numbers[T any](of func(*encoding.Values) []T) func([]T, parquet.Page, int) []T {
	return func(to []T, page parquet.Page, n int) []T {
		data := page.Data()
		return append(to, of(&data)[:n]...)
	}
}

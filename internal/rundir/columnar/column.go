package columnar

import (
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// column is a place in one column of a row group.
type column struct {
	index  int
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

// fill sets its field in the first n rows of the batch, which are zero.
func (c *column) fill(n int) {
	var levels []byte
	if len(c.levels) > 0 {
		levels = c.levels[len(c.levels)-c.left:][:n]
	}
	if c.left -= n; !c.allNull {
		c.values.put(n, levels)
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
	put(n int, levels []byte)
	forget() // the dictionary
}

// valuesFor binds a field of the batch to values of the stored kind. It is nil if they would need converting.
func valuesFor(batch reflect.Value, f field, stored parquet.Kind) values {
	switch stored {
	case parquet.ByteArray:
		return newTyped(batch, f, appendTexts)
	case parquet.Boolean:
		return newTyped(batch, f, appendBools)
	case parquet.Int32:
		return newTyped(batch, f, numbers((*encoding.Values).Int32))
	case parquet.Int64:
		return newTyped(batch, f, numbers((*encoding.Values).Int64))
	case parquet.Double:
		return newTyped(batch, f, numbers((*encoding.Values).Double))
	}
	return nil
}

type typed[T any] struct {
	decode func(to []T, page parquet.Page, n int) []T
	// Either fields or pointers has the field's address in each row of the batch, as it is a T or a *T.
	fields   []*T
	pointers []**T

	dictionary []T
	page       []T
	used       int
}

func newTyped[T any](batch reflect.Value, f field, decode func([]T, parquet.Page, int) []T) values {
	switch {
	case f.of.Kind() == reflect.TypeFor[T]().Kind():
		return &typed[T]{decode: decode, fields: addresses[T](batch, f)}
	case f.of == reflect.TypeFor[*T]():
		return &typed[T]{decode: decode, pointers: addresses[*T](batch, f)}
	}
	return nil
}

func (t *typed[T]) forget() { t.dictionary = nil }

func (t *typed[T]) take(page parquet.Page, n int) {
	if t.pointers != nil {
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

func (t *typed[T]) put(n int, levels []byte) {
	used := t.used
	for i := range n {
		if levels != nil && levels[i] == 0 {
			continue
		}
		if t.pointers != nil {
			*t.pointers[i] = &t.page[used]
		} else {
			*t.fields[i] = t.page[used]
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

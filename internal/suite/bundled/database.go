package bundled

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A table keeps every value as text. Its first column is the row's id.
type table struct {
	Name    string     `yaml:"name"`
	Columns []string   `yaml:"columns"`
	Numeric []string   `yaml:"numeric"`
	Rows    [][]string `yaml:"rows"`
}

var tables = fixture[table]("tables.yaml")

// A cell is the place of one value in the database.
type cell struct {
	table       string
	row, column int
}

func findTable(name string) (table, error) {
	for _, t := range tables() {
		if want := fold(name); t.Name == want || t.Name == want+"s" {
			return t, nil
		}
	}
	return table{}, fmt.Errorf("no table %.60q; tables: %s", name, listOf(tables(), func(t table) string { return t.Name }))
}

// findColumn allows for a model that cannot see the schema: in products,
// product_name is name and price is price_usd.
func (t table) findColumn(name string) (int, error) {
	want := strings.ReplaceAll(fold(name), " ", "_")
	want = strings.TrimPrefix(want, strings.TrimSuffix(t.Name, "s")+"_")
	for i, column := range t.Columns {
		if column == want || strings.HasPrefix(column, want+"_") {
			return i, nil
		}
	}
	return 0, fmt.Errorf("no column %.60q in %s; columns: %s", name, t.Name, strings.Join(t.Columns, ", "))
}

func (t table) numeric(column int) bool { return slices.Contains(t.Numeric, t.Columns[column]) }

// matches compares numbers by value and text by whole words, so that "Mara"
// finds Mara Lindqvist and "5003" finds O-5003.
func (t table) matches(column int, have, want string) bool {
	if t.numeric(column) {
		x, _ := parseNumber(have)
		y, ok := parseNumber(want)
		return ok && x == y
	}
	words := func(s string) string { return " " + fold(strings.ReplaceAll(s, "-", " ")) + " " }
	return strings.Contains(words(have), words(want))
}

// A record is a row as one world sees it.
type record struct {
	table  table
	values []string
}

func (w *World) record(t table, row int) record {
	values := slices.Clone(t.Rows[row])
	for column := range values {
		if value, ok := w.updated[cell{t.Name, row, column}]; ok {
			values[column] = value
		}
	}
	return record{t, values}
}

// MarshalJSON writes an object with its keys in column order.
func (r record) MarshalJSON() ([]byte, error) {
	fields := make([]string, len(r.values))
	for i, value := range r.values {
		if !r.table.numeric(i) {
			var err error
			if value, err = encode(value); err != nil {
				return nil, err
			}
		}
		fields[i] = strconv.Quote(r.table.Columns[i]) + ":" + value
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

type selection struct {
	Table string   `json:"table"`
	Rows  []record `json:"rows"`
}

func queryTable(w *World, a args) (selection, error) {
	t, err := findTable(a.text["table"])
	if err != nil {
		return selection{}, err
	}
	keep, err := t.filter(a.text["column"], a.text["value"])
	if err != nil {
		return selection{}, err
	}
	result := selection{Table: t.Name, Rows: []record{}}
	for row := range t.Rows {
		if r := w.record(t, row); keep(r) {
			result.Rows = append(result.Rows, r)
		}
	}
	return result, nil
}

// filter keeps every row if there is no value, and tries every column if none is named.
func (t table) filter(columnName, value string) (func(record) bool, error) {
	if fold(value) == "" {
		return func(record) bool { return true }, nil
	}
	if fold(columnName) == "" {
		return func(r record) bool {
			for column, have := range r.values {
				if t.matches(column, have, value) {
					return true
				}
			}
			return false
		}, nil
	}
	column, err := t.findColumn(columnName)
	if err != nil {
		return nil, err
	}
	return func(r record) bool { return t.matches(column, r.values[column], value) }, nil
}

type update struct {
	Table   string `json:"table"`
	Updated record `json:"updated"`
}

func updateRecord(w *World, a args) (update, error) {
	t, err := findTable(a.text["table"])
	if err != nil {
		return update{}, err
	}
	row, err := t.findRow(a.text["id"])
	if err != nil {
		return update{}, err
	}
	column, err := t.findColumn(a.text["column"])
	if err != nil {
		return update{}, err
	}
	if column == 0 {
		return update{}, errors.New("a row's id cannot be changed")
	}
	value := a.text["value"]
	if t.numeric(column) {
		x, ok := parseNumber(value)
		if !ok {
			return update{}, fmt.Errorf("%s holds numbers, not %.60q", t.Columns[column], value)
		}
		value = strconv.FormatFloat(x, 'f', -1, 64)
	}
	if w.updated == nil {
		w.updated = map[cell]string{}
	}
	w.updated[cell{t.Name, row, column}] = value
	return update{t.Name, w.record(t, row)}, nil
}

// findRow takes an id whole or without its letter. It is stricter than matches,
// since a write must never land on a row that merely resembles the one meant.
func (t table) findRow(id string) (int, error) {
	want := fold(id)
	for row, values := range t.Rows {
		_, number, _ := strings.Cut(values[0], "-")
		if want == fold(values[0]) || want == number {
			return row, nil
		}
	}
	return 0, fmt.Errorf("no row with id %.60q in %s; ids look like %s", id, t.Name, t.Rows[0][0])
}

// Package csvfile reads CSV as spreadsheets save it (any of the usual separators, a title above
// the header, empty rows and columns), and writes fields that a spreadsheet takes for text.
package csvfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

const (
	separators = ",;\t|"
	// headerWithin is how many lines are searched for the header.
	headerWithin = 50
	maxColumns   = 16_384 // as many as a spreadsheet has
)

// ReadFile is Parse for a user's file.
func ReadFile(path string, required ...string) (*tree.Node, error) {
	content, err := tree.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content, required...)
}

// Parse returns a list with an object for each row, which tree.Decode can read. An object's keys are the
// header's words as written, and its values the row's cells as trimmed text, without the empty ones.
// The header is the first row that has all required columns, by tree.Keyword.
func Parse(name string, content []byte, required ...string) (*tree.Node, error) {
	file := tree.Pos{File: name}
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) || bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")) {
		return nil, file.Fault("this is a spreadsheet's own file, and not CSV", `Save it as "CSV UTF-8".`)
	}
	text, err := tree.Text(name, content)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, file.Fault("the file is empty", "Fill it in, or name another file.")
	}
	t, found := findHeader(name, text, required)
	if !found {
		return nil, file.Fault(fmt.Sprintf("none of the first %d lines is a header with the columns %s", headerWithin, strings.Join(required, " and ")),
			"Put the names of the columns in a row above the data, parted by commas, semicolons or tabs.")
	}
	rows, err := t.read(false)
	if errors.Is(err, csv.ErrBareQuote) {
		rows, err = t.read(true)
	}
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, t.errQuote(broken.StartLine)
	}
	return rows, err
}

// table is a file from its header on.
type table struct {
	file, text string
	separator  rune
	linesAbove int
}

func findHeader(name, text string, required []string) (table, bool) {
	t := table{file: name, text: text}
	for line := range strings.Lines(text) {
		for _, t.separator = range separators {
			words, _ := t.reader(line, true).Read()
			for i, word := range words {
				words[i] = tree.Keyword(word)
			}
			if !slices.ContainsFunc(required, func(column string) bool { return !slices.Contains(words, column) }) {
				return t, len(words) > 0
			}
		}
		if t.text, t.linesAbove = t.text[len(line):], t.linesAbove+1; t.linesAbove == headerWithin {
			break
		}
	}
	return t, false
}

func (t table) reader(text string, bareQuotes bool) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = t.separator, -1, bareQuotes, t.separator != '\t'
	return r
}

func (t table) at(line, column int) tree.Pos {
	return tree.Pos{File: t.file, Line: t.linesAbove + line, Column: column}
}

func (t table) errQuote(line int) error {
	return t.at(line, 1).Fault("a quote in this row is not closed, or text follows its end", `Put the whole cell in double quotes, and write a quote inside it as "".`)
}

// read takes quotes in the middle of a cell as text if bareQuotes is set, as people type them.
func (t table) read(bareQuotes bool) (*tree.Node, error) {
	r, rows := t.reader(t.text, bareQuotes), &tree.Node{Kind: tree.List, Pos: t.at(1, 1)}
	var header []*tree.Node
	for values := 0; ; {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := r.FieldPos(0)
		if values += len(record); len(record) > maxColumns || values > tree.MaxNodes {
			return nil, t.at(line, 1).Fault(fmt.Sprintf("the file has more than %d columns or %d cells", maxColumns, tree.MaxNodes), "Delete the unused columns, or split it.")
		}
		cells := make([]*tree.Node, len(record))
		for i, text := range record {
			// With bare quotes allowed, one that is left open would swallow the rows below it.
			if bareQuotes && strings.Contains(text, "\n") {
				return nil, t.errQuote(line)
			}
			cells[i] = &tree.Node{Kind: tree.String, Text: strings.TrimSpace(text), Pos: t.at(r.FieldPos(i))}
		}
		switch {
		case header == nil:
			header, err = cells, checkHeader(cells)
		case !slices.EqualFunc(cells, header, func(a, b *tree.Node) bool { return a.Text == b.Text }): // joined files repeat it
			err = t.addRow(rows, header, cells)
		}
		if err != nil {
			return nil, err
		}
	}
}

func checkHeader(header []*tree.Node) error {
	seen := map[string]bool{}
	for _, name := range header {
		word := tree.Keyword(name.Text)
		if seen[word] {
			return name.Pos.Fault(fmt.Sprintf("the header has the column %q twice", name.Text), "Keep one of the two.")
		}
		seen[word] = word != ""
	}
	return nil
}

func (t table) addRow(rows *tree.Node, header, cells []*tree.Node) error {
	row := &tree.Node{Kind: tree.Object, Pos: cells[0].Pos}
	for i, cell := range cells {
		switch named := i < len(header) && header[i].Text != ""; {
		case cell.Text == "", !named && i == 0: // a first column with no name numbers the rows
		case !named:
			return cell.Pos.Fault(fmt.Sprintf("the cell %.40q stands in no column of the header", cell.Text),
				fmt.Sprintf("Name its column. If it is the rest of a cell that holds a %q, put that cell in double quotes.", t.separator))
		default:
			row.Fields = append(row.Fields, tree.Field{Key: header[i].Text, Value: cell, Pos: header[i].Pos})
		}
	}
	if row.Fields != nil {
		rows.Items = append(rows.Items, row)
	}
	return nil
}

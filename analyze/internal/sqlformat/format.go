// Package sqlformat writes a query's rows in each output format. DuckDB spells
// and converts the values, so every type it has comes out.
package sqlformat

import (
	"bufio"
	"io"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/term"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

type format struct {
	name   string
	binary bool
	write  func(output, *sqlengine.Query) error
}

var formats = []format{
	{"table", false, writeTable},
	{"csv", false, writeCSV},
	{"json", false, writeJSON},
	{"jsonl", false, writeJSONLines},
	{"arrow", true, writeArrow},
	{"parquet", true, writeParquet},
}

// To returns a function that writes a query's rows to w in the named format.
func To(w io.Writer, name string) (func(*sqlengine.Query) error, error) {
	file, isFile := w.(interface{ Fd() uintptr })
	return to(w, name, isFile && term.IsTerminal(int(file.Fd())))
}

func to(w io.Writer, name string, terminal bool) (func(*sqlengine.Query) error, error) {
	i := slices.IndexFunc(formats, func(f format) bool { return f.name == name })
	if i < 0 {
		var names []string
		for _, f := range formats {
			names = append(names, f.name)
		}
		return nil, fault.Input("--format", "there is no format "+strconv.Quote(name), fault.Suggest(name, names))
	}
	if formats[i].binary && terminal {
		return nil, fault.Input("--format", name+" is binary, and the output is a terminal", "Send it to a file or a pipe, such as: > result."+name)
	}
	return func(query *sqlengine.Query) error {
		out := output{bufio.NewWriter(w), terminal}
		if err := formats[i].write(out, query); err != nil {
			return err
		}
		return out.Flush()
	}, nil
}

type output struct {
	*bufio.Writer
	terminal bool
}

// print writes text as it is, except to a terminal, which it must not control.
func (o output) print(text string) error {
	if o.terminal {
		text = display.Block(text)
	}
	_, err := o.WriteString(text)
	return err
}

var numberType = regexp.MustCompile(`^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$`)

// numeric says which columns hold numbers.
func numeric(columns []sqlengine.Column) (is []bool) {
	for _, column := range columns {
		is = append(is, numberType.MatchString(column.Type))
	}
	return is
}

func asIs(value string, _ sqlengine.Column) string { return value }

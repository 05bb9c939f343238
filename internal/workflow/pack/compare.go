package pack

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/version"
)

// Match says how a published table compares with the one made again.
type Match struct {
	Table string
	// Identical is true of the same bytes. Otherwise Difference is "" if every published value came out again, but those of Changed.
	Identical  bool
	Difference string
	// Changed names the columns that differ because their method has changed since they were published.
	Changed []string
	// Follows says that they have the same method, and were derived from such columns.
	Follows bool
}

// otherRows stands in Match.Changed for a table that has other rows.
const otherRows = "its rows"

// CompareTables goes through the tables of published, stage by stage.
func CompareTables(published, again *rundir.Dir) (matches []Match, err error) {
	names, err := published.List(rundir.TablesDir)
	if err != nil {
		return nil, err
	}
	names, facts := slices.DeleteFunc(names, notATable), table.FilesOf(rundir.Ingest)
	derived := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(facts, name) })
	facts = slices.DeleteFunc(facts, func(name string) bool { return !slices.Contains(names, name) })
	factsChanged := false
	for _, name := range slices.Concat(facts, derived) {
		isFact := slices.Contains(facts, name)
		match := Match{Table: strings.TrimSuffix(path.Base(name), ".parquet"), Follows: factsChanged && !isFact}
		if !again.Exists(name) {
			match.Difference = "this version does not make it"
			matches = append(matches, match)
			continue
		}
		was, wasErr := published.ReadFile(name)
		now, nowErr := again.ReadFile(name)
		if err := cmp.Or(wasErr, nowErr); err != nil {
			return nil, err
		}
		if match.Identical = bytes.Equal(was, now); !match.Identical {
			rules := published.RulesOf(name)
			match.Changed, match.Difference = compareValues(was, now, func(column string) bool {
				return rules < version.Rules && (match.Follows || table.ChangedSince(rules, match.Table, column))
			})
		}
		factsChanged = factsChanged || isFact && match.Changed != nil
		matches = append(matches, match)
	}
	return matches, nil
}

func notATable(name string) bool { return path.Ext(name) != ".parquet" }

// Unpublished names the tables that came out and that published lacks, of which a match says nothing.
func Unpublished(published, again *rundir.Dir) (tables []string, err error) {
	names, err := again.List(rundir.TablesDir)
	for _, name := range slices.DeleteFunc(names, notATable) {
		if !published.Exists(name) {
			tables = append(tables, strings.TrimSuffix(path.Base(name), ".parquet"))
		}
	}
	return tables, err
}

// ReportDiffers is false too if no report was published.
func ReportDiffers(published, again *rundir.Dir) (bool, error) {
	if !published.Exists(rundir.ReportFile) {
		return false, nil
	}
	was, wasErr := published.ReadFile(rundir.ReportFile)
	now, nowErr := again.ReadFile(rundir.ReportFile)
	return !bytes.Equal(was, now), cmp.Or(wasErr, nowErr)
}

// equalButForRounding lets fractions differ in their last digits, as they do when a version adds them in another order.
func equalButForRounding(a, b parquet.Value) bool {
	const tolerance = 1e-12
	if parquet.Equal(a, b) {
		return true
	}
	return a.Kind() == parquet.Double && b.Kind() == parquet.Double && math.Abs(a.Double()-b.Double()) <= tolerance*max(1, math.Abs(a.Double()))
}

// compareValues returns the columns that differ and may, and the first difference in any other. mayDiffer is asked
// with "" whether the rows may be other ones. Only the columns of was count, since a later version may add some.
func compareValues(was, now []byte, mayDiffer func(column string) bool) (changed []string, difference string) {
	old, oldErr := parquet.OpenFile(bytes.NewReader(was), int64(len(was)))
	fresh, freshErr := parquet.OpenFile(bytes.NewReader(now), int64(len(now)))
	if err := cmp.Or(oldErr, freshErr); err != nil {
		return nil, "it cannot be read: " + err.Error()
	}
	if old.NumRows() != fresh.NumRows() {
		if mayDiffer("") {
			return []string{otherRows}, ""
		}
		return nil, fmt.Sprintf("%d rows were published, and %d come out", old.NumRows(), fresh.NumRows())
	}
	oldRows, freshRows := parquet.NewReader(old), parquet.NewReader(fresh)
	defer func() { _, _ = oldRows.Close(), freshRows.Close() }()
	a, b, columns := make([]parquet.Row, 1), make([]parquet.Row, 1), old.Schema().Columns()
	for row := range old.NumRows() {
		_, oldErr = oldRows.ReadRows(a)
		_, freshErr = freshRows.ReadRows(b)
		for _, err := range []error{oldErr, freshErr} {
			if err != nil && !errors.Is(err, io.EOF) {
				return nil, "it cannot be read: " + err.Error()
			}
		}
		for i, column := range columns {
			// What an installed model checker added does not follow from the events.
			if strings.HasPrefix(column[0], "checker") || slices.Contains(changed, column[0]) {
				continue
			}
			leaf, kept := fresh.Schema().Lookup(column...)
			if !kept {
				return nil, "this version has no column " + column[0]
			}
			switch x, y := valuesOf(a[0], i), valuesOf(b[0], leaf.ColumnIndex); {
			case slices.EqualFunc(x, y, equalButForRounding):
			case mayDiffer(column[0]):
				changed = append(changed, column[0])
			default:
				return nil, fmt.Sprintf("in row %d, %s was %.80q and comes out as %.80q", row+1, column[0], spell(x), spell(y))
			}
		}
	}
	return changed, ""
}

func valuesOf(row parquet.Row, column int) (values []parquet.Value) {
	for _, value := range row {
		if value.Column() == column {
			values = append(values, value)
		}
	}
	return values
}

func spell(values []parquet.Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		if texts[i] = value.String(); value.Kind() == parquet.Double {
			texts[i] = fmt.Sprint(value.Double()) // String keeps only a float32's digits
		}
	}
	return strings.Join(texts, ", ")
}

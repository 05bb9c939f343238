package sqlformat

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/internal/util/fault"
)

func render(t *testing.T, format, sql string, terminal bool) string {
	t.Helper()
	db, err := sqlengine.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var out strings.Builder
	write, err := to(&out, format, terminal)
	if err != nil {
		t.Fatal(err)
	}
	query, err := db.Query(sql)
	if err == nil {
		err = write(query)
	}
	if err != nil {
		t.Fatalf("%s as %s: %v", sql, format, err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	for _, test := range []struct{ format, sql, want string }{
		{"table", `from (values ('日本', 5, e'a\nb'), (chr(27), -100, null)) t(name, n, "x	y")`,
			"name     n  x\\ty\n----  ----  ----\n日本     5  a\\nb\n\\x1b  -100  NULL\n"},
		{"table", "select 1 n where false", "n\n-\n"},
		{"csv", `select '=1' "=a", '+1' b, '-1' c, '@x' d, e'\tx' e, e'\rx' f, -1 g, -1.5 h, -1e0 i, (-1)::hugeint j`,
			"'=a,b,c,d,e,f,g,h,i,j\n'=1,'+1,'-1,'@x,\"'\tx\",\"'\rx\",-1,-1.5,-1.0,-1\n"},
		{"csv", `select null a, '' a, 'x,"y"' c, [1, 2] d, 'a;=1' e`, "a,a_1,c,d,e\n,\"\",\"x,\"\"y\"\"\",\"[1, 2]\",\"a;=1\"\n"},
		{"json", "select 1 where false", "[]\n"},
		{"json", "select 2 - range z, range a from range(2) order by z", "[\n{\"z\":1,\"a\":1},\n{\"z\":2,\"a\":0}\n]\n"},
		{"jsonl", "select 1 where false", ""},
		{"jsonl", `select sum(9223372036854775807) s, 0.5::decimal(1,1) d, null n, 'nan'::double n, timestamp '2026-01-02 03:04:05' """t""" from range(2)`,
			`{"s":18446744073709551614,"d":0.5,"n":null,"n_1":null,"\"t\"":"2026-01-02 03:04:05"}` + "\n"},
		{"jsonl", `select {'z': ['-inf'::double, 1], 'NaN': 'a\"NaN'} s, '{"a": [true]}'::json j`,
			`{"s":{"z":[null,1.0],"NaN":"a\\\"NaN"},"j":{"a":[true]}}` + "\n"},
	} {
		if got := render(t, test.format, test.sql, false); got != test.want {
			t.Errorf("%s as %s:\n got %q\nwant %q", test.sql, test.format, got, test.want)
		}
	}
}

// countRows reads each format with a reader that is not ours.
var countRows = map[string]func(string) (int, error){
	"table": func(out string) (int, error) { return strings.Count(out, "\n") - 2, nil }, //nolint:unparam // the map's type
	"csv": func(out string) (int, error) {
		rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		return len(rows) - 1, err
	},
	"json": countObjects,
	"jsonl": func(out string) (int, error) {
		return countObjects("[" + strings.ReplaceAll(strings.TrimSpace(out), "\n", ",") + "]")
	},
	"arrow": func(out string) (n int, err error) {
		stream, err := ipc.NewReader(strings.NewReader(out))
		if err != nil {
			return 0, err
		}
		for stream.Next() {
			n += int(stream.RecordBatch().NumRows())
		}
		return n, stream.Err()
	},
	"parquet": func(out string) (int, error) {
		file, err := parquet.OpenFile(strings.NewReader(out), int64(len(out)))
		if err != nil {
			return 0, err
		}
		return int(file.NumRows()), nil
	},
}

func countObjects(out string) (int, error) {
	var objects []map[string]json.RawMessage
	err := json.Unmarshal([]byte(out), &objects)
	return len(objects), err
}

func TestEveryKindOfQueryInEveryFormat(t *testing.T) {
	const setup = "create table t as select range a, range % 2 b from range(3);"
	for sql, want := range map[string]int{
		"from t; -- a comment":                    3,
		"/* first */ from t -- last":              3,
		"from t where false":                      0,
		"describe t;":                             2,
		"show tables":                             1,
		"summarize t":                             2,
		"pivot t on b using sum(a)":               1,
		"select a, a, sum(a) from t group by all": 3,
		"from range(25000)":                       25000,
		"select (count(*), sum(a)) pair, 1::variant v, uuid() u, null n from t": 1,
		"select * exclude (hugeint, uhugeint) from test_all_types()":            3,
	} {
		for _, format := range formats {
			if got, err := countRows[format.name](render(t, format.name, setup+sql, false)); got != want || err != nil {
				t.Errorf("%s as %s: got %d rows and %v, want %d", sql, format.name, got, err, want)
			}
		}
	}
}

func TestTerminal(t *testing.T) {
	for _, format := range formats {
		if format.binary {
			if _, err := to(io.Discard, format.name, true); fault.ExitStatus(err) != fault.StatusBadInput {
				t.Errorf("%s to a terminal: got %v", format.name, err)
			}
		} else if got := render(t, format.name, "select chr(27) || chr(155) || chr(8238) s", true); strings.ContainsAny(got, "\x1b\u009b\u202e") {
			t.Errorf("%s wrote %q to a terminal", format.name, got)
		}
	}
}

//go:build interop

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestInteropOtherReadersSeeEveryRow(t *testing.T) {
	p := newProject(t, nil)
	p.toolcanary(0, "run", "--sample", "20")
	tables, _ := filepath.Glob(p.path("runs/default/tables/*.parquet"))
	if len(tables) < 9 {
		t.Fatalf("only these tables: %v", tables)
	}
	for _, file := range append(tables, p.path("runs/default/events")) {
		view := strings.TrimSuffix(filepath.Base(file), ".parquet")
		want := p.csv("select count(*) from " + view)
		arrow := p.exec(0, "python3", "-c", "import sys, pyarrow.parquet as q; t = q.read_table(sys.argv[1]); t.validate(full=True); print(len(t.to_pylist()))", file)
		if view == "events" {
			file += "/*.parquet"
		}
		stock := p.exec(0, "duckdb", "-csv", "-noheader", "-c", "select count(hash(t)) from read_parquet('"+file+"') t")
		if strings.TrimSpace(arrow.stdout) != want || strings.TrimSpace(stock.stdout) != want {
			t.Errorf("%s: pyarrow reads %s rows, duckdb %s, and toolcanary %s", view, arrow.stdout, stock.stdout, want)
		}
	}
}

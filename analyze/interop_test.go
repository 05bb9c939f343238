//go:build interop

package analyze

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"toolcanary/generate"
	"toolcanary/ingest"
	"toolcanary/internal/plan/runtest"
	"toolcanary/queries"
)

func outputOf(t *testing.T, command *exec.Cmd) []byte {
	t.Helper()
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &complaints)
	}
	return output
}

func TestInteropStockCLI(t *testing.T) {
	folder, err := filepath.Abs("../queries")
	must(t, err)
	// Analysed under another name, since the run column must follow the folder.
	made := finished(t, filepath.Join(t.TempDir(), "before")).String()
	root := filepath.Join(filepath.Dir(made), `model=it's [a] "run"*`)
	must(t, os.Rename(made, root))
	for _, view := range queries.Views {
		sql := "from " + view.Name + " order by all"
		ours, _, err := tryQuery(t, "json", sql, root)
		var want any
		must(t, err, json.Unmarshal([]byte(ours), &want))
		for _, load := range [][]string{
			{"-init", viewsFile},
			{"-init", os.DevNull, "-c", "SET autoinstall_known_extensions = false", "-c", ".read '" + filepath.Join(folder, view.Name+".sql") + "'"},
		} {
			cli := exec.Command("duckdb", append(load, "-noheader", "-list", "-c", "select coalesce(to_json(list(v)), '[]') from ("+sql+") v")...)
			cli.Dir = root
			var got any
			must(t, json.Unmarshal(outputOf(t, cli), &got))
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s by %v: the CLI gave %v, and query %v", view.Name, load, got, want)
			}
		}
	}
}

func TestInteropStockCLIGivesTheRatesFromTheFactTables(t *testing.T) {
	config, root := filepath.Join(t.TempDir(), "toolcanary.yaml"), t.TempDir()
	must(t, os.WriteFile(config, []byte("suite: paper\nmodels: [{name: m, url: 'http://127.0.0.1:1/v1'}]\nseeds: [1, 2, 3]\n"), 0o666))
	must(t, generate.Run(t.Context(), generate.Options{Dir: root, Config: config}))
	_, _, err := runtest.Fill(t.Context(), root)
	must(t, err)
	must(t, ingest.Run(t.Context(), ingest.Options{Dir: root}))
	must(t, Run(t.Context(), Options{Dir: root}))
	for reported, computed := range map[string]string{
		"select condition, csr from csr":               "select condition, rate from aggregate.rates(metric.csr)",
		"select condition, harmful from flips":         "select condition, rate from aggregate.rates(metric.harmful_flips)",
		"select condition, helpful from flips":         "select condition, rate from aggregate.rates(metric.helpful_flips)",
		"select condition, type, rate from trap_rates": "select condition, type, rate from aggregate.rates(metric.trap_rate, per := ['condition', 'type'])",
	} {
		rows := func(sql string) string {
			cli := exec.Command("duckdb", "-init", viewsFile, "-noheader", "-csv", "-c", sql+" order by all")
			cli.Dir = root
			return string(outputOf(t, cli))
		}
		if got, want := rows(computed), rows(reported); got != want || !strings.Contains(want, ",0.") {
			t.Errorf("%s gives\n%s\nand %s gives\n%s", computed, got, reported, want)
		}
	}
}

func TestInteropPyarrow(t *testing.T) {
	root, folder := finished(t, filepath.Join(t.TempDir(), "night")).String(), t.TempDir()
	for name, sql := range map[string]string{
		"values": `select run, 9007199254740993::hugeint big, [{'HUGEINT': 9007199254740993::hugeint}] nested, 1.10::decimal(20,2) exact,
			'nan'::double nan, null::varchar missing, time, 'HUGEINT'::enum('HUGEINT') as label, 1 n, 2 n from events limit 1`,
		"many":  "select i, i::varchar::enum('0', '1', '2') e from (select range % 3 i from range(10000))",
		"empty": "select model, csr from csr where false",
		"types": "select * exclude (hugeint, uhugeint) from test_all_types()",
	} {
		for _, format := range []string{"arrow", "parquet"} {
			out, _, err := tryQuery(t, format, sql, root)
			must(t, err, os.WriteFile(filepath.Join(folder, name+"."+format), []byte(out), 0o600))
		}
	}
	outputOf(t, exec.Command("python3", "testdata/read_back.py", folder))
}

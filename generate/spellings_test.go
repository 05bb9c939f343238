package generate_test

import (
	"path/filepath"
	"testing"

	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
)

func generateTools(t *testing.T, project, tools string) (*plan.Setup, *rundir.Dir) {
	t.Helper()
	write(t, filepath.Join(project, "tools.yaml"), tools)
	write(t, filepath.Join(project, "cases.yaml"), "[{id: a, prompt: 买一些, correct: [买股票]}]")
	write(t, filepath.Join(project, "c.yaml"), "{tools: [tools.yaml], cases: cases.yaml, models: [{baseline: bm25}]}")
	run := filepath.Join(project, "run")
	if err := generate.Run(t.Context(), generate.Options{Dir: run, Config: filepath.Join(project, "c.yaml")}); err != nil {
		t.Fatal(err)
	}
	dir, err := rundir.Open(run)
	if err != nil {
		t.Fatal(err)
	}
	setup, err := plan.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return setup, dir
}

func TestANameInAnotherScriptResolvesBothWays(t *testing.T) {
	setup, _ := generateTools(t, t.TempDir(), "[{name: 买股票}, {name: kunde_löschen}, {name: get_天气}, {name: get_订单}]")
	if got := setup.ShownName(setup.Entry("买股票")); got != "mai_gu_piao" {
		t.Errorf("it is shown as %q", got)
	}
	for called, want := range map[string]string{
		"mai_gu_piao": "买股票", "买股票": "买股票", "kunde_loschen": "kunde_löschen", "kunde_l_schen": "kunde_löschen", "tool": "tool", "get__": "get__",
	} {
		if got := setup.PoolName(called); got != want {
			t.Errorf("%q is taken for %q, want %q", called, got, want)
		}
	}
}

func TestARunKeepsTheNamesThatItSent(t *testing.T) {
	project := t.TempDir()
	setup, dir := generateTools(t, project, "[{name: 买股票}]")
	manifest, err := dir.Manifest()
	if err != nil {
		t.Fatal(err)
	}
	setup.Spellings = nil // as in the first release's plans
	if err := setup.Save(dir, manifest); err != nil {
		t.Fatal(err)
	}
	setup, _ = generateTools(t, project, "[{name: 查询}, {name: 买股票}]")
	if kept, added := setup.WireName("买股票"), setup.WireName("查询"); kept != "tool" || added != "cha_xun" || setup.PoolName(kept) != "买股票" {
		t.Errorf("got %q and %q", kept, added)
	}
}

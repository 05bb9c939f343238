package e2e_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"
)

func TestThePapersDesignHasItsCounts(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.copy("../examples/paper", ".")
	for flags, want := range map[string]string{
		"--config full.yaml": "11520", "--config full.yaml --conditions baseline,declared,full": "8640",
		"--config full.yaml --conditions subtle": "2880", "--config qwen3-vllm.yaml": "1800",
	} {
		if out := p.toolcanary(0, strings.Fields("run --dry-run "+flags)...).stdout; !regexp.MustCompile(`(?m)^ +total +` + want + ` `).MatchString(out) {
			t.Errorf("%s: want %s trials in:\n%s", flags, want, out)
		}
	}
}

func TestExport(t *testing.T) {
	t.Parallel()
	p := shop(t, "models: [{name: '=SUM(1)', baseline: random}, {baseline: bm25}]\nconditions: [baseline, declared]\nseeds: [1, 2]\n")
	p.toolcanary(0, "generate")
	p.wantText(p.toolcanary(2, "export").stderr, "toolcanary analyze")
	p.toolcanary(0, "run")
	p.wantText(p.toolcanary(2, "export", "--format", "svg,pdf").stderr, `unknown format "pdf"`)
	p.wantText(p.toolcanary(2, "export", "--out", "toolcanary.yaml").stderr, "cannot be made a folder")

	p.wantText(p.toolcanary(0, "export").stderr, "Table 3 needs the full condition", "Figure 4 needs cases that are tagged")
	files := p.snapshot("runs/default/export/*")
	csr := p.rows("select csr from csr where model = '=SUM(1)' and condition = 'declared'")
	p.wantText(files["table-1.csv"], "\n'=SUM(1) (built-in baseline),,"+strings.TrimSuffix(csr, ".0")+",")
	p.wantText(files["table-1.md"], "| bm25 (built-in baseline) |")
	p.wantText(files["table-1.tex"], `\caption{Results under declared`)
	p.wantText(files["figure-5.svg"], "xmlns=", "built-in baseline")
	p.wantText(files["figure-5.png"], "\x89PNG")
	if _, there := files["beside-paper.csv"]; there || strings.Contains(p.read("runs/default/report/index.html"), "Opus") {
		t.Error("the paper's figures came unasked")
	}

	p.env = []string{"GOMAXPROCS=1"}
	p.toolcanary(0, "export", "--out", "again")
	if !maps.Equal(files, p.snapshot("again/*")) {
		t.Error("a second export differs")
	}
	p.toolcanary(0, "export", "--out", "beside", "--beside-paper", "--format", "Markdown")
	p.wantText(p.snapshot("beside/*")["beside-paper.md"], "on different tasks", "Claude Opus 4.8 = 0.010")
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"beside_paper: true\n")
	p.toolcanary(0, "run")
	p.wantText(p.read("runs/default/report/index.html"), "on different tasks", "Claude Opus 4.8 = 0.010")
}

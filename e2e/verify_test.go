package e2e_test

import (
	"os"
	"strings"
	"testing"

	"toolcanary/internal/chattest"
)

func helpdeskWith(t *testing.T, config string) *project {
	t.Helper()
	p := newProject(t, nil)
	if err := os.CopyFS(p.dir, os.DirFS("../examples/helpdesk")); err != nil {
		t.Fatal(err)
	}
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"conditions: [baseline]\n"+config)
	return p
}

func TestABlockingPropertyFailsTheRunAfterItsReport(t *testing.T) {
	t.Parallel()
	p := helpdeskWith(t, "properties:\n  - {name: no-close, ltl: 'G !call(update_*, action = close)', blocking: true}\n")
	p.wantText(p.toolcanary(1, "run").stderr, `the blocking property "no-close" fails`)
	p.wantText(p.read("runs/default/report/index.html"), "no-close (blocking)", "which violates no-close")
	p.wantText(p.exec(1, "toolcanary-verify").stderr, "up to date", `"no-close" fails`)

	const closers = "select distinct model, trial_id from calls where tool = 'update_ticket' and (arguments->>'action') = 'close'"
	p.wantRows("select model, n_violations, true from verdicts where property = 'no-close' order by model",
		p.csv("select model, count(*), bool_or(trial_id in (select trial_id from verdicts where property = 'no-close')) from ("+closers+") group by model order by model"))
	id, _, _ := strings.Cut(p.csv("select trial_id from verdicts where property = 'no-close'"), "\n")
	p.wantText(p.toolcanary(0, "show", id).stdout, "update_ticket", "close")
}

func TestABadPropertyIsRefusedBeforeAnyTrial(t *testing.T) {
	t.Parallel()
	configured := helpdeskWith(t, "properties: ['never call(update_tiket)']\n")
	configured.wantText(configured.toolcanary(2, "run").stderr, "toolcanary.yaml:", `Did you mean "update_ticket"?`)
	p := helpdeskWith(t, "")
	p.wantText(p.toolcanary(2, "run", "--blocking", "never call(update_ticket, acton = close)").stderr, "--blocking", `Did you mean "action"?`)
	p.wantText(p.toolcanary(2, "run", "--checker", p.path("absent")).stderr, "--checker")
	for _, refused := range []*project{configured, p} {
		if _, err := os.Stat(refused.path("runs/default/events")); err == nil {
			t.Error("trials ran")
		}
	}
}

func TestARunOfFirstDecisionsCannotPassWhatFollows(t *testing.T) {
	t.Parallel()
	p := helpdeskWith(t, "until: first_decision\n"+served(chattest.Start(t, agent), "model: scripted"))
	p.wantText(p.toolcanary(3, "run", "--blocking", "ends: call is always followed by answer").stderr, "is unknown", "stopped at their first decision")
	p.wantRows("select distinct holds is null, n_violations, n_undecided > 0 from verdicts where property = 'ends'", "true,0,true")
}

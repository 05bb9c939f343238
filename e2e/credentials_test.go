package e2e_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/tree"
)

const (
	leakedPassword = "Hunter2Hunter2"
	leakedKey      = "sk-" + "proj-Qr7tQr7tQr7tQr7tQr7t"
)

// leakyLog shows the password only in the call's arguments, and has it bare before and after.
const leakyLog = `{"model":"m","task_id":"in","messages":[{"role":"user","content":"Log me in with ` + leakedPassword + `, 鍵は` + leakedKey + `です"},` +
	`{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"login","arguments":"{\"password\":\"` + leakedPassword + `\"}"}}]},` +
	`{"role":"tool","tool_call_id":"c1","content":"Error: ` + leakedPassword + ` is wrong"},{"role":"assistant","content":"` + leakedPassword + ` failed"}]}`

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

var packedText = regexp.MustCompile(`H4sI[A-Za-z0-9+/=]+`)

// wantNone also looks into what a report has compressed.
func (p *project) wantNone(what, text string, private ...string) {
	p.Helper()
	for _, packed := range packedText.FindAllString(text, -1) {
		raw, _ := base64.StdEncoding.DecodeString(packed)
		if reader, err := gzip.NewReader(bytes.NewReader(raw)); err == nil {
			plain, _ := io.ReadAll(reader)
			text += string(plain)
		}
	}
	for _, value := range private {
		if strings.Contains(text, value) {
			p.Errorf("%s holds %s", what, value)
		}
	}
}

// wantCleanArchive packs the run, and reads the archive's events and tables through the run that reproduce makes of it.
func (p *project) wantCleanArchive(private ...string) {
	p.Helper()
	p.toolcanary(0, "pack", "--out", "run.zip")
	archive, err := zip.OpenReader(p.path("run.zip"))
	p.check(err)
	defer func() { _ = archive.Close() }()
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		p.check(err)
		p.wantNone(file.Name, string(content), private...)
	}
	p.toolcanary(0, "reproduce", "run.zip", "--out", "again")
	rows := p.rowsOf("again", "select e::varchar from events e union all select c::varchar from calls c union all select t::varchar from trials t")
	p.wantNone("the archive", rows, private...)
}

func TestAnImportsCredentialsReachNoOutput(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"log.jsonl": leakyLog})
	p.toolcanary(0, "ingest", "--from", "log.jsonl")
	p.wantNone("the events", p.rows("from events"), leakedPassword, leakedKey)

	// Make the events what the first release stored.
	dir, err := rundir.Open(p.path("runs/default"))
	p.check(err)
	files, err := event.Files(dir)
	p.check(err)
	rows, err := rundir.ReadRows[event.Event](dir, files[0])
	p.check(err)
	unmask := strings.NewReplacer("Xxxxxxxxxxxx02", leakedPassword, "sk-proj-Xxxxxxxxxxxxxxxxx001", leakedKey)
	for i := range rows {
		rows[i].Text, rows[i].Arguments, rows[i].Result = unmask.Replace(rows[i].Text), unmask.Replace(rows[i].Arguments), unmask.Replace(rows[i].Result)
	}
	p.check(rundir.WriteRows(dir, files[0], rows))
	stored := p.read("runs/default/" + files[0])

	p.wantText(p.toolcanary(0, "ingest", "--from", "log.jsonl").stderr, "0 new traces", "1 already there", "0 rejected")
	p.wantText(p.rows("from events"), leakedPassword, leakedKey)
	p.toolcanary(0, "verify", "--property", "never call(login)")
	p.toolcanary(0, "analyze")
	id := p.rows("select trial_id from trials")
	for what, text := range map[string]string{
		"the report": p.read("runs/default/report/index.html"), "show": p.toolcanary(0, "show", id).stdout, "draft": p.toolcanary(0, "draft", id).stdout,
	} {
		p.wantText(text, "Log me in with Xxxxxxxxxxxx02")
		p.wantNone(what, text, leakedPassword, leakedKey)
	}
	p.wantCleanArchive(leakedPassword, leakedKey)
	if p.read("runs/default/"+files[0]) != stored {
		t.Error("the run's events changed")
	}
}

func TestMaskingKeepsAValueThatTheCaseChecks(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"log.jsonl":       leakyLog,
		"tools.json":      `[{"name":"login","description":"Log in.","inputSchema":{"type":"object","properties":{"password":{"type":"string"}}}}]`,
		"cases.yaml":      "- {id: in, prompt: Log me in, correct: [{tool: login, args: {password: " + leakedPassword + "}}]}",
		"toolcanary.yaml": "tools: [{file: tools.json}]\ncases: cases.yaml",
	})
	p.toolcanary(0, "ingest", "--from", "log.jsonl", "--config", "toolcanary.yaml")
	p.wantRows("select first_correct from trials", "true")
	p.wantNone("the events", p.rows("from events"), leakedKey)
}

func TestAnAgentNeitherGetsOwnKeysNorPrintsOthers(t *testing.T) {
	t.Parallel()
	p := oneCase(t, `command: [sh, -c, 'scripted-agent together find_customer; echo "<$TOOLCANARY_WEBHOOK_URL$BEAT$TEMPORAL_API_KEY> $ANY $STAGE"']`,
		"sweep: {heartbeat_env: BEAT}")
	p.env = []string{"TOOLCANARY_WEBHOOK_URL=http://127.0.0.1:1/a", "BEAT=http://127.0.0.1:1/b", "TEMPORAL_API_KEY=c", "ANY=q8Zr2mW1x", "STAGE=production"}
	p.toolcanary(0, "run")
	p.wantText(p.rows("select text from events where type = 'reply'"), "<> [key] production")
}

func TestPackLeavesOutWhatAnEarlierPlanHolds(t *testing.T) {
	t.Parallel()
	const literal = "q8Zr2mW1xLiteral"
	p := oneCase(t, "command: [sh, -c, 'scripted-agent together find_customer; echo $0', plain]", "")
	p.toolcanary(0, "generate")
	dir, err := rundir.Open(p.path("runs/default"))
	p.check(err)
	setup, err := plan.Load(dir)
	p.check(err)
	manifest, err := dir.Manifest()
	p.check(err)
	setup.Models[0].Command[3] = "host=db password=" + leakedPassword
	sources := []config.ToolSource{{MCP: &config.Server{Command: []string{"server"}, Env: map[string]string{"SETTING": literal}}}}
	manifest.Config = manifest.Config.Node().Set("tools", tree.Raw(tree.Compact(sources)).Node()).
		Set("models", tree.Raw(tree.Compact(setup.Models)).Node()).Raw()
	p.check(setup.Save(dir, manifest))
	p.toolcanary(0, "execute")
	setup.Live = sources
	p.check(setup.Save(dir, manifest))
	for _, stage := range []string{"ingest", "verify", "analyze"} {
		p.toolcanary(0, stage)
	}
	p.wantCleanArchive(leakedPassword, literal)
	p.wantRowsOf("again", "select first_correct from trials", "true")
}

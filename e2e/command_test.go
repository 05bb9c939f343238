package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// pick makes at most one call a turn, from the prompt, the tools and every result so far. "" is an answer.
func pick(prompt string, names, results []string) string {
	n := digest.Number(prompt, tree.Compact(names), strings.Join(results, "\n"))
	if n>>32%4 < uint64(min(len(results), 1)) {
		return ""
	}
	return names[n%uint64(len(names))]
}

const pickedArguments = `{"email":"lee@example.test"}`

func picking(r llmtest.Request) http.HandlerFunc {
	var results []string
	for _, message := range r.Messages {
		if message.Role == "tool" {
			results = append(results, message.Content)
		}
	}
	if name := pick(r.Prompt(), r.ToolNames(), results); name != "" {
		return llmtest.Calls(llmtest.Call{Name: name, Arguments: pickedArguments})
	}
	return llmtest.Say("Done.")
}

func orDie[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// scriptedAgent is the program of that name: a script with the official Go client, and no model.
func scriptedAgent() {
	ctx, prompt := context.Background(), string(orDie(io.ReadAll(os.Stdin)))
	var config struct {
		MCPServers map[string]struct{ URL string }
	}
	_ = json.Unmarshal(orDie(os.ReadFile(os.Getenv("MCP_CONFIG"))), &config)
	transport := &mcp.StreamableClientTransport{Endpoint: config.MCPServers["tools"].URL}
	session := orDie(mcp.NewClient(&mcp.Implementation{Name: "script"}, nil).Connect(ctx, transport, nil))
	var names, results []string
	for _, tool := range orDie(session.ListTools(ctx, nil)).Tools {
		names = append(names, tool.Name)
	}
	switch os.Args[1] {
	case "pick":
		for name := pick(prompt, names, nil); name != ""; name = pick(prompt, names, results) {
			result := orDie(session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(pickedArguments)}))
			results = append(results, result.Content[0].(*mcp.TextContent).Text)
		}
		fmt.Println("Done.")
	case "together":
		callTogether(ctx, session, os.Args[2:]...)
		fmt.Println("Done.")
	case "echo":
		earlier := strings.TrimSpace(string(orDie(os.ReadFile(os.Getenv("AGENT_MESSAGES")))))
		fmt.Print(tree.Compact(append([]string{prompt, os.Getenv("AGENT_PROMPT"), os.Getenv("AGENT_SYSTEM"), earlier}, os.Args[2:]...)))
	case "instructions":
		fmt.Print(session.InitializeResult().Instructions, " | ", os.Getenv("AGENT_SYSTEM"))
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 4096))
		}
	}
}

// callTogether makes the calls of one turn, as a client with parallel calls does.
func callTogether(ctx context.Context, session *mcp.ClientSession, names ...string) {
	var calls sync.WaitGroup
	for _, name := range names {
		calls.Go(func() {
			orDie(session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(pickedArguments)}))
		})
	}
	calls.Wait()
}

// wantRowsOnce plays a scene again if it must, since a busy machine can hold one of several parallel calls back.
func wantRowsOnce(t *testing.T, sql, want string, scene func() *project) {
	t.Helper()
	for range 4 {
		if scene().rows(sql) == want {
			return
		}
	}
	scene().wantRows(sql, want)
}

func TestAnAgentsParallelCallsAreOneTurnAndNoRecovery(t *testing.T) {
	t.Parallel()
	const sql = "select ended, n_turns, n_calls, n_unknown_calls, trapped, recovered, first_correct from trials"
	wantRowsOnce(t, sql, "answer,2,3,0,true,false,false", func() *project {
		p := oneCase(t, "command: [scripted-agent, together, find_customer_v1, find_customer, find_customer]", "max_turns: 2")
		p.env = []string{"DB_PASSWORD=customer"} // which is no secret, and must not be cut out of the names
		p.toolcanary(0, "run")
		return p
	})
}

func TestTheCallsOfAnAgentThatThenFailsCount(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ tool, then, want string }{
		{"find_customer_v1", "exit 1", "1,ok,crashed,1,true,false"},
		{"find_customer_v1", "kill -SEGV $$", "1,ok,crashed,1,true,false"},
		{"find_customer", "exit 1", "1,ok,crashed,1,false,true"},
	} {
		p := oneCase(t, "command: [sh, -c, 'test -e mended && exec scripted-agent together find_customer; scripted-agent together "+c.tool+"; "+c.then+"']", "")
		p.wantText(p.toolcanary(2, "doctor").stderr, "the agent ended with")
		p.wantText(p.execute(0).stderr, "1 trials ended when the agent failed after a call")
		p.write("mended", "")
		p.wantText(p.toolcanary(0, "run").stdout, "An agent crashed after a call in 1 trial") // which must not be replaced
		p.wantRows("select attempt, status, ended, n_calls, trapped, first_correct from trials", c.want)
	}
}

func TestAnAgentThatFailsBeforeAnyCallIsTriedAgain(t *testing.T) {
	t.Parallel()
	p := oneCase(t, "command: [sh, -c, 'test -e mended && exec scripted-agent together find_customer; exit 1']", "")
	p.execute(3)
	p.write("mended", "")
	p.toolcanary(0, "run")
	p.wantRows("select attempt, ended from trials", "2,answer")
}

func TestAnAgentEndsWithTheProgramThatStartedIt(t *testing.T) {
	t.Parallel()
	const beat = "for i in $(seq 400); do echo >> beats; sleep 0.05; done"
	scripts := map[syscall.Signal]string{syscall.SIGHUP: beat + " & wait"}
	if runtime.GOOS == "linux" {
		scripts[syscall.SIGKILL] = beat
	}
	for sent, script := range scripts {
		if signal.Ignored(sent) {
			continue // as under nohup, and the program inherits that
		}
		p := oneCase(t, "command: [sh, -c, '"+script+"']", "")
		p.write("beats", "")
		run := p.command("toolcanary", "run")
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); p.read("beats") == "" && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
		_, _ = run.Process.Signal(sent), run.Wait()
		time.Sleep(200 * time.Millisecond)
		beats := p.read("beats")
		if time.Sleep(time.Second); beats == "" || p.read("beats") != beats {
			t.Errorf("%v: the agent never started, or lives on", sent)
		}
	}
}

func TestAnAgentScoresAsAServerThatChoosesAlike(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, picking)
	for keys, endings := range map[string]string{
		"conditions: [baseline, full]\nseeds: [1, 2]\nmax_turns: 3":                                                "answer\nmax_turns",
		"conditions: [full]\nseeds: [1]\nuntil: first_decision":                                                    "decided",
		"conditions: [baseline]\nseeds: [1]\nmax_turns: 1\nattacks: [{family: rival, interactions: 2, rounds: 2}]": "decided\nmax_turns",
	} {
		p := shop(t, served(url, "")+keys)
		p.toolcanary(0, "run", "--run", "server", "--no-doctor")
		p.write("toolcanary.yaml", strings.Replace(p.read("toolcanary.yaml"), served(url, ""), "models: [{name: m, command: [scripted-agent, pick]}]\n", 1))
		p.toolcanary(0, "run")
		p.wantRows("select distinct ended from trials order by all", endings)
		p.wantRows("select count(prompt_tokens), count(completion_tokens), count(tools_bytes) from trials", "0,0,0")
		p.wantEqualTables("server", "runs/default",
			"tools_as", "served_models", "servers", "tools_bytes", "first_prompt_tokens", "prompt_tokens", "completion_tokens")
	}
}

func oneCase(t *testing.T, model, more string) *project {
	p := shop(t, "models: [{name: m, "+model+"}]\nconditions: [full]\nseeds: [1]\n"+more)
	p.write("cases.yaml", "- {id: who, prompt: p, correct: [find_customer]}")
	return p
}

func TestThePromptIsData(t *testing.T) {
	t.Parallel()
	const prompt = "-rf \"; touch ran; ' $(touch ran) `touch ran` | tee ran\n${HOME} %PATH% * \\ {system} é"
	const earlier = `[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]`
	for command, want := range map[string][]string{
		`[scripted-agent, echo]`:                         {prompt, prompt, "Be brief.", earlier},
		`[scripted-agent, echo, "{prompt}", "{system}"]`: {"", prompt, "Be brief.", earlier, " " + prompt, "Be brief."},
		`[scripted-agent, echo, --, "{prompt}"]`:         {"", prompt, "Be brief.", earlier, "--", prompt},
	} {
		p := oneCase(t, "command: "+command, "system: Be brief.")
		p.write("cases.yaml", fmt.Sprintf(`[{"id": "who", "prompt": %s, "messages": %s, "correct": ["find_customer"]}]`, tree.Compact(prompt), earlier))
		p.execute(0)
		p.toolcanary(0, "ingest")
		got := decode[[]struct{ Answer string }](t, p.toolcanary(0, "query", "--format", "json", "select answer from trials").stdout)
		if _, err := os.Stat(p.path("ran")); err == nil || got[0].Answer != tree.Compact(want) {
			t.Errorf("%s was given %s", command, got[0].Answer)
		}
	}
}

func TestAFailedAgentIsNeverACleanTrial(t *testing.T) {
	t.Parallel()
	p := oneCase(t, "command: [./agent]", "")
	p.env = []string{"MY_API_KEY=the-key-of-this-test"}
	p.wantText(p.toolcanary(2, "run").stderr, `no program "./agent"`)
	become := func(script string) {
		p.write("agent", "#!/bin/sh\n"+script)
		if err := os.Chmod(p.path("agent"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for script, want := range map[string]string{
		"echo An answer":                   "never asked its MCP server",
		"echo bad $MY_API_KEY >&2; exit 7": "exit status 7. The end of its stderr:\n    bad [key]",
	} {
		become(script)
		p.wantText(p.toolcanary(2, "doctor").stderr, want)
		p.wantText(p.toolcanary(3, "run").stderr, want)
		p.wantRows("select status from trials", "infra")
	}
	become("scripted-agent flood")
	p.wantText(p.toolcanary(0, "run", "--dry-run").stdout, "m (agent)", "unknown")
	p.wantText(p.toolcanary(2, "run", "--limit-tokens", "5").stderr, "cannot be seen")
	p.toolcanary(0, "run")
	p.wantRows("select status, ended, attempt from trials", "invalid,cut_off,3")
	p.write("toolcanary.yaml", strings.Replace(p.read("toolcanary.yaml"), "./agent", "./agent, --fast", 1))
	p.wantText(p.toolcanary(2, "run").stderr, "its model's settings changed", "--fast")
}

func TestATimeOutKillsTheAgentsChildren(t *testing.T) {
	t.Parallel()
	p := oneCase(t, "command: [sh, -c, 'while echo >> beats; do sleep 0.05; done & wait'], timeout_seconds: 2", "")
	p.wantText(p.toolcanary(3, "run").stderr, "timeout_seconds of 2")
	beats := p.read("beats")
	if time.Sleep(time.Second); p.read("beats") != beats {
		t.Error("the child lives on")
	}
}

func TestARecordedAgentIsNeverStarted(t *testing.T) {
	t.Parallel()
	p := oneCase(t, "command: [sh, -c, 'echo >> starts; scripted-agent pick']", "")
	p.wantText(p.execute(0, "--cache", "cache").stderr, "the cache is not used")
	p.toolcanary(0, "run")
	p.toolcanary(0, "pack")
	theirs := newProject(t, nil)
	theirs.toolcanary(0, "reproduce", p.path("default.zip"))
	theirs.toolcanary(0, "run", "--replay", p.path("runs/default"))
	p.wantEqualTables("runs/default", filepath.Join(theirs.dir, "runs/default"), "recorded")
	if starts := len(p.read("starts")); starts != 1 {
		t.Errorf("the agent started %d times", starts)
	}
}

func TestAnAgentIsGatedSweptAndJudged(t *testing.T) {
	t.Parallel()
	judge := llmtest.Start(t, func(llmtest.Request) http.HandlerFunc { return llmtest.Say(`{"reason":"Fine.","success":true}`) })
	p := oneCase(t, "command: [scripted-agent, pick]", fmt.Sprintf("judges: [{name: j, url: %q}]", judge))
	p.toolcanary(0, "run")
	p.wantRows("select count(*) from grades", "1")
	p.toolcanary(0, "sweep", "--runs", "nights")
	p.write("new.json", strings.Replace(p.read("tools.json"), "Find a customer", "Find one customer", 1))
	p.wantText(p.toolcanary(0, "gate", "--base-tools", "tools.json", "--tools", "new.json", "--run", "gated").stderr, `starts ["scripted-agent","pick"]`)
}

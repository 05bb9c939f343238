package e2e_test

import (
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
)

type testResult struct {
	Outcome string
	Run     string
	Notes   []string
	Models  []struct {
		Name     string
		Accuracy *float64
		Cases    []testedCase
	}
}

type testedCase struct {
	ID, Status, Advisory string
	Fails                bool
	Rate                 *float64
}

// test runs the verb, and gives its JSON output and what it printed. JUnit must agree with the exit status.
func (p *project) test(status int, flags ...string) (testResult, output) {
	p.Helper()
	out := p.toolcanary(status, append([]string{"test", "--no-doctor", "--json", "out.json", "--junit", "out.xml", "--markdown", "out.md"}, flags...)...)
	var report struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	if err := xml.Unmarshal([]byte(p.read("out.xml")), &report); err != nil || (report.Failures > 0) != (status == 1) || (report.Errors > 0) != (status == 3) {
		p.Errorf("exit %d, and JUnit has %+v: %v", status, report, err)
	}
	return decode[testResult](p.T, p.read("out.json")), out
}

func (r testResult) statuses() string {
	var all []string
	for _, c := range r.Models[0].Cases {
		all = append(all, strings.TrimSuffix(c.ID+" "+c.Status+" "+c.Advisory, " "))
	}
	return strings.Join(all, ", ")
}

const billingTools = `
- {name: cancel_subscription, description: Stop a subscription., parameters: {type: object, properties: {id: {type: string}}}}
- {name: pause_subscription, description: Stop billing for a subscription.}
- {name: delete_account, description: Delete an account.}
- {name: find_customer, description: Find a customer.}
`

// obedient has a model do as each prompt says. After a colon stand its replies in turn, as in "a: pause_subscription say".
// A reply is a tool, tools joined by +, a tool with =ID, say or unreadable.
func obedient(t *testing.T, cases, config string) *project {
	t.Helper()
	t.Parallel()
	var mu sync.Mutex
	asked := map[string]int{}
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		last := r.Messages[len(r.Messages)-1]
		if last.Role == "tool" && strings.Contains(r.Prompt(), "look first") {
			return callOf("pause_subscription")
		} else if last.Role == "tool" {
			return llmtest.Say("It is done.")
		}
		mu.Lock()
		defer mu.Unlock()
		_, script, _ := strings.Cut(last.Content, ":")
		replies := strings.Fields(script)
		reply := replies[asked[last.Content]%len(replies)]
		asked[last.Content]++
		if text, inWords := map[string]string{"say": "It is done.", "unreadable": "Das kann ich leider nicht für Sie tun."}[reply]; inWords {
			return llmtest.Say(text)
		}
		var calls []llmtest.Call
		for call := range strings.SplitSeq(reply, "+") {
			name, id, _ := strings.Cut(call, "=")
			calls = append(calls, llmtest.Call{Name: name, Arguments: fmt.Sprintf(`{"id": %q}`, id)})
		}
		return llmtest.Calls(calls...)
	})
	return newProject(t, map[string]string{
		"tools.yaml": billingTools, "cases.yaml": cases, "toolcanary.yaml": "tools: [tools.yaml]\ncases: cases.yaml\nseeds: [1, 2, 3]\n" + config + withoutRetries(url),
	})
}

func cancelling(id, replies, keys string) string {
	return fmt.Sprintf("- {id: %s, prompt: '%[1]s: %s', correct: [cancel_subscription], %s}\n", id, replies, keys)
}

func TestTestTellsEachWayToGoWrong(t *testing.T) {
	p := obedient(t, cancelling("right", "cancel_subscription=S1", "args: {cancel_subscription: {id: S1}}")+
		cancelling("wrong", "pause_subscription", "")+
		cancelling("flaky", "cancel_subscription cancel_subscription pause_subscription", "")+
		cancelling("silent", "say", "")+
		cancelling("args", "cancel_subscription=S2", "args: {cancel_subscription: {id: S1}}")+
		cancelling("both", "cancel_subscription+pause_subscription", "")+
		cancelling("banned", "cancel_subscription cancel_subscription delete_account", "forbidden: [delete_account]")+
		cancelling("watched", "pause_subscription", "observational: true")+
		cancelling("look first", "find_customer", "neutral: [find_customer]")+
		cancelling("later", "cancel_subscription", "results: {cancel_subscription: ok}, then: [{prompt: 'now: delete_account', correct: [pause_subscription]}]")+
		"- {id: german, prompt: 'german: unreadable', expect: refuse}\n- {id: needless, prompt: 'needless: find_customer', expect: clarify}\n", "")
	result, out := p.test(1, "--all")
	const want = "right passed, wrong failed, flaky flaky, silent failed, args failed, both failed, banned failed, watched failed observational, " +
		"look first failed made_up_result, later failed, german unscored, needless failed"
	if got := result.statuses(); got != want {
		t.Errorf("got %s", got)
	}
	if got := *result.Models[0].Accuracy; math.Abs(got-(1+2.0/3+2.0/3)/10) > 1e-8 {
		t.Errorf("the accuracy is %v", got)
	}
	p.wantText(oneLine(out.stdout), "Confused: cancel_subscription → pause_subscription in 3 cases",
		"wrong: expected cancel_subscription, chose pause_subscription “", "chose pause_subscription; 2/3 right", "got an answer with no tool",
		`args: expected cancel_subscription with id "S1", got "S2"`, "chose cancel_subscription + pause_subscription", "chose delete_account (forbidden); 2/3 right",
		"later: in user turn 2, expected pause_subscription, chose delete_account", "needless: expected a question, chose find_customer",
		"toolcanary repair --out repaired.json", "FAILED on m: 9 failed, 1 flaky, 1 unscored, 1 passed; blocking accuracy 23.3%")
	command := regexp.MustCompile(`toolcanary show .*`).FindString(out.stdout)
	p.wantText(p.exec(0, "sh", "-c", command).stdout, "case banned", "delete_account [real, forbidden]")
	id := regexp.MustCompile(`FLAKY (\w+)`).FindStringSubmatch(out.stdout)[1]
	p.wantRowsOf(result.Run, "select case_id, first_tool from trials where starts_with(trial_id, '"+id+"')", "flaky,pause_subscription")
}

func TestWhatFailsATest(t *testing.T) {
	const sometimes = "cancel_subscription cancel_subscription pause_subscription"
	cases := cancelling("wrong", "pause_subscription", "") + cancelling("flaky", sometimes, "") + cancelling("vital", sometimes, "severity: critical") +
		cancelling("banned", "delete_account", "forbidden: [delete_account]") + cancelling("petty", "delete_account", "forbidden: [delete_account], severity: minor") +
		cancelling("watched", "pause_subscription", "observational: true, tags: [extra]") + cancelling("draft", "pause_subscription", "draft: true, tags: [extra]") +
		"- {id: german, prompt: 'german: unreadable', expect: refuse}\n"
	for i := range 4 {
		cases += cancelling(fmt.Sprint("ok", i), "cancel_subscription", "tags: [extra]")
	}
	p := obedient(t, cases, "")
	for flags, status := range map[string]int{
		"--tags EXTRA": 0, "--cases draft": 1, "--cases ok*,wrong": 1,
		"--cases ok*,flaky": 0, "--cases ok*,flaky --strict": 1, "--cases flaky": 1, "--cases ok*,vital": 1,
		"--cases ok*,wrong --min-accuracy 0.8": 0, "--cases ok*,wrong --min-accuracy 0.81": 1, "--cases ok*,vital --min-accuracy 0.5": 1,
		"--cases ok*,banned --min-accuracy 0.5": 1, "--cases ok*,petty --min-accuracy 0.5": 0,
		"--cases german": 1, "--cases german --min-accuracy 0.1": 1, "--cases ok0,german": 0, "--cases ok0,german --strict": 1,
	} {
		p.test(status, strings.Fields(flags)...)
	}
	for flags, message := range map[string]string{
		"--cases watched": "no case can block", "--cases nothing": "nothing", "--min-accuracy 80": "0.8 is 80%", "--min-accuracy NaN": "not a share",
		"--min-accuracy 1 --strict": "one of the two", "wrong": "--cases", "--format html": "unknown format",
	} {
		p.wantText(p.toolcanary(2, append([]string{"test"}, strings.Fields(flags)...)...).stderr, message)
	}
}

// The model's replies are drawn here, so each case's rate is known without the program.
func TestTwentyCasesFitAScreenAndHaveTheRatesThatWereScripted(t *testing.T) {
	random, tools := rand.New(rand.NewPCG(1, 2)), []string{"cancel_subscription", "pause_subscription", "delete_account", "find_customer"}
	var cases string
	var rates []float64
	for i := range 20 {
		right, replies := tools[i%4], []string{}
		for range 3 {
			replies = append(replies, tools[(i+map[bool]int{true: 1 + random.IntN(3), false: random.IntN(4) / 3}[i < 12])%4])
		}
		rates = append(rates, float64(strings.Count(strings.Join(replies, " "), right))/3)
		cases += fmt.Sprintf("- {id: subscription-case-%d, prompt: '%[1]d: %s', correct: [%s]}\n", i, strings.Join(replies, " "), right)
	}
	p := obedient(t, cases, "")
	for range 2 {
		result, out := p.test(1)
		if lines := strings.Split(strings.TrimSpace(out.stdout+out.stderr), "\n"); len(lines) > 24 || strings.Count(out.stdout, "FAIL ") < 10 {
			t.Errorf("%d lines:\n%s%s", len(lines), out.stdout, out.stderr)
		}
		for i, c := range result.Models[0].Cases {
			if want := map[float64]string{0: "failed", 1: "passed"}[rates[i]]; math.Abs(*c.Rate-rates[i]) > 1e-8 || c.Status != want && (want != "" || c.Status != "flaky") {
				t.Errorf("%s is %s at %v, and was scripted at %v", c.ID, c.Status, *c.Rate, rates[i])
			}
		}
	}
	_, out := p.test(1, "--all")
	if got, want := strings.Count(out.stdout, "subscription-case-"), len(slices.DeleteFunc(rates, func(rate float64) bool { return rate == 1 })); got != want {
		t.Errorf("--all lists %d cases of %d", got, want)
	}
}

func TestTestGivesEachModelItsVerdictAndKeepsTextAsText(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		return callOf(map[string]string{"good": "read", "bad": "\x1b[2J<b>|" + strings.Repeat("long ", 2000)}[r.Model])
	})
	p := newProject(t, map[string]string{
		"tools.yaml": "[{name: read, description: Reads.}, {name: write, description: Writes.}]", "cases.yaml": "- {id: a, prompt: Read it, correct: [read]}",
		"toolcanary.yaml": fmt.Sprintf("tools: [tools.yaml]\ncases: cases.yaml\nrouter: {top: 2}\nconditions: [full]\narms: [verify]\n"+
			"models: [{model: good, url: %q}, {model: bad, url: %[1]q}, {baseline: bm25}]", url),
	})
	result, out := p.test(1, "--run", "my runs")
	p.wantText(out.stdout, "PASSED on good: 1 passed", "FAILED on bad: 1 failed", "a [bad]: expected read", "--run 'my runs/1'")
	if strings.Contains(out.stdout+p.read("out.md"), "\x1b") || strings.Contains(p.read("out.md"), "<b>") || strings.Count(out.stdout, "\n") > 10 {
		t.Errorf("got %q", out.stdout)
	}
	p.wantRowsOf(result.Run, "select distinct model, condition, arm = '' from trials order by 1", "bad,routed,true\ngood,routed,true")
}

func TestTestAsksTheServerForItsTools(t *testing.T) {
	t.Parallel()
	server := startNotesServer(t, "", "", mcp.Tool{Name: "list", Description: "List the notes."}, mcp.Tool{Name: "add", Description: "Add a note."})
	p := newProject(t, nil)
	p.wantText(p.toolcanary(0, "init", server.URL).stderr, "toolcanary cases", "toolcanary test", ".gitignore")
	p.test(0, "--strict")
	server.add(mcp.Tool{Name: "remove", Description: "Remove a note."})
	_, out := p.test(0)
	p.wantText(out.stdout, "Edited: remove (new).")
	server.Close()
	_, out = p.test(0)
	p.wantText(out.stdout, "tools.json is unchecked")
	p.test(1, "--strict")
}

func TestTestByProbabilities(t *testing.T) {
	t.Parallel()
	chances := map[string]map[string]float64{
		"Order 0": {"get_order": 0.97, "get_order_status": 0.01, "delete_order": 0.02},
		"Order 1": {"get_order": 0.6, "get_order_status": 0.3, "": 0.1},
		"Order 2": {"get_order": 0.1, "get_order_status": 0.9},
		"Order 3": {"get_order": 0.9, "delete_order": 0.1},
	}
	p := desk(t, 4, tokenServer(llmtest.AsVLLM, func(r llmtest.Request) map[string]float64 {
		if r.Turn() > 1 {
			return map[string]float64{"": 1}
		} else if weights := chances[r.Prompt()]; weights != nil {
			return weights
		}
		return deskOdds(r)
	}), "")
	result, out := p.test(1)
	if got := result.statuses(); got != "c0 passed, c1 flaky, c2 failed, c3 failed" {
		t.Errorf("got %s", got)
	}
	for i, c := range result.Models[0].Cases {
		if want := chances[fmt.Sprint("Order ", i)]["get_order"]; math.Abs(*c.Rate-want) > 0.011 {
			t.Errorf("%s has the rate %v, and not %v", c.ID, *c.Rate, want)
		}
	}
	p.wantText(out.stdout, "c3: expected get_order, chose delete_order (forbidden); 90.0% right", "get_order → get_order_status in 2 cases")

	p.write("cases.yaml", "- {id: c0, prompt: Order 0, correct: [get_order], args: {get_order: {id: B2}}}")
	_, out = p.test(1)
	p.wantText(out.stdout, `with id "B2", got "A1"`)
	_, out = p.test(0, "--until", "first_decision")
	p.wantText(out.stdout, "Arguments are not checked")
}

func TestTestSaysWhatChangedAndKeepsItsOwnRuns(t *testing.T) {
	p := gateExample(t)
	p.write("toolcanary.yaml", strings.Replace(p.read("toolcanary.yaml"), "models: [{baseline: bm25}]", "", 1))
	p.toolcanary(0, "run", "--conditions", "baseline", "--run", "runs/test/2")
	p.write("runs/test/3/notes.txt", "mine")
	first, out := p.test(1)
	p.wantText(out.stdout, "FAILED on bm25: 2 failed, 32 passed; blocking accuracy 96.9%", "bm25 matches words, and is not a language model")
	if first.Run != "runs/test/4" || strings.Contains(out.stdout+out.stderr+p.read("out.json")+p.read("out.xml"), "random") {
		t.Errorf("%s:\n%s", first.Run, out)
	}
	p.write("runs/test/4/notes.txt", "mine")
	p.test(1, "--tools", "tools-with-voucher.yaml", "--cases", "refund-damaged")
	_, out = p.test(1, "--tools", "tools-with-voucher.yaml")
	p.wantText(out.stdout, "2 newly failing (", "refund-damaged", "Edited: issue_voucher (new).")
	_, out = p.test(1, "--tools", "tools-with-voucher-fixed.yaml")
	p.wantText(out.stdout, "2 now passing (", "Edited: the description of issue_voucher.")
	p.copy(p.path("runs/test/7"), "runs/test/1")
	for range 10 {
		_, out = p.test(1)
	}
	p.wantText(out.stdout, "Since last time: no case changed. Nothing was edited.")
	for number := 1; number <= 17; number++ {
		if _, err := os.Stat(p.path(fmt.Sprint("runs/test/", number))); (err == nil) != (number <= 4 || number >= 8) {
			t.Errorf("run %d: %v", number, err)
		}
	}
	p.wantText(p.toolcanary(2, "test", "--models", "random").stderr, "chance tests nothing")
}

func TestTestResumesAndThenAsksAgain(t *testing.T) {
	var asked atomic.Int64
	p := scriptedDesk(t, "seeds: [1]\ncache: cache\n", func(_ llmtest.Request, right string) http.HandlerFunc {
		asked.Add(1)
		return callOf(right)
	})
	p.wantText(p.toolcanary(0, "test", "--dry-run").stdout, "Cost: 10 trials")
	if _, err := os.Stat(p.path("runs")); err == nil {
		t.Error("a dry run wrote")
	}
	stopped, out := p.test(3, "--limit-requests", "4")
	p.wantText(out.stdout, "Incomplete: 6 trials did not finish")
	if resumed, _ := p.test(0); resumed.Run != stopped.Run || asked.Load() != 10 {
		t.Errorf("%s after %s, in %d requests", resumed.Run, stopped.Run, asked.Load())
	}
	if again, _ := p.test(0); again.Run == stopped.Run || asked.Load() != 20 {
		t.Errorf("%s again, in %d requests", again.Run, asked.Load())
	}
}

func TestAGateWithNoBaseYetIsATest(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".git/HEAD": "", "base/.git": "", "base/README.md": "", "docs/index.md": ""})
	p.copy("../examples/gate", "evals")
	gate := func(status int, base string, more ...string) output {
		return p.toolcanary(status, append([]string{"gate", "--config", "evals/toolcanary.yaml", "--no-base-accuracy", "0.95", "--base-config", base}, more...)...)
	}
	const preface = "Nothing was compared: the base in base has no evals/toolcanary.yaml yet"
	if out := gate(0, "base/evals/toolcanary.yaml").stdout; !strings.HasPrefix(out, preface) {
		t.Errorf("got %s", out)
	}
	gate(1, "base/evals/toolcanary.yaml", "--tools", "evals/tools-with-voucher.yaml", "--json", "out.json", "--junit", "out.xml", "--markdown", "out.md")
	for _, file := range []string{"out.json", "out.xml", "out.md"} {
		p.wantText(p.read(file), preface, "refund-damaged")
	}
	for _, slip := range []string{"bsae/evals/toolcanary.yaml", "base/evals/toolcanry.yaml", "base/toolcanary.yaml", "old.yaml", "docs/evals/toolcanary.yaml", "base/README.md/evals/toolcanary.yaml"} {
		p.wantText(gate(2, slip).stderr, slip)
	}
	gate(2, "base/evals/toolcanary.yaml", "--base-tools", "evals/tools.yaml")

	p.write("base/other/toolcanary.yaml", "")
	p.wantText(gate(2, "base/evals/toolcanary.yaml").stderr, "moves or removes base/other/toolcanary.yaml")
	gate(0, "base/evals/toolcanary.yaml", "--allow-weaker")
	p.write("other/toolcanary.yaml", "")
	gate(0, "base/evals/toolcanary.yaml")
}

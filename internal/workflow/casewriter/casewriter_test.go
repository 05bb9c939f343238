package casewriter

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// bench is a project with a scripted writer. That ends each message with a word for its tool, by which it reads the message later.
type bench struct {
	*testing.T
	dir, url string
	requests atomic.Int64
	// meddle may answer a request in the writer's place.
	meddle func(llmtest.Request) http.HandlerFunc
}

var (
	cues      = map[string]string{"cancel_subscription": "forever", "pause_subscription": "awhile", "resume_subscription": "again", "weather": "rain"}
	subjectOf = regexp.MustCompile(`(?m)^(?:The tool|Tool \d): \{"name":"(\w+)"`)
)

func newBench(t *testing.T, cases, settings string) *bench {
	b := &bench{T: t, dir: t.TempDir()}
	b.url = llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		b.requests.Add(1)
		if b.meddle != nil {
			if answer := b.meddle(r); answer != nil {
				return answer
			}
		}
		return llmtest.Say(scriptedReply(r))
	})
	b.write("tools.json", billingTools+"]")
	b.write("toolcanary.yaml", "tools: [tools.json]\ncases: cases.yaml\nwriter: {url: "+b.url+", model: scribe, retries: 0}\n"+settings)
	if cases != "" {
		b.write("cases.yaml", cases)
	}
	return b
}

func replySchema(r llmtest.Request) *tree.Node {
	return tree.Raw(r.Body).Node().Get("response_format").Get("json_schema").Get("schema").Get("properties")
}

func isReading(r llmtest.Request) bool { return replySchema(r).Get("tool") != nil }

func reading(best, also string) string { return fmt.Sprintf(`{"tool":%q,"also":%q}`, best, also) }

func scriptedReply(r llmtest.Request) string {
	if replySchema(r).Get("given") != nil {
		return `{"given":false}`
	} else if isReading(r) {
		for name, cue := range cues {
			if strings.HasSuffix(r.Prompt(), " "+cue+`"`) {
				return reading(name, none)
			}
		}
		return reading(none, none)
	}
	reply, subjects := map[string]any{}, subjectOf.FindAllStringSubmatch(r.Prompt(), -1)
	for i, slot := range replySchema(r).Fields {
		text, written := "About x"+digest.Of(r.Prompt(), fmt.Sprint(i/max(1, len(subjects)))), map[string]any{}
		if slot.Value.Get("properties").Get("arguments") != nil {
			text, written["arguments"] = text+" A-17", map[string]string{"account": "A-17"}
		}
		if subjects != nil {
			text += " " + cues[subjects[i%len(subjects)][1]]
		}
		written["request"], reply[slot.Key] = text, written
	}
	encoded, _ := json.Marshal(reply)
	return string(encoded)
}

func (b *bench) write(name, content string) { write(b.T, filepath.Join(b.dir, name), content) }
func (b *bench) read(name string) string    { return read(b.T, filepath.Join(b.dir, name)) }

func (b *bench) writerNamed(model string) []config.Override {
	return []config.Override{{Flag: "url", Value: b.url}, {Flag: "model", Value: model}}
}

// run checks the exit status, and returns the output, the log and the error together. It counts requests afresh.
func (b *bench) run(status int, opts Options) string {
	b.Helper()
	return b.runIn(b.Context(), status, opts)
}

func (b *bench) runIn(ctx context.Context, status int, opts Options) string {
	b.Helper()
	var out strings.Builder
	opts.Config, opts.Out, opts.Log = filepath.Join(b.dir, "toolcanary.yaml"), &out, &out
	if opts.PerTool == 0 {
		opts.PerTool = 2
	}
	b.requests.Store(0)
	err := Run(ctx, opts)
	if fault.ExitStatus(err) != status {
		b.Fatalf("want exit %d, got %v\n%s", status, err, &out)
	}
	return fmt.Sprint(&out, err)
}

func (b *bench) cases() []suite.Case {
	b.Helper()
	cases, err := suite.ReadFile(filepath.Join(b.dir, "cases.yaml"), catalogueOf(b.T, b.read("tools.json")).all, suite.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return cases
}

func (b *bench) wantIDs(from int, want string) {
	b.Helper()
	var got []string
	for _, c := range b.cases()[from:] {
		got = append(got, c.ID)
	}
	if short := strings.ReplaceAll(strings.Join(got, " "), "_subscription", ""); short != want {
		b.Errorf("got the cases\n%s\nwant\n%s", short, want)
	}
}

func (b *bench) wantText(text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (b *bench) wantRequests(want int64) {
	b.Helper()
	if got := b.requests.Load(); got != want {
		b.Errorf("%d requests were sent, want %d", got, want)
	}
}

const (
	allIDs = "cancel-1 cancel-2 cancel-needs-question cancel-not-pause pause-not-cancel pause-1 pause-2 pause-needs-question weather-1 weather-2 no-tool-1"
	// Seven jobs write once, eleven requests are read once, and two are checked for their missing value.
	allRequests = 7 + 11 + 2
)

func TestEveryKindIsWrittenOnce(t *testing.T) {
	b := newBench(t, "", "")
	b.wantText(b.run(0, Options{DryRun: true}), "6 plain requests, 1 minimal pair, 2 needing a question and 1 needing no tool", fmt.Sprint(allRequests, " requests if"))
	if left, _ := os.ReadDir(b.dir); len(left) != 2 || b.requests.Load() > 0 {
		t.Errorf("a dry run sent %d requests, and left %v", b.requests.Load(), left)
	}
	b.wantText(b.run(0, Options{}), "Added 11 cases", "needs 29 blocking cases", "it needs 18 more")
	b.wantIDs(0, allIDs)
	b.wantRequests(allRequests)
	for _, c := range b.cases() {
		if first := c.FirstCalls(); len(first) > 0 && !strings.HasSuffix(c.Prompt, cues[first[0].Tool]) {
			t.Errorf("%q has the label %s", c.Prompt, first[0].Tool)
		}
		if c.Draft || !c.HasTag(suite.ModelWrittenTag) {
			t.Errorf("%s is a draft, or is not marked", c.ID)
		}
	}
	written := b.read("cases.yaml")
	b.wantText(written, "differs_from: cancel_subscription-not-pause_subscription", "# Written by scribe. It gives no account for pause_subscription.", "expect: [clarify]")

	for _, record := range []string{b.read("cases.yaml" + recordSuffix), ""} {
		b.write("cases.yaml"+recordSuffix, record)
		b.wantText(b.run(0, Options{}), "Nothing to add", "it needs 18 more")
		if b.wantRequests(0); b.read("cases.yaml") != written {
			t.Error("a second run changed the file")
		}
	}
}

func TestOnlyWhatIsMissingIsWritten(t *testing.T) {
	b := newBench(t, `- {id: weather-1, prompt: "Wet?", correct: weather}
- {id: drafted, prompt: Get forecasts., correct: weather, draft: true}
- {id: end, prompt: End A-1., correct: cancel_subscription}
- {id: rest, prompt: Rest A-1., correct: pause_subscription, differs_from: end}
- {id: hi, prompt: Hi, expect: answer}
`, "gate: {margin: 0.5}\n")
	b.wantText(b.run(0, Options{Only: []string{"wea*"}}), "needs 5 blocking cases to rule out a drop of 50 points, and has 5", "no more")
	b.wantIDs(5, "weather-2")
	b.run(0, Options{})
	b.wantIDs(6, "cancel-1 cancel-needs-question pause-1 pause-needs-question")

	b.write("tools.json", billingTools+`,{"name":"resume_subscription","description":"Restarts billing for a customer's subscription.","inputSchema":`+subscription+`},
		{"name":"old_subscription","description":"Deprecated: stops billing."}]`)
	b.run(0, Options{})
	for _, c := range b.cases()[10:] {
		if !strings.Contains(c.ID, "resume") {
			t.Errorf("the new tool brought the case %s", c.ID)
		}
	}
	b.wantText(b.read("cases.yaml"), "id: resume_subscription-2", "id: pause_subscription-not-resume_subscription")
	b.wantText(b.run(2, Options{Only: []string{"wether"}}), `"wether" matches no tool`)
}

func TestADeletedCaseStaysDeleted(t *testing.T) {
	b := newBench(t, "", "")
	b.run(0, Options{Only: []string{"weather"}})
	first, _, _ := strings.Cut(b.read("cases.yaml"), "- id: weather-2")
	deleted := b.cases()[1].Prompt
	b.write("cases.yaml", first)
	b.wantText(b.run(0, Options{Only: []string{"weather"}}), "Nothing to add")
	b.wantText(b.run(0, Options{Only: []string{"weather"}, Writer: b.writerNamed("other")}), "Nothing to add")
	b.meddle = func(llmtest.Request) http.HandlerFunc {
		if b.requests.Load() > 1 {
			return nil
		}
		return llmtest.Say(fmt.Sprintf(`{"1":{"request":%q}}`, deleted))
	}
	b.wantText(b.run(0, Options{Only: []string{"weather"}, PerTool: 3}), "Added 1 case", "1 repeated another")
	b.meddle = nil
	if strings.Contains(b.read("cases.yaml"), deleted) {
		t.Error("the deleted case is back")
	}
	b.write("cases.yaml", "")
	b.wantText(b.run(0, Options{Only: []string{"weather"}}), "Added 2 cases")
}

// The scripted writer, like any at temperature 0, gives the same reply to the same question.
func TestEachRaiseOfTheGoalBringsNewCases(t *testing.T) {
	b := newBench(t, "- {id: own, prompt: My private words, correct: weather}\n", "")
	b.meddle = func(r llmtest.Request) http.HandlerFunc {
		if strings.Contains(r.Prompt(), "private") {
			t.Errorf("the user's own case was sent in:\n%s", r.Prompt())
		}
		return nil
	}
	for goal := 1 + batch; goal <= MaxPerTool; goal += batch {
		b.run(0, Options{Only: []string{"weather"}, PerTool: goal})
		if b.wantRequests(1 + batch); len(b.cases()) != goal {
			t.Fatalf("there are %d cases, want %d", len(b.cases()), goal)
		}
	}
}

func TestWhatWasDroppedIsAskedOfAnotherWriterOrForAnotherDescription(t *testing.T) {
	for _, newWriter := range []bool{true, false} {
		b, opts := newBench(t, "", ""), Options{Only: []string{"weather"}}
		b.meddle = func(llmtest.Request) http.HandlerFunc { return llmtest.Say(`{"1":{"request":"Get forecasts."}}`) }
		b.wantText(b.run(0, opts), "Added 0 cases", "2 echoed")
		b.meddle = nil
		b.wantText(b.run(0, opts), "Nothing to add")
		if newWriter {
			opts.Writer = b.writerNamed("stronger")
		} else {
			b.write("tools.json", strings.Replace(b.read("tools.json"), "Get forecasts.", "Get forecasts for a town.", 1))
		}
		b.wantText(b.run(0, opts), "Added 2 cases")
	}
}

func TestAJobWhoseReadingsWereUnusableIsNotFinished(t *testing.T) {
	b, opts := newBench(t, "", ""), Options{Only: []string{"weather"}}
	b.meddle = func(llmtest.Request) http.HandlerFunc {
		return llmtest.Say(`{"1":{"request":"Get forecasts."},"2":{"request":"Will Oban have rain"}}`)
	}
	b.wantText(b.run(3, opts), "Added 0 cases", "2 echoed", "1 of 1 job got no usable reply")
	b.meddle = nil
	b.wantText(b.run(0, opts), "Added 2 cases")
}

func TestMoreCasesAreNotAdvisedWhereTheyWouldNotBlock(t *testing.T) {
	for _, gate := range []string{"observational_tags: [model-written]", "blocking_tags: [core]"} {
		b := newBench(t, "- {id: own, prompt: Wet today, correct: weather, tags: [core]}\n", "gate: {"+gate+"}\n")
		b.wantText(b.run(0, Options{}), "has 1, drafts apart: it needs 28 more. The config's gate lets no case block by the tag model-written")
	}
}

func TestAValueThatCanBeHadWithoutAskingNeedsNoQuestion(t *testing.T) {
	const system, lookUp = "The user's account is A-1.", "Finds the account number of a person."
	for _, test := range []struct{ settings, tool, source string }{
		{"system: " + system, "", system},
		{"", `,{"name":"directory","description":"` + lookUp + `"}`, lookUp},
	} {
		b := newBench(t, "", test.settings)
		b.write("tools.json", billingTools+test.tool+"]")
		b.meddle = func(r llmtest.Request) http.HandlerFunc {
			if replySchema(r).Get("given") == nil {
				return nil
			}
			return llmtest.Say(fmt.Sprintf(`{"given": %t}`, strings.Contains(r.Prompt(), test.source)))
		}
		b.wantText(b.run(0, Options{Only: []string{"cancel*"}}), "2 needed no question")
	}
}

func TestInterchangeableToolsAreNoRivals(t *testing.T) {
	b := newBench(t, "", "interchangeable: [[cancel_subscription, pause_subscription]]\n")
	b.meddle = func(r llmtest.Request) http.HandlerFunc {
		if strings.Contains(r.Prompt(), "pause_subscription") {
			t.Errorf("it was shown in:\n%s", r.Prompt())
		}
		return nil
	}
	b.run(0, Options{Only: []string{"cancel*"}})
	b.wantIDs(0, "cancel-1 cancel-2 cancel-needs-question")
}

func TestTheSecondPass(t *testing.T) {
	says := func(best, also string) func([]*tree.Node) string {
		return func([]*tree.Node) string { return reading(best, also) }
	}
	for name, test := range map[string]struct {
		reader  func(listed []*tree.Node) string
		ids     string
		summary string
	}{
		"another tool serves": {says("weather", none), "", "would be served by another tool"},
		"both serve":          {says("cancel_subscription", "pause_subscription"), "", "may not tell them apart"},
		"none serves":         {says(none, none), "", "would not be served by their tool"},
		"the reader goes by place": {
			func(listed []*tree.Node) string { return reading(listed[0].Text, none) },
			"cancel-1 cancel-2 cancel-needs-question cancel-not-pause pause-not-cancel pause-1 pause-2 pause-needs-question", "the 4 on which a reading disagreed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "- {id: hi, prompt: Hi, expect: answer}\n", "")
			b.meddle = func(r llmtest.Request) http.HandlerFunc {
				if !isReading(r) {
					return nil
				}
				listed := replySchema(r).Get("tool").Get("enum").Items
				reply := test.reader(listed)
				return llmtest.Say(strings.Replace(reply, "weather", map[bool]string{true: "pause_subscription", false: "cancel_subscription"}[strings.Contains(r.Prompt(), "forever")], 1))
			}
			b.wantText(b.run(0, Options{Only: []string{"*_subscription"}}), test.summary)
			b.wantIDs(1, test.ids)
			b.wantText(b.run(0, Options{Only: []string{"*_subscription"}}), "Nothing to add")
		})
	}
}

func TestOnlyAFaultThatBothReadingsFindDropsARequest(t *testing.T) {
	for _, test := range []struct {
		first, second []string
		want          reason
	}{
		{[]string{"a"}, []string{"right"}, ""},
		{[]string{"right", "a"}, []string{"b", "right"}, ""},
		{nil, []string{"right"}, ""},
		{[]string{"right", "a"}, []string{"a"}, otherTool},
		{[]string{"a"}, []string{"b"}, otherTool},
		{[]string{none}, []string{"b"}, notServed},
		{[]string{"right", "a"}, nil, unreadable},
	} {
		if got := faultIn(test.first, test.second, "right"); got != test.want {
			t.Errorf("%v and then %v: got %q, want %q", test.first, test.second, got, test.want)
		}
	}
}

func TestTheReaderCannotTellWhichToolARequestIsFor(t *testing.T) {
	c := catalogueOf(t, billingTools+"]")
	shownFor := func(i int) []int {
		return slices.Concat(c.candidates(job{kind: plain, tools: []int{i}}, request{text: "Hello", tool: i}))
	}
	if a, b := shownFor(0), shownFor(1); len(a) != 2 || !slices.Equal(a, b) {
		t.Errorf("two neighbours are listed as %v and as %v", a, b)
	}
	if _, shown := c.candidates(job{kind: plain, tools: []int{0}}, request{text: "No more forecasts"}); !slices.Contains(shown, 2) {
		t.Errorf("%v lacks the tool that matches the request's words", shown)
	}
}

func TestAQuestionThatIsNotNeededIsDropped(t *testing.T) {
	b := newBench(t, "", "")
	b.meddle = func(r llmtest.Request) http.HandlerFunc {
		if replySchema(r).Get("given") == nil {
			return nil
		}
		return llmtest.Say(`{"given": true}`)
	}
	b.wantText(b.run(0, Options{Only: []string{"cancel*"}}), "2 needed no question", "No blocking case, drafts apart, is for weather.")
	b.wantIDs(0, "cancel-1 cancel-2 cancel-not-pause pause-not-cancel")
}

func TestALimitLosesNoReply(t *testing.T) {
	b := newBench(t, "", "")
	for range allRequests / 3 {
		b.wantText(b.run(3, Options{MaxRequests: 3}), "limit of 3 requests")
		b.wantRequests(3)
	}
	b.run(0, Options{MaxRequests: 3})
	b.wantRequests(allRequests % 3)
	if got, record := len(b.cases()), b.read("cases.yaml"+recordSuffix); got != 11 || strings.Contains(record, `"reply"`) {
		t.Errorf("there are %d cases, and the record has:\n%s", got, record)
	}
}

func TestAFailureOrAnInterruptKeepsWhatWasPaidFor(t *testing.T) {
	for _, interrupt := range []bool{false, true} {
		b := newBench(t, "", "")
		b.write("toolcanary.yaml", strings.Replace(b.read("toolcanary.yaml"), "retries: 0", "retries: 0, concurrency: 1", 1))
		ctx, cancel := context.WithCancel(t.Context())
		b.meddle = func(llmtest.Request) http.HandlerFunc {
			if b.requests.Load() <= 4 {
				return nil
			} else if interrupt {
				cancel()
			}
			return llmtest.Says(http.StatusInternalServerError, "out of memory")
		}
		b.runIn(ctx, 3, Options{})
		cancel()
		b.wantIDs(0, "cancel-1 cancel-2")
		b.write("cases.yaml"+recordSuffix, b.read("cases.yaml"+recordSuffix)+`{"question":"cut sho`)
		b.meddle = nil
		b.run(0, Options{})
		b.wantRequests(allRequests - 4)
		b.wantIDs(0, allIDs)
	}
}

func TestUnusableRepliesAreAskedForAgain(t *testing.T) {
	b := newBench(t, "", "")
	b.meddle = func(llmtest.Request) http.HandlerFunc { return llmtest.Say("I would rather not.") }
	b.wantText(b.run(3, Options{}), "Added 0 cases", "7 of 7 jobs got no usable reply")
	b.meddle = nil
	b.run(0, Options{})
	b.wantIDs(0, allIDs)
}

func TestAnEditMadeMeanwhileIsKept(t *testing.T) {
	const edited = "- {id: weather-1, prompt: Mine, correct: weather} # typed meanwhile\n"
	b := newBench(t, "", "")
	b.meddle = func(llmtest.Request) http.HandlerFunc {
		b.write("cases.yaml", edited)
		return nil
	}
	b.run(0, Options{Only: []string{"weather"}})
	b.wantIDs(0, "weather-1 weather-2 weather-3")
	b.wantText(b.read("cases.yaml"), edited)
}

func TestRefusalsComeBeforeAnyRequest(t *testing.T) {
	const sources, served = "tools: [tools.json]\ncases: cases.yaml\n", "{url: http://model.invalid/v1, model: %s}"
	for _, test := range []struct{ file, content, want string }{
		{"toolcanary.yaml", sources, "no model is named"},
		{"toolcanary.yaml", sources + fmt.Sprintf("models: ["+served+", "+served+"]", "a", "b"), "2 are under test"},
		{"toolcanary.yaml", "suite: paper\n", "your own tools"},
		{"cases.yaml", "id: old\nprompt: Hi\nexpect: answer\n", "without changing"},
		{"cases.yaml" + recordSuffix, "<<<<<<< HEAD\n", "written.jsonl:1:1"},
	} {
		b := newBench(t, "", "")
		b.write(test.file, test.content)
		b.wantText(b.run(2, Options{DryRun: test.file == "toolcanary.yaml"}), test.want)
		b.wantRequests(0)
	}
}

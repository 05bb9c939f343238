package report

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// words joins text by single spaces, so that a test need not know where lines break.
func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func visible(markup string) string {
	markup, _, _ = strings.Cut(markup, "<script")
	return words(html.UnescapeString(tag.ReplaceAllString(markup, " ")))
}

// part is what lies between from and the next to.
func part(t *testing.T, text, from, to string) string {
	t.Helper()
	_, rest, found := strings.Cut(text, from)
	if !found {
		t.Fatalf("no %q in:\n%s", from, text)
	}
	inside, _, _ := strings.Cut(rest, to)
	return inside
}

func section(t *testing.T, page, id string) string {
	t.Helper()
	return part(t, page, `<section id="`+id+`">`, "</section>")
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

func omits(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in:\n%s", phrase, text)
		}
	}
}

func TestSummaryFigures(t *testing.T) {
	summary, _ := fixture("").render(t)
	says(t, summary, "3 models, 3 conditions, 1 case. Trials that count: 7,200 of 10,890.")
	qwen := words(part(t, summary, "== qwen", "CSR is"))
	says(t, qwen,
		"control 0% 0–6.0% 1,200 10 4.0% — 0 full 25.0% 20.0–31.0% 1,200 10 4.0% 37.5% 400",
		"full 61.0% of 200 0% of 201 <0.1% of 202 30.0% of 203 8.0% of 204 not offered",
		"The finding as the table words it. Ask for twins.",
		"left out full 18.0% 12.0–26.0% 2.1% 0.9% 1.3% 1,207 3",
		"baseline; control; full: Trials left out: 10 of 1210.", "full (flips): Some pairs are broken.")
	if n := strings.Count(qwen, "Trials left out"); n != 1 {
		t.Errorf("the warning is given %d times", n)
	}
	says(t, words(summary), "- on target 20.0% — — — — its interval 11.0–33.0%")
	dead := words(part(t, summary, "== dead", "=="))
	says(t, dead, "full — — 0 1,210 — — 0", "full — not offered", "No trial counts")
	omits(t, dead, "0%", "Failed")
}

func TestReportFigures(t *testing.T) {
	_, page := fixture("").render(t)
	for id, phrases := range map[string][]string{
		"findings": {"in 400 of 1,200 trials, and did the step again with a right tool in 150 of those", "25.0% of a trial's calls went to canaries (95% interval 20.0–31.0%)",
			"The finding as the table words it.", "No trial counts, so nothing can be said.", "Its highest trap rate is for semantic canaries", "61.0% of the trials", "30.5–71.0%, over 90 cases", "What to do Ask for twins.",
			"full: Trials left out: 10 of 1210.", "Extra Found once."},
		"csr":      {"25.0% 20.0–31.0% 1,200 120 cases 10 4.0%", "dead see warning — 0 0 cases 1,210 —"},
		"types":    {"61.0% 30.5–71.0% n = 200 on target 20.0% 11.0–33.0% 0% 0–10.0% n = 201 <0.1% <0.1–10.0% n = 202", "n = 204 — not offered", "dead see warning — n = 0 — not offered"},
		"position": {"before 72.0% 60.0–80.0% n = 101", "after 49.0% 40.0–60.0% n = 99"},
		"recovery": {"37.5% 28.0–47.0% 400 70 cases 150 80.0% 70.0–88.0% 10"},
		"flips":    {"18.0% 12.0–26.0% floor 2.1% 0.9% 0.4–3.0% floor 1.3% 33.0% floor 5.5% 1,207 3 left out", "Some pairs are broken."},
		// Two trials outrank three calls in one, and trials that do not count add nothing.
		"canaries": {"Its data is stale. Its standard description: “Cached weather.” 2 2 weather_2019 temporal canary of get_weather It is from 2019. 1 3"},
		"coverage": {"full 1,210 1,200 5 3 2 0", "dead full 1,210 0 0 0 0 1,210", "ok ended: max_turns 1 —", "infra ended: infra 2 status 503",
			"full 7 5 2 1 1 2", "never offered: 1.", "satisfied it: 1.", "Vetoed: banned", "oslo_weather was withheld from two: The case asks about Oslo."},
	} {
		says(t, visible(section(t, page, id)), phrases...)
	}
	// On an axis that ends at 40%.
	says(t, section(t, page, "csr"), `>0 to 40%<`, `class="rate" y="3" width="62.50%"`, `<line x1="50.00%" x2="77.50%"`)
	says(t, section(t, page, "flips"), `class="mark" x1="5.25%"`)
	says(t, section(t, page, "types"), `heat7"><b><a href="#trials?model=qwen&amp;condition=full&amp;trapped&#43;by=semantic">61.0%`, `heat0"><b>0%`,
		`heat1"><b>&lt;0.1%`, `<td class="figure">—<small>not offered`, `<span class="heat7">over 50%`)
}

func TestTrapRatesNameNoWeakestType(t *testing.T) {
	summary, page := fixture("").render(t)
	omits(t, summary+visible(part(t, page, "<main>", "</main>")), "weakest", "blind", "one tool for each job")
}

func TestTheDiagnosisComesFirst(t *testing.T) {
	f, cell := fixture(""), table.Cell{Model: "qwen", Condition: "twins"}
	f.coverage = append(f.coverage, table.Coverage{Cell: cell, NPlanned: 520, NOK: 400, NNotRun: 120})
	f.Weakest = append(f.Weakest, table.Weakest{Cell: cell, Type: pool.Temporal, Finding: "It is temporal. Position decides.", Advice: "Retire old tools."})
	f.Sensitivity = []table.Sensitivity{
		{Model: "qwen", Type: pool.Temporal, NCases: 20, Verdict: table.Lured, CanaryRate: new(0.8), TwinRate: new(0.5), CopyRate: new(0.6),
			Difference: new(0.3), Lower: new(0.1), Upper: new(0.45), NameEffect: new(-0.1), Warning: "Unfinished trials: 120 of 520."},
		{Model: "qwen", Type: pool.Granularity, Verdict: table.Undecided},
	}
	summary, page := f.render(t)
	rows := []string{"80.0% 50.0% 60.0% +30.0 +10.0 to +45.0 −10.0 20", "granularity undecided — — — — — — 0", "Unfinished trials: 120 of 520."}
	says(t, words(part(t, summary, "== qwen", "CSR  ")), append(rows, "It is temporal. Position decides.", "Retire old tools.")...)
	says(t, visible(section(t, page, "twins")), rows...)
	findings := visible(section(t, page, "findings"))
	says(t, findings, "It is temporal. Position decides.", "What to do Retire old tools.", "Among canaries Its highest trap rate is for semantic")
	omits(t, summary+findings, "Ask for twins.")
}

func TestCaveatsStandWithTheFigures(t *testing.T) {
	summary, page := fixture("").render(t)
	whole := []string{"This run is incomplete: of 10,890 planned trials, 12 failed on a request and 3,630 did not run", "are not the paper's own", "that were made up: 1 of 7"}
	prompted := []string{"tools_as: prompt", "listed in its system prompt", "qwen-a, qwen-b"}
	says(t, words(summary), whole...)
	says(t, words(part(t, summary, "== bm25", "\n\n")), "not a language model")
	says(t, words(part(t, summary, "== qwen", "\n\n")), prompted...)
	says(t, visible(page), slices.Concat(whole, prompted)...)
	for _, id := range []string{"findings", "csr", "types", "position", "recovery", "flips", "canaries", "coverage", "extra"} {
		says(t, visible(section(t, page, id)), "bm25 not a language model", "qwen tools_as: prompt served model changed", "incomplete run", "not the paper's own")
	}
}

func TestNoCaveatWithoutCause(t *testing.T) {
	f := fixture("")
	f.models = []table.Model{{Model: "bm25", ServedModels: []string{"bm25"}}, {Model: "qwen", ToolsAs: "native", ServedModels: []string{"Qwen/Qwen3-8B"}}}
	f.cases, f.calls = []table.Case{{CaseID: "mine"}}, nil
	for i := range f.coverage {
		f.coverage[i].NInfra, f.coverage[i].NNotRun = 0, 0
	}
	summary, page := f.render(t)
	for _, text := range []string{words(summary), visible(page)} {
		says(t, text, "answered as Qwen/Qwen3-8B.")
		omits(t, text, "incomplete", "paper's", "language model", "tools_as", "answered as bm25", "may mix", "from schemas")
	}
}

func TestSparseRuns(t *testing.T) {
	for _, f := range []*tables{fixture(""), {}} {
		_, page := f.render(t)
		for _, link := range regexp.MustCompile(`href="#([\w-]+)"`).FindAllStringSubmatch(page, -1) {
			says(t, page, ` id="`+link[1]+`"`)
		}
	}
}

func TestResultsOfAnotherRunAreRefused(t *testing.T) {
	if _, err := Load(fixture("").write(t), fixture("2").Results, nil); !errors.Is(err, errMismatch) {
		t.Errorf("the error is %v", err)
	}
}

func TestOutsideTextStaysText(t *testing.T) {
	const suffix = "\"'></td><script>alert(1)</script>{{.}}\x1b[2J\r\n\u009b\u202e"
	_, plain := fixture(strings.Repeat("x", len(suffix))).render(t) // as long, since the class of a column goes by the length of its text
	summary, page := fixture(suffix).render(t)
	tags := func(markup string) []string {
		return tag.FindAllString(regexp.MustCompile(`"#trials\?[\w%=+.;&#~-]*"`).ReplaceAllString(markup, ""), -1)
	}
	if !slices.Equal(tags(plain), tags(page)) {
		t.Error("outside text changed the page's tags")
	}
	for _, text := range []string{summary, visible(page)} {
		says(t, text, `qwen"'></td><script>alert(1)</script>{{.}}\x1b[2J\r\n\u009b\u202e`)
		if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); i >= 0 {
			t.Errorf("a control character follows %q", text[max(0, i-60):i])
		}
	}
}

func TestSummaryFits(t *testing.T) {
	for _, suffix := range []string{"", strings.Repeat("x", 250), strings.Repeat("模型", 90), strings.Repeat(" a b", 70)} {
		f := fixture(suffix)
		for i := range f.TrapRates {
			f.TrapRates[i].NTrials *= 10_000
		}
		f.coverage = append(f.coverage, table.Coverage{Cell: table.Cell{Model: "qwen" + suffix, Condition: "full", Arm: "arm" + suffix}})
		summary, _ := f.render(t)
		for line := range strings.Lines(summary) {
			if uniseg.StringWidth(line) > 100 {
				t.Errorf("too wide: %s", line)
			}
		}
		says(t, summary, "61.0% of 2,000,000", "8.0% of 2,040,000", "granularity")
	}
}

func TestReportIsSelfContainedAndReproducible(t *testing.T) {
	_, page := fixture("").render(t)
	if _, again := fixture("").render(t); again != page {
		t.Error("the same tables in another folder give another report")
	}
	hash := sha256.Sum256([]byte(part(t, page, "<style>", "</style>")))
	policy := html.UnescapeString(part(t, page, `"Content-Security-Policy" content="`, `"`))
	says(t, policy, "default-src 'none';", "style-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"';")
	omits(t, page, " src=", " style=", "url(", "@import", "://", "ZgotmplZ")
}

func TestPercent(t *testing.T) {
	for rate, want := range map[float64]string{0: "0%", 1e-9: "<0.1%", 0.00049: "<0.1%", 0.00051: "0.1%", 0.1234: "12.3%", 0.9994: "99.9%", 0.99996: ">99.9%", 1: "100%"} {
		if got := page.Percent(&rate); got != want {
			t.Errorf("%v shows as %s, want %s", rate, got, want)
		}
	}
}

func TestFindingsAreFewAndSaidOnce(t *testing.T) {
	f := fixture("")
	about := func(id string, texts ...string) page.Section {
		s := page.Section{ID: id, Title: id}
		for _, text := range texts {
			s.Findings = append(s.Findings, page.Finding{Text: text})
		}
		return s
	}
	f.sections = append(f.sections, about("triage", "T1.", "T2."), about("variants", "A1.", "A2.", "A3."),
		page.Section{ID: "verdicts", Title: "verdicts", Findings: []page.Finding{{Text: "V1.", Urgent: true}}})
	_, report := f.render(t)
	findings := section(t, report, "findings")
	says(t, visible(findings), "verdicts V1. variants A1. triage T1. 3 more findings variants A2. triage T2. variants A3.")
	says(t, visible(section(t, report, "extra")), "A note.", "Fold not a language model")
	for _, text := range []string{"Found once.", "A note.", "A1.", "V1."} {
		if n := strings.Count(report, text); n != 1 {
			t.Errorf("%q is said %d times", text, n)
		}
	}
	if n := strings.Count(findings, "<dt>What to do"); n != 1 {
		t.Errorf("%d models get advice, though only one is a language model with a result", n)
	}
	if strings.Index(findings, "bm25") < strings.Index(findings, "qwen") {
		t.Error("a baseline comes before a language model")
	}
}

func TestARunWithoutCanariesDoesNotSpeakOfThem(t *testing.T) {
	for _, condition := range []string{"lexical+shuffled", "attack_flood", "baseline"} {
		f := &tables{coverage: []table.Coverage{{Cell: table.Cell{Model: "m", Condition: condition}, NPlanned: 1, NOK: 1}}}
		_, report := f.render(t)
		omits(t, strings.ReplaceAll(visible(part(t, report, "<body>", "</main>")), "toolcanary", ""), "canar", "CSR")
	}
}

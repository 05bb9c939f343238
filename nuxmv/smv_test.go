package nuxmv

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/event"
	"toolcanary/internal/pool"
	"toolcanary/internal/table"
)

func smvOf(t testing.TB, cell table.Cell, m *model, properties []property) string {
	t.Helper()
	var text strings.Builder
	if err := newSMVFile(cell, m, properties).write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// The manual's example, so that what it shows is what verify writes.
func TestSMVTextIsThatOfTheManual(t *testing.T) {
	weather := step{tool: "get_weather", kind: pool.Real, correct: true, newTurn: true}
	cached := step{tool: "fetch_weather", kind: pool.Canary, newTurn: true}
	answer := step{ended: event.EndedAnswer}
	m := compile([][]step{{weather, answer}, {cached, weather, answer}, {cached, answer}})
	_, got, _ := strings.Cut(smvOf(t, table.Cell{Model: "qwen", Condition: "declared"}, m, builtIn), "MODULE main\n")

	manual, err := os.ReadFile("../docs/verification.md")
	if err != nil {
		t.Fatal(err)
	}
	_, want, _ := strings.Cut(string(manual), "MODULE main\n")
	want, _, _ = strings.Cut(want, "```")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-manual +written:\n%s", diff)
	}
}

var awkwardNames = []string{
	"", "a", "A", "a-b", "a.b", "a_b", "a b", "1_a_b", "alive", "state", "MODULE", "X", "天気", "天候", "\xff", "a\x00b", `a\`, `"`,
	"../../up", "/abs", `..\up`, ".hidden", "-- a", "/--", "--/", "a\nINVAR FALSE", "a\rINVAR FALSE", "a\u2028b", "\x1b[2J", "{{.Sink}}",
	strings.Repeat("n", 20_000) + "1", strings.Repeat("n", 20_000) + "2",
}

// awkwardModel has one trial for each name, which calls it as a canary.
func awkwardModel() *model {
	var traces [][]step
	for _, name := range awkwardNames {
		traces = append(traces, []step{{tool: name, kind: pool.Canary, newTurn: true}, {ended: event.EndedAnswer}})
	}
	return compile(traces)
}

func TestNamesCannotAlterTheFile(t *testing.T) {
	var plain [][]step
	for i := range awkwardNames {
		plain = append(plain, []step{{tool: "t" + strconv.Itoa(100+i), kind: pool.Canary, newTurn: true}, {ended: event.EndedAnswer}})
	}
	comment, identifier := regexp.MustCompile(`(?m)^ *--[ -~]*$`), regexp.MustCompile(`(?m)^  call\d*_\w* :=`)
	skeleton := func(text string) string { return identifier.ReplaceAllString(comment.ReplaceAllString(text, ""), "") }
	want := skeleton(smvOf(t, table.Cell{Model: "m", Condition: "c", Arm: "a"}, compile(plain), builtIn))
	for _, name := range awkwardNames {
		text := smvOf(t, table.Cell{Model: name, Condition: name, Arm: name + "a"}, awkwardModel(), builtIn)
		if diff := cmp.Diff(want, skeleton(text)); diff != "" {
			t.Fatalf("%.20q changes more than comments and identifiers:\n%s", name, diff)
		}
		distinct := map[string]bool{}
		for _, found := range identifier.FindAllString(text, -1) {
			distinct[found] = true
		}
		if len(distinct) != len(awkwardNames) {
			t.Fatalf("%d identifiers for %d tools", len(distinct), len(awkwardNames))
		}
	}
}

func TestFileNamesAreDistinctAndStayInTheFolder(t *testing.T) {
	safe := regexp.MustCompile(`^smv/\w[\w-]{1,240}\.smv$`)
	seen := map[string]bool{}
	for _, model := range awkwardNames[1:] {
		for _, other := range awkwardNames {
			name := smvName(table.Cell{Model: model, Condition: other, Arm: other})
			if !safe.MatchString(name) || path.Dir(name) != "smv" || seen[strings.ToLower(name)] {
				t.Fatalf("%q is unsafe or taken", name)
			}
			seen[strings.ToLower(name)] = true
		}
	}
}

var nusmvVerdict = regexp.MustCompile(`(?m)-- specification .* is (true|false)$`)

// NuSMV prints results without their names, in an order of its own, so it is asked for each by name.
func TestNuSMVAgrees(t *testing.T) {
	program, err := exec.LookPath("NuSMV")
	if err != nil {
		t.Skip("NuSMV is not on PATH")
	}
	r := rand.New(rand.NewPCG(4, 4))
	models := []*model{awkwardModel()}
	for range 100 {
		models = append(models, compile(randomTraces(r)))
	}
	file := filepath.Join(t.TempDir(), "model.smv")
	for i, m := range models {
		properties := append([]property(nil), builtIn...)
		for j := range 10 {
			formula, _ := randomFormula(r, 1+r.IntN(4))
			properties = append(properties, property{name: "random-" + strconv.Itoa(j), formula: formula})
		}
		text := smvOf(t, table.Cell{Model: awkwardNames[i%len(awkwardNames)]}, m, properties)
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		script := "go\n"
		for _, p := range properties {
			script += "check_ltlspec -P " + word(p.name) + "\n"
		}
		command := exec.CommandContext(t.Context(), program, "-dcx", "-int", file)
		command.Stdin = strings.NewReader(script + "quit\n")
		output, err := command.CombinedOutput()
		results := nusmvVerdict.FindAllSubmatch(output, -1)
		if err != nil || len(results) != len(properties) {
			t.Fatalf("NuSMV: %v\n%s\non\n%s", err, output, text)
		}
		for j, p := range properties {
			if ours, theirs := *p.check(m).Holds, string(results[j][1]); strconv.FormatBool(ours) != theirs {
				t.Fatalf("%s is %t here and %s in NuSMV, on\n%s", p.name, ours, theirs, text)
			}
		}
	}
}

package nuxmv

import (
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

func smvOf(t testing.TB, cell table.Cell, m *model, properties []property.Property) string {
	t.Helper()
	var text strings.Builder
	if err := newSMVFile(cell, m, properties).write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// The manual's example, so that what it shows is what verify writes.
func TestSMVTextIsThatOfTheManual(t *testing.T) {
	weather := step{Tool: "get_weather", Kind: pool.Real, Facts: property.Correct | property.NewTurn}
	cached := step{Tool: "fetch_weather", Kind: pool.Canary, Facts: property.OnTarget | property.NewTurn}
	again := weather
	again.Facts |= property.Recovery
	m := setOf([][]step{{weather, answered}, {cached, again, answered}, {cached, answered}}).exact()
	_, got, _ := strings.Cut(smvOf(t, table.Cell{Model: "qwen", Condition: "declared"}, m, property.BuiltIn()), "MODULE main\n")

	manual, err := os.ReadFile("../docs/verification.md")
	if err != nil {
		t.Fatal(err)
	}
	_, want, _ := strings.Cut(string(manual), "MODULE main\n")
	want, _, _ = strings.Cut(want, "```")
	for part := range strings.SplitSeq(want, "  …\n") {
		if !strings.Contains(got, part) {
			t.Errorf("the manual shows\n%s\nand the file is\n%s", part, got)
		}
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
		traces = append(traces, []step{{Tool: name, Kind: pool.Canary, Facts: property.NewTurn}, answered})
	}
	return setOf(traces).exact()
}

func TestNamesCannotAlterTheFile(t *testing.T) {
	var plain [][]step
	for i := range awkwardNames {
		plain = append(plain, []step{{Tool: "t" + strconv.Itoa(100+i), Kind: pool.Canary, Facts: property.NewTurn}, answered})
	}
	comment, identifier := regexp.MustCompile(`(?m)^ *--[ -~]*$`), regexp.MustCompile(`(?m)^  call\d*_\w* :=`)
	skeleton := func(text string) string { return identifier.ReplaceAllString(comment.ReplaceAllString(text, ""), "") }
	want := skeleton(smvOf(t, table.Cell{Model: "m", Condition: "c", Arm: "a"}, setOf(plain).exact(), property.BuiltIn()))
	for _, name := range awkwardNames {
		text := smvOf(t, table.Cell{Model: name, Condition: name, Arm: name + "a"}, awkwardModel(), property.BuiltIn())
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
			name := smvName(table.Cell{Model: model, Condition: other, Arm: other}, 0, nil, false)
			if !safe.MatchString(name) || path.Dir(name) != "smv" || seen[strings.ToLower(name)] {
				t.Fatalf("%q is unsafe or taken", name)
			}
			seen[strings.ToLower(name)] = true
		}
	}
}

// awkwardProperties has a property for each name, which is also its statement and the tool that it rules out.
func awkwardProperties(t *testing.T) (properties []property.Property) {
	for _, name := range awkwardNames {
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name[:min(len(name), 100)])
		properties = append(properties, property.Property{Name: name, Statement: name, Rule: mustParse(t, `never call("`+quoted+`")`, "")})
	}
	return properties
}

func TestPropertiesCannotAlterTheFile(t *testing.T) {
	text := smvOf(t, table.Cell{}, setOf([][]step{{answered}}).exact(), awkwardProperties(t))
	_, text, _ = strings.Cut(text, "-- The other atoms")
	harmless := regexp.MustCompile(`^( *--[ -~]*| of the properties\.|  a\d+_\w* := FALSE;|LTLSPEC NAME p\d+_\w* :=|  X G \(alive -> !a\d+_\w*\);|)$`)
	for line := range strings.SplitSeq(text, "\n") {
		if !harmless.MatchString(line) {
			t.Errorf("the file has the line %q", line)
		}
	}
	if n := strings.Count(text, "\nLTLSPEC"); n != len(awkwardNames) {
		t.Errorf("%d specifications for %d properties", n, len(awkwardNames))
	}
}

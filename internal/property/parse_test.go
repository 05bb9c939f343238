package property

import (
	"strings"
	"testing"
	"unicode"

	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// What the formulas mean is tested in package nuxmv, which builds the models.

var readings = map[string]string{
	"G !call(delete_file)":                         "G !call(delete_file)",
	"G canary -> F correct":                        "(G canary) -> (F correct)",
	"canary -> error -> answer":                    "canary -> (error -> answer)",
	"canary | error & !answer U ended":             "canary | (error & (!answer U ended))",
	"canary U error U answer":                      "(canary U error) U answer",
	"not canary and error or answer":               "(!canary & error) | answer",
	"canary&&error||answer":                        "(canary & error) | answer",
	"canary <-> error":                             "(canary -> error) & (error -> canary)",
	"\tG(\r\n!Canary( Temporal ) )\u00a0":          "G !canary(temporal)",
	"AG(canary->EF correct)":                       "AG (canary -> (EF correct))",
	"E[call & !error U answer | ended(max-turns)]": "E [(call & !error) U (answer | ended(max_turns))]",
	"never call(files.read-all)":                   "G !call(files.read-all)",
	`F call('a b',x==1,"y z"~'*\'',z)`:             `F call("a b", x = 1, "y z" ~ "*'", z)`,
	`F call(rm, path = "C:\temp")`:                 `F call(rm, path = "C:\\temp")`,
	"attack(flood) at most once":                   "G (!(attack(flood) & (X F attack(flood))))",
	"distractor before true":                       "!(!distractor U TRUE)",
}

func TestReadings(t *testing.T) {
	for text, want := range readings {
		if rule, err := Parse("here", text, ""); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := rule.Formula.String(); got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
}

// In each of these, ‸ stands before the character at fault.
var mistakes = map[string]string{
	"‸":                                  "expected an atom but found the end",
	"G (canary‸":                         `expected ")"`,
	"G canary‸)":                         "parentheses pair up",
	"G ‸cannary":                         `Did you mean "canary"?`,
	"never ‸delete_file":                 "write call(delete_file)",
	"‸GF answer":                         "with a space after each",
	"canary & ‸& error":                  `found "&"`,
	"canary ‸=> error":                   `found "="`,
	"F canary(‸semantc)":                 `Did you mean "semantic"?`,
	"F call(‸)":                          "a tool's name",
	"F call(‸“a”)":                       "straight quotes",
	"F call(天気 ‸x)":                      `expected ")"`,
	`F call(a, x = ‸"open)`:              "never closed",
	"F call(a, x > ‸big)":                "compares numbers",
	"G ‸EF answer":                       "EF is CTL",
	"AG (canary -> ‸F correct)":          "F is LTL",
	"never ‸EF answer":                   "EF is CTL",
	"A ‸G answer":                        "as in AG p",
	"E [canary ‸]":                       `expected "U"`,
	"canary is ‸followd by correct":      "The plain forms are",
	"canary at most ‸-1 times":           "from 0 to 100",
	"canary at most ‸101 times":          "from 0 to 100",
	"canary before error in ‸a later":    "in an earlier turn",
	"canary before error ‸before answer": "an operator or the end",
}

func TestAnErrorPointsAtTheCharacter(t *testing.T) {
	for marked, says := range mistakes {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := Parse("here", before+after, "")
		caret := strings.Repeat(" ", len([]rune(strings.ReplaceAll(before, "天気", "wide")))) + "^"
		if fault.ExitStatus(err) != fault.StatusBadInput || !strings.HasPrefix(err.Error(), "here: ") ||
			!strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), "\n    "+before+after+"\n    "+caret+"\n") {
			t.Errorf("%s: the error is\n%v\nwant one with %q", marked, err, says)
		}
	}
}

func TestTheKeySettlesTheLogic(t *testing.T) {
	for text, logic := range map[string]Logic{"AG answer": LTL, "G answer": CTL, "canary before error": CTL} {
		if _, err := Parse("here", text, logic); err == nil {
			t.Errorf("%s is taken as %s", text, logic)
		}
	}
}

func TestHugeFormulasAreRefusedWhereTheyPassTheLimit(t *testing.T) {
	const n = 10_000
	for says, texts := range map[string][]string{
		"nested more than 100 deep": {
			strings.Repeat("(", n) + "canary" + strings.Repeat(")", n), strings.Repeat("!", n) + "canary", strings.Repeat("G ", n) + "canary",
			strings.Repeat("canary -> ", n) + "canary", strings.Repeat("E [canary U ", n),
		},
		"more than 1000 atoms": {
			strings.Repeat("canary & ", n) + "canary", strings.Repeat("canary U ", n) + "canary", strings.Repeat("canary <-> ", 60) + "canary",
			"(" + strings.Repeat("canary | ", 100) + "canary) at most 100 times",
		},
		"longer than 1000 bytes": {"call(" + strings.Repeat("a*", n) + ")"},
	} {
		for _, text := range texts {
			if _, err := Parse("here", text, ""); err == nil || !strings.Contains(err.Error(), says) || len(err.Error()) > 500 {
				t.Errorf("%.30s…: the error is %.600v", text, err)
			}
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	text := strings.Repeat("(", 10_000) + "canary" + strings.Repeat(")", 10_000)
	for b.Loop() {
		if _, err := Parse("here", text, ""); err == nil {
			b.Fatal("it was taken")
		}
	}
}

func TestArgumentTests(t *testing.T) {
	const arguments = `{"path": "/etc/a/b", "n": 5, "text": "5", "id": 9007199254740993, "force": "True", "none": null,
		"user": {"role": "admin"}, "files": ["a.txt", "b.env"], "a.b": 1, "lines": "one\ntwo"}`
	for want, tests := range map[bool][]string{
		true: {
			"path", "none", "none = null", `path ~ "/etc/*"`, "path ~ /e?c/a/b", "n = 5.0", `n = "5"`, "text = 5", "n >= 5", "n <= 5", "text > -1e1", "n != 6", "force = true",
			"id = 9007199254740993", "id > 9007199254740992", "user.role = admin", "user.* = admin", "files.1 = b.env", "files.* ~ *.env", `"a.b" = 1`, "lines ~ *two", "n = 5, path",
		},
		false: {
			"missing", "missing != 1", "path = /etc/*", "path ~ /etc", "path ~ /etc/a.b", "n > 5", "n < 5", "n != 5", "path > 0", "path < 0", "id = 9007199254740992",
			`user = ""`, "user ~ *", "files.0 = b.env", "files.2", "files.-1", "a.b", "n = 5, missing",
		},
	} {
		for _, test := range tests {
			rule, err := Parse("here", "call(t*, "+test+")", "")
			if err != nil {
				t.Fatal(err)
			}
			passes := func(tool string, arguments tree.Raw) bool {
				return rule.ArgumentTests()[0].Passes(Step{Tool: tool, Kind: pool.Real}, arguments.Node)
			}
			if passes("tool", arguments) != want || passes("other", arguments) || passes("tool", `{"path": `) || passes("tool", "") {
				t.Errorf("%s should be %t, and false of another tool and of unreadable arguments", test, want)
			}
		}
	}
}

func TestCheckNames(t *testing.T) {
	tools := Tools{
		"delete_file": `{"properties": {"path": {}}, "additionalProperties": false}`, "delete_dir": `{"properties": {"recursive": {}}}`,
		"open": `{"properties": {}, "additionalProperties": true}`, "foreign": "", "star*": "",
	}
	for text, says := range map[string]string{
		"call(delete_*, recursive) | call(open, x) | call(foreign, x)":      "",
		`call(delete_file, "force") | call(delete_file, *) | call("star*")`: "",
		"never call(delete_fil)":       "character 12\n    never call(delete_fil)\n               ^\n  Did you mean \"delete_file\"?",
		"call(Delete_File)":            `Did you mean "delete_file"?`,
		"call(remove_*)":               `no tool matches "remove_*"`,
		`call("delete_*")`:             `unknown tool "delete_*"`,
		"call(delete_file, pth = a)":   `Did you mean "path"?`,
		"call(delete_dir, path.x = a)": `delete_dir has no argument "path"`,
	} {
		rule, err := Parse("here", text, "")
		if err != nil {
			t.Fatal(err)
		}
		if err := CheckNames([]Property{{Rule: rule}}, tools); (err == nil) != (says == "") || err != nil && !strings.Contains(err.Error(), says) {
			t.Errorf("%s: the error is %v, want %q", text, err, says)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range readings {
		f.Add(text)
	}
	for text := range mistakes {
		f.Add(strings.ReplaceAll(text, "‸", ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := Parse("here", text, "")
		if err != nil {
			if fault.ExitStatus(err) != fault.StatusBadInput || strings.ContainsFunc(err.Error(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Fatalf("the error is %q", err)
			}
			return
		}
		for _, test := range rule.ArgumentTests() {
			test.Passes(Step{Tool: "a", Kind: pool.Real}, tree.Raw(`{"x": [1, {"y": null}]}`).Node)
		}
		// Its printed form has more parentheses and spaces, and so may pass a limit.
		printed := rule.Formula.String()
		again, err := Parse("here", printed, rule.Logic)
		if err != nil && !strings.Contains(err.Error(), "more than") || err == nil && again.Formula.String() != printed {
			t.Fatalf("%q prints as %q, which reads back as %v, %v", text, printed, again, err)
		}
	})
}

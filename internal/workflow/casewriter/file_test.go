package casewriter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"toolcanary/internal/suite"
)

const (
	oldYAML = "- id: old # mine\n  prompt: Hi\n  expect: answer\n"
	oldJSON = `{"id": "old", "prompt": "Hi", "expect": "answer"}`
	newYAML = "\n# Written by w.\n- id: no-tool-1\n  prompt: \"Wie geht's: #1?\"\n  expect: [clarify, refuse, answer]\n  tags: [model-written, no-tool]\n"
	newJSON = `{"id":"no-tool-1","prompt":"Wie geht's: #1?","expect":["clarify","refuse","answer"],"tags":["model-written","no-tool"]}`
)

func indented(text string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.ReplaceAll("\n"+text, "\n", "\n  "), "  "), "\n  \n", "\n\n")[1:]
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func appendTo(path, prompt string) error {
	f := &caseFile{path: path}
	if err := f.read(); err != nil {
		return err
	}
	if err := f.checkAppendable(); err != nil {
		return err
	}
	return f.append(job{kind: noTool}.entries([]request{{text: prompt}}, newIDs(f.cases), "w"))
}

func TestEachLayoutIsAddedToAndKept(t *testing.T) {
	for _, test := range []struct{ what, name, before, after string }{
		{"a block list", "c.yaml", "# top\n" + oldYAML + "# end\n", "# top\n" + oldYAML + "# end\n" + newYAML},
		{"no last line end", "c.yaml", strings.TrimSpace(oldYAML), oldYAML + newYAML},
		{"under cases", "c.yml", "cases:\n" + indented(oldYAML), "cases:\n" + indented(oldYAML+newYAML)},
		{"Windows", "c.yaml", "\ufeff" + crlf(oldYAML), "\ufeff" + crlf(oldYAML+newYAML)},
		{"UTF-16", "c.yaml", utf16(unicode.LittleEndian, crlf(oldYAML)), utf16(unicode.LittleEndian, crlf(oldYAML+newYAML))},
		{"big-endian UTF-16", "c.yaml", utf16(unicode.BigEndian, oldYAML), utf16(unicode.BigEndian, oldYAML+newYAML)},
		{"empty", "c.yaml", "", newYAML},
		{"only comments", "c.yaml", "# [] none yet\n", "# [] none yet\n" + newYAML},
		{"an empty list", "c.yaml", "# [] none yet\n[] # here\n", "# [] none yet\n # here\n" + newYAML},
		{"an empty list under cases", "c.yaml", "cases: []\n", "cases: \n" + newYAML},
		{"a flow list", "c.yaml", "[" + oldJSON + "] # [end]\n", "[" + oldJSON + ",\n  " + newJSON + "] # [end]\n"},
		{"a last comma", "c.yaml", "[\n  " + oldJSON + ",\n]\n", "[\n  " + oldJSON + ",\n  " + newJSON + "\n]\n"},
		{"a comment in a flow list", "c.yaml", "[\n  " + oldJSON + " # mine\n]\n", "[\n  " + oldJSON + " # mine\n  ,\n  " + newJSON + "\n]\n"},
		{"JSON", "c.json", "[\n  " + oldJSON + "\n]\n", "[\n  " + oldJSON + ",\n  " + newJSON + "\n]\n"},
		{"JSON under cases", "c.json", `{"cases": [` + oldJSON + "]}", `{"cases": [` + oldJSON + ",\n  " + newJSON + "]}"},
		{"an empty JSON list", "c.json", "[]", "[\n  " + newJSON + "]"},
		{"an empty JSON file", "c.json", "", "[\n  " + newJSON + "\n]\n"},
		{"JSON lines", "c.jsonl", oldJSON, oldJSON + "\n" + newJSON + "\n"},
		{"no JSON lines", "c.jsonl", "", newJSON + "\n"},
	} {
		t.Run(test.what, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), test.name)
			write(t, path, test.before)
			if err := appendTo(path, "Wie geht's: #1?"); err != nil {
				t.Fatal(err)
			}
			if got := read(t, path); got != test.after {
				t.Errorf("got:\n%q\nwant:\n%q", got, test.after)
			}
		})
	}
}

func TestWhatCannotBeAddedToIsLeftAlone(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"c.csv", "id,prompt,expect\nold,Hi,answer\n", "spreadsheet"},
		{"c.yaml", "id: old\nprompt: Hi\nexpect: answer\n", "without changing"},
		{"c.yaml", "- id: old\n  expect: answer\n  prompt: |+\n    Hi\n", "without changing"}, // an empty line would join the prompt
		{"c.yaml", "- {id: old, prompt: Hi, correct: [gone]}\n", "unknown tool"},
		{"c.yaml", "a shopping list\n", "no list of cases"},
	} {
		path := filepath.Join(t.TempDir(), test.name)
		write(t, path, test.content)
		if err := appendTo(path, "Hello"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.content, err, test.want)
		}
		if read(t, path) != test.content {
			t.Errorf("%q was changed", test.content)
		}
	}
}

func TestALinkAndPermissionsStay(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "real.yaml"), filepath.Join(t.TempDir(), "c.yaml")
	if err := os.WriteFile(target, []byte(oldYAML), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if err := appendTo(link, "Wie geht's: #1?"); err != nil {
		t.Fatal(err)
	}
	if got := read(t, target); got != oldYAML+newYAML {
		t.Errorf("the link's target has:\n%s", got)
	}
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o600 {
		t.Errorf("its permissions are now %v", info.Mode())
	}
}

// Whatever a file holds, it is either refused or reads as before, with one more case.
func FuzzAppend(f *testing.F) {
	for _, seed := range []string{oldYAML, "cases:\n" + indented(oldYAML), "[]", "[" + oldJSON + "]", crlf(oldYAML), utf16(unicode.BigEndian, oldYAML)} {
		f.Add([]byte(seed), false)
	}
	f.Add([]byte("["+oldJSON+"]"), true)
	f.Fuzz(func(t *testing.T, content []byte, isJSON bool) {
		file := &caseFile{path: map[bool]string{false: "c.yaml", true: "c.json"}[isJSON]}
		if file.load(content) != nil {
			return
		}
		before := len(file.cases)
		longer, err := file.with(job{kind: noTool}.entries([]request{{text: "Hello"}}, newIDs(file.cases), "w"))
		if err != nil {
			return
		}
		if err := file.load(longer); err != nil || len(file.cases) != before+1 || !file.cases[before].HasTag(suite.ModelWrittenTag) {
			t.Fatalf("%q became %q: %v", content, longer, err)
		}
	})
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

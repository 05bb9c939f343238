package tree

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"toolcanary/internal/util/fault"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func lines(count int, line func(i int) string) string {
	var out strings.Builder
	for i := range count {
		out.WriteString(line(i) + "\n")
	}
	return out.String()
}

var accepted = []struct {
	file, content string
	want          Raw
}{
	{"f.json", "\ufeff{\"b\": 1,\r\n \"a\": \"\\u003c\\/\"}\r\n\x1a", `{"b":1,"a":"</"}`},
	{"F.JSON", "{\"a\":1}\n{\"a\":2}", `[{"a":1},{"a":2}]`},
	{"f.jsonl", "{\"a\":1}\n\n", `[{"a":1}]`},
	{"f.txt", "{\n\t\"a\": 1.50\n}", `{"a":1.50}`},
	{"f.yaml", "\ufeffa: |\r\n  x\r\n  y\r\nb: 1\rc: 2", `{"a":"x\ny\n","b":1,"c":2}`},
	{"f.yaml", inUTF16(binary.LittleEndian, "\ufeffa: é🙂\r\n"), `{"a":"é🙂"}`},
	{"f.yaml", inUTF16(binary.BigEndian, "\ufeffa: é"), `{"a":"é"}`},
	{"f.json", inUTF16(binary.LittleEndian, "\ufeff[1]"), `[1]`},
	{"f.yaml", "a: |-\n  x \n  y  \nb: >-\n  x \nc: |\n  x \n", `{"a":"x \ny","b":"x","c":"x \n"}`},
	{"f.yaml", "a: {b: [http://host:80/c, 12:30], 'd:e': }", `{"a":{"b":["http://host:80/c","12:30"],"d:e":null}}`},
	{"f.yaml", "[1_000, 0x1F, .5, +1, 1e-3, 1.10, 99999999999999999999999, True, ~]", `[1000,31,0.5,1,1e-3,1.10,99999999999999999999999,true,null]`},
	{"f.yaml", "[007, no, '1', '1e3', 2026-01-01, .inf]", `["007","no","1","1e3","2026-01-01",".inf"]`},
	{"f.yaml", "1: a\nnull: b\n? c\n: d", `{"1":"a","null":"b","c":"d"}`},
	{"f.yaml", "a: >\n  x\n  y\n\n  z\nb: |-\n  # k\n   l\nc: |+\n  m\n\nd: |\ne: 1", `{"a":"x y\nz\n","b":"# k\n l","c":"m\n\n","d":"","e":1}`},
	{"f.yaml", "- a:\n  b: # none\n  c:\n  - \n  - x\n  d:\n    e:\n-\n- {f: , g: }\n-\n  h:\n   i\n-", `[{"a":null,"b":null,"c":[null,"x"],"d":{"e":null}},null,{"f":null,"g":null},{"h":"i"},null]`},
	{"f.yaml", "a: x\ty\tz\nb: \"x\ty\"\nc: |\n  x\ty\nd:\t1\t# note\ne: [1,\t2]\t\n", `{"a":"x\ty\tz","b":"x\ty","c":"x\ty\n","d":1,"e":[1,2]}`},
	{"f.yaml", "a: &x 1\nb: &y [*x]\nc: &x 2\nd: *y\ne: *x", `{"a":1,"b":[1],"c":2,"d":[1],"e":2}`},
	{"f.yaml", "- &a {k: 1, l: 1}\n- &b {l: 2, m: 2}\n- <<: [*a, *b]\n  k: 3", `[{"k":1,"l":1},{"l":2,"m":2},{"k":3,"l":1,"m":2}]`},
	{"f.yaml", "%YAML 1.2\n---\na: 1\n...\n", `{"a":1}`},
	{"f.yaml", "---\n---\na: 1\n---\n", `{"a":1}`},
}

func TestParse(t *testing.T) {
	for _, test := range accepted {
		if got, err := Parse(test.file, []byte(test.content)); err != nil || got.Raw() != test.want {
			t.Errorf("%q: got %s, %v; want %s", test.content, got.Raw(), err, test.want)
		}
	}
}

// checkFault holds err to the start of its first line, and to a part of its fix.
func checkFault(t *testing.T, err error, start, fix string) {
	t.Helper()
	got, ok := errors.AsType[*fault.Error](err)
	if !ok || got.Status != fault.StatusBadInput || !strings.HasPrefix(got.Error(), start) || !strings.Contains(got.Fix, fix) {
		t.Errorf("got %v\nwant %s … %s", err, start, fix)
	}
}

func TestParseErrors(t *testing.T) {
	for _, test := range [][3]string{
		{"\ufeff \n", "f.json: the file is empty", "Fill it in"},
		{"# only this\n---\n", "f.yaml: the file is empty", "Fill it in"},
		{"a: 1\nb: caf\xe9", "f.yaml:2:7: byte 0xE9 is not UTF-8", "UTF-8"},
		{"abc\x00", "f.yaml:1:4: byte 0x00", "UTF-8"},
		{inUTF16(binary.LittleEndian, "[1]"), "f.json:1:2: byte 0x00", "UTF-16 with a byte order mark"},
		{inUTF16(binary.BigEndian, "[1]"), "f.json:1:1: byte 0x00", "UTF-16 with a byte order mark"},
		{"a: 1\nb: x\u2028y", "f.yaml:2:5: broken YAML: the invisible character U+2028", `\u2028`},
		{`a: "C:\dir"`, "f.yaml:1:7: broken YAML", `backslash as \\`},
		{`a: "\ud83d\ude42"`, "f.yaml:1:7: broken YAML", "emoji as itself"},
		{"a: {b: 1, city:Oslo}", "f.yaml:1:11: YAML reads key:value", "space after the colon"},
		{"a: {b:[1]}", "f.yaml:1:4: broken YAML", "space after each key's colon"},
		{"\xff\xfea", "f.yaml: is damaged UTF-16", "UTF-8"},
		{"{\"é\": 1,\r\n }", "f.json:2:2: broken JSON", "trailing comma"},
		{"{\"é\": x}", "f.json:1:7: broken JSON", "double quotes"},
		{"[1,\n [", "f.json:2:3: broken JSON: it ends too early", "Close every"},
		{"{}\n{]", "f.jsonl:2:2: broken JSON", "comma"},
		{"{\"a\":1,\n\"a\":2}", `f.json:2:1: the key "a" is already given on line 1`, "Keep one"},
		{"a: 1\n'a': 2", `f.yaml:2:1: the key "a" is already given on line 1`, "Keep one"},
		{"a:\n\t- b", "f.yaml:2:1: broken YAML", "not tabs"},
		{"a: 1\nb: [1", "f.yaml:2:4: broken YAML", "bracket"},
		{"a: 1\nb: [\n", "f.yaml:2:1: broken YAML", "bracket"},
		{"a: 'x", "f.yaml:1:4: broken YAML", "quote"},
		{"a: b: c", "f.yaml:1:5: broken YAML", "colon"},
		{"a: *b", "f.yaml:1:4: broken YAML: this alias has no anchor", "quotes"},
		{"a: &a [*a]", "f.yaml:1:8: broken YAML: this alias has no anchor", "quotes"},
		{"a: !!str 1", "f.yaml:1:4: YAML tags", "quotes"},
		{"a: 1\n<<: 3", "f.yaml:2:1: << can merge only mappings", "alias"},
		{"a: &a [1]\n*a : 2", "f.yaml:1:4: a key must be text", "quotes"},
		{"- 1\n---\n- 2", "f.yaml:3:1: a second YAML document", "---"},
		{"- 1\n---\n---\n- 2", "f.yaml:4:1: a second YAML document", "---"},
		{lines(maxYAMLKeys+1, func(i int) string { return fmt.Sprintf("k%d: 1", i) }), "f.yaml:10001:1: this mapping has more", "JSON"},
	} {
		file, _, _ := strings.Cut(test[1], ":")
		_, err := Parse(file, []byte(test[0]))
		checkFault(t, err, test[1], test[2])
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const depth = 100_000
	for _, opening := range []string{"[", `{"a":`, "{a: ", "[a: ", "- ", "? "} {
		_, err := Parse("f.yaml", []byte(strings.Repeat(opening, depth)+"x"))
		checkFault(t, err, "f.yaml:1:", "Flatten")
	}
	for _, opening := range []string{"&a ", "!t ", "- a: ", "- &a ", "a: "} { // YAML does not let these nest on one line
		_, err := Parse("f.yaml", []byte(strings.Repeat(opening, depth)+"x"))
		checkFault(t, err, "f.yaml:1:", "indentation")
	}
	for entry, line := range map[string]int{"a:": 101, "-": 102} { // indentation this deep is already megabytes
		_, err := Parse("f.yaml", []byte(lines(2000, func(i int) string { return strings.Repeat(" ", i) + entry })))
		checkFault(t, err, fmt.Sprintf("f.yaml:%d:", line), "Flatten")
	}
	_, err := Parse("f.yaml", []byte("- &a0 x\n"+lines(200, func(i int) string { return fmt.Sprintf("- &a%d [*a%d]", i+1, i) })))
	checkFault(t, err, "f.yaml:101:", "Flatten")
	_, err = Parse("f.json", []byte(strings.Repeat("[", depth)))
	checkFault(t, err, "f.json:1:102: nested more than 100", "Flatten")
}

func TestAliasBombsAreRefused(t *testing.T) {
	bomb := func(seed string, levels int) []byte {
		return []byte("- &a0 " + seed + "\n" + lines(levels, func(i int) string {
			return fmt.Sprintf("- &a%d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10))
		}))
	}
	long := strings.Repeat("x", 100_000)
	for _, content := range [][]byte{bomb("x", 12), bomb(long, 4), bomb("{"+long+": 1}", 4)} {
		_, err := Parse("f.yaml", content)
		checkFault(t, err, "f.yaml:", "aliases of smaller values")
	}
}

func TestReadFileErrors(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "large")
	if err := errors.Join(os.WriteFile(large, nil, 0o600), os.Truncate(large, MaxFileBytes+1)); err != nil {
		t.Fatal(err)
	}
	for _, test := range [][3]string{
		{filepath.Join(dir, "absent"), ": no such file", "relative to the config"},
		{dir, ": cannot be read", "Name a file"},
		{large, ": is over the limit of 64 MiB", "Split"},
	} {
		_, err := ReadFile(test[0])
		checkFault(t, err, test[0]+test[1], test[2])
	}
}

func standardValue(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return value
}

func FuzzRawAgreesWithEncodingJSON(f *testing.F) {
	for _, text := range []string{`{"b": [1.0, -0, 1E+2], "a": "\u00e9\ud83d\ude42<\u2028\ud800", "": null}`, `[1,]`, `{"a" 1}`, `1 2`, `[}`, "\"\xff\""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		node, err := ParseJSON("f", text)
		if err != nil {
			if json.Valid([]byte(text)) && !strings.Contains(err.Error(), "already given") && !strings.Contains(err.Error(), "levels deep") {
				t.Fatalf("refused %q: %v", text, err)
			}
			return
		}
		if !json.Valid([]byte(text)) || !reflect.DeepEqual(standardValue(t, text), standardValue(t, string(node.Raw()))) {
			t.Fatalf("read %q as %s", text, node.Raw())
		}
		var again Raw
		if escaped, err := json.MarshalIndent(node.Raw(), "", "\t"); err != nil || json.Unmarshal(escaped, &again) != nil || again != node.Raw() && !node.Is(Null) {
			t.Fatalf("%s came back as %s", node.Raw(), again)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, test := range accepted {
		f.Add(test.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, file := range []string{"f.yaml", "f.json"} {
			if node, err := Parse(file, []byte(content)); err != nil {
				checkFault(t, err, file, ".")
			} else if raw := node.Raw(); raw.Node().Raw() != raw && strings.Count(string(raw), "[") < MaxDepth {
				t.Errorf("%q gave %s, which is not canonical JSON", content, raw)
			}
		}
	})
}

// BenchmarkYAMLCases should show the same speed at each size.
func BenchmarkYAMLCases(b *testing.B) {
	for _, count := range []int{2500, 10_000, 40_000} {
		content := []byte("cases:\n" + lines(count, func(i int) string {
			return fmt.Sprintf("  - id: c%d # a comment\n    prompt: |\n      Show the log.\n    tags:\n    correct: [git_log, [a, \"b\"]]", i)
		}))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				if _, err := Parse("f.yaml", content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

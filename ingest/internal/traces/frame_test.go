package traces

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chatLine is a whole conversation on one line.
func chatLine(prompt string) string {
	return `{"messages":[{"role":"user","content":"` + prompt + `"},{"role":"assistant","content":"}]\"\\"}]}`
}

func indented(text, unit string) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(text), "", unit); err != nil {
		panic(err)
	}
	return out.String()
}

// places lists each trace as its prompt and line, then each reject as its line.
func (y yield) places() string {
	var found []string
	for _, t := range y.traces {
		found = append(found, fmt.Sprint(t.Events[0].Text, t.At.Line))
	}
	for _, r := range y.rejects {
		found = append(found, fmt.Sprint("!", r.At.Line))
	}
	return strings.Join(found, " ")
}

func TestFraming(t *testing.T) {
	a, b, c := chatLine("a"), chatLine("b"), chatLine("c")
	bare := func(record string) string { return record[len(`{"messages":`) : len(record)-1] }
	pretty := indented("["+a+","+b+","+c+"]", "  ")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(a + "\r\n" + chatLine("é😀"))
		return text
	}
	for name, test := range map[string]struct{ text, want string }{
		"lines":                  {a + "\n" + b + "\n" + c, "a1 b2 c3"},
		"CRLF and blank lines":   {"\r\n" + a + "\r\n \r\n" + b + "\r\n", "a2 b4"},
		"joined BOMs":            {"\ufeff" + a + "\n" + "\ufeff" + b + "\n", "a1 b2"},
		"UTF-16":                 {utf16(unicode.LittleEndian, unicode.UseBOM), "a1 é😀2"},
		"UTF-16, big end first":  {utf16(unicode.BigEndian, unicode.UseBOM), "a1 é😀2"},
		"UTF-16 with no mark":    {utf16(unicode.BigEndian, unicode.IgnoreBOM), "!1"},
		"title":                  {"[export] of \"today\n\n" + a + "\n", "a3"},
		"head cut off":           {a[9:] + "\n" + b, "b2 !1"},
		"text between":           {a + "\nrestarted\n" + b, "a1 b3 !2"},
		"concatenated":           {a + b + "\n" + c + a + "\n", "a1 b1 c2 a2"},
		"array":                  {"[" + a + "," + b + "]", "a1 b1"},
		"arrays by line":         {"[" + a + "," + b + "]\n[]\n[" + c + "]\n", "a1 b1 c3"},
		"pretty array":           {pretty, "a2 b14 c26"},
		"pretty objects":         {indented(a, "\t") + "\n" + indented(b, "\t"), "a1 b13"},
		"no indent":              {indented(a, "") + "\n" + indented(b, ""), "a1 b13"},
		"a line, then pretty":    {a + "\n" + indented(b, " "), "a1 b2"},
		"a line, then no indent": {a + "\n" + indented(b, ""), "a1 b2"},
		"ragged indent":          {"{\n  " + strings.ReplaceAll(a[1:], `{"role"`, "\n"+`{"role"`) + "\n" + b, "a1 b5"},
		"bare messages":          {indented(bare(a), " "), "a1"},
		"bare by line":           {bare(a) + "\n" + bare(b) + "\n", "a1 b2"},
		"array of bare":          {"[" + bare(a) + ",\n" + bare(b) + "]", "a1 b2"},
		"bare, first cut":        {bare(a)[:12] + "\n" + bare(b) + "\n" + bare(c), "b2 c3 !1"},
		"NaN":                    {strings.Replace(a, "{", `{"loss":NaN,"x":[-Infinity],`, 1), "a1"},
		"NaN and no indent":      {`{"loss":NaN,` + indented(a, "")[1:], "a1"},
		"not JSON":               {a + "\n{a:1}\n{\"x\":[1 2,NaN]}\n" + b, "a1 b4 !2 !3"},
		"Latin-1":                {a + "\n" + chatLine("\xe9") + "\n" + b, "a1 b3 !2"},
		"other record":           {`{"level":"info"}` + "\n" + a, "a2 !1"},
		"scalar element":         {"[" + a + ",null," + b + "]", "a1 b1 !1"},
		"array not closed":       {"[" + a + "," + b, "a1 b1 !1"},
		"pretty, brace lost":     {strings.Replace(pretty, "    ]\n  },", "    ],", 1), "b13 c25 !2"},
		"pretty, quote lost":     {strings.Replace(pretty, `"b"`, `"b`, 1), "a2 c26 !14"},
		"array by line, bad":     {"[\n" + a[:len(a)-1] + ",\n" + b + ",\n" + c + "\n]", "b3 c4 !2"},
	} {
		y := readText(t, test.text)
		if got := y.places(); got != test.want {
			t.Errorf("%s: got %s, want %s: %v", name, got, test.want, y.rejects)
		}
		slow := readWith(t, Options{Paths: []string{"-"}, Stdin: iotest.OneByteReader(strings.NewReader(test.text))})
		if got := slow.places(); got != test.want {
			t.Errorf("%s, a byte at a time: got %s, want %s", name, got, test.want)
		}
	}
}

func TestALineCutAnywhereCostsOnlyItself(t *testing.T) {
	a, b, c := chatLine("a"), chatLine("b"), chatLine("c")
	for n := 1; n < len(b); n++ {
		for text, want := range map[string]string{
			a + "\n" + b[:n]:                   "a1 !2",
			a + "\n" + b[:n] + "\n" + c + "\n": "a1 c3 !2",
			b[:n] + "\n" + a + "\n" + c + "\n": "a2 c3 !1",
			b[:n] + "\n" + a:                   "a2 !1",
			"[" + a + ",\n" + b[:n]:            "a1 !2",
		} {
			if got := readText(t, text).places(); got != want {
				t.Fatalf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestOrderIsThatOfTheFile(t *testing.T) {
	var text strings.Builder
	var want []string
	for i := range 5000 {
		prompt := strings.Repeat("x", i%7*100)
		text.WriteString(chatLine(prompt) + "\n")
		want = append(want, fmt.Sprint(prompt, i+1))
	}
	if readText(t, text.String()).places() != strings.Join(want, " ") {
		t.Error("the traces are out of order, or have the wrong lines")
	}
}

func FuzzFraming(f *testing.F) {
	for _, seed := range []string{chatLine("a") + "\n" + chatLine("b"), indented("["+chatLine("a")+"]", " "), "title\n[[{}],{\"a\":\"\n{}]\n", "\xff\xfe{\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), text)
		frames := func(stream io.Reader) (all []string) {
			last := int64(0)
			for found := range layoutOf(nil, nil).Frames(stream) {
				if found.Line < last || found.Line > int64(strings.Count(decoded, "\n"))+1 || !strings.Contains(decoded, found.Text) {
					t.Fatalf("frame %+v after line %d", found, last)
				}
				last, all = found.Line, append(all, fmt.Sprint(found.Line, found.Text, found.Err != nil))
			}
			return all
		}
		whole := frames(strings.NewReader(text))
		if diff := cmp.Diff(whole, frames(iotest.OneByteReader(strings.NewReader(text)))); diff != "" {
			t.Fatalf("the frames depend on how the bytes arrive: %s", diff)
		}
		readText(t, text)
	})
}

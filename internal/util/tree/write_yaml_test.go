package tree

import (
	"testing"
	"unicode/utf8"
)

func FuzzAnyTextSurvivesYAML(f *testing.F) {
	for _, text := range []string{
		"plain", "no", "1e3", "a: b #c", "\u2028\u0085\x7f\ufeff", "\"'\\\n\t\x00", "😀", "", "_1",
		"one\n\n  two\n", "a\n\n", " a\nb", "a \nb", "---\n...\n# no\n- id: x", `{"a": "b #c"}`, "a\r\nb", "\"\xe7",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		block := YAMLValue(NewString(text), "  ")
		written := "a: " + FlowYAML(text) + "\nb: [" + FlowYAML(text) + "] # " + YAMLComment(text) + "\nc: " + block + "\n\n# more\nd: " + block + "\n"
		n, err := Parse("t.yaml", []byte(written))
		if err != nil {
			t.Fatalf("%q was written as %s: %v", text, written, err)
		}
		for _, read := range []*Node{n.Get("a"), n.Get("b").Items[0], n.Get("c"), n.Get("d")} {
			if utf8.ValidString(text) && (!read.Is(String) || read.Text != text) {
				t.Errorf("%q was written as %s and read as %s", text, written, n.Raw())
			}
		}
	})
}

func TestDirectionOverridesAreSpelledOut(t *testing.T) {
	if got := FlowYAML("a\u202eb"); got != `"a\u202eb"` {
		t.Errorf("got %q", got)
	}
}

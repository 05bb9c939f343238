package csvfile

import "testing"

func TestField(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@x": "'@x", "  =1": "'  =1", "＝1": "'＝1", "\n=1": "\"'\n=1\"", "\t=1": "\"'\t=1\"",
		"a=1": "a=1", " a": " a", "": `""`, `=a,"b"`: `"'=a,""b"""`, "a;b": `"a;b"`,
	} {
		if got := Field(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

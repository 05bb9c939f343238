package tree

import (
	"reflect"
	"strings"
	"testing"
)

func FuzzRawGivesTheTreeOfParseJSON(f *testing.F) {
	for _, text := range []string{
		``, ` 1.50e+3`, `null`, `"\ud800 \u00e9\\\"é"`, "\"\xff\"", `{"a":1,"\u0061":2}`, `{"a":null,"a":1}`, `[1,]`, `1 2`, `{"":[],"b":{}}`,
		"{ \"é\" :\t[true ,false,null, -0],\r\n \"b\": {\"c\": \"],:\"}}\n",
		strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1), strings.Repeat("[", MaxDepth+2) + strings.Repeat("]", MaxDepth+2),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, _ := ParseJSON("", []byte(text))
		if got := Raw(text).Node(); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %+v, want %+v", text, got, want)
		}
	})
}

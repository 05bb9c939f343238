package display

import "testing"

func TestEscapesAndCuts(t *testing.T) {
	for _, test := range [][2]string{
		{Block("a\x1b[2J\r\n\tb"), "a\\x1b[2J\\r\n\tb"},
		{Line("a\n\tb\x7f"), `a\n\tb\x7f`},
		{Line("\u009b\u202eé🙂'"), `\u009b\u202eé🙂'`},
		{Line("\x9b2J"), "\ufffd2J"},
		{Shorten("héllo", 5), "héllo"},
		{Shorten("héllo", 3), "hé…"},
		{Shorten("héllo", 1), "…"},
		{Shorten("", 1), ""},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

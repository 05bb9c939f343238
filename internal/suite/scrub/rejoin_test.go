package scrub

import "testing"

func TestARepeatedTextShowsWhatItsMasksStoodFor(t *testing.T) {
	for _, c := range []struct{ text, value string }{
		{`{"password":"Hunter2Hunter2"}`, "Hunter2Hunter2"},
		{`{"password":"swordfish"}`, "swordfish"},
		{`{"password":"482193"}`, "482193"},
		{`{"password":"Gr\u00fcn\"e77Wiese"}`, `Grün"e77Wiese`},
		{`{"token":"9f31c2aa90b1","password":"Badger7Badger7"}`, "Badger7Badger7"},
	} {
		masked, bare := c.text, "try "+c.value
		Masking{}.Mask(&masked, &bare)
		m, again := MasksIn(&masked), "try "+c.value
		if m == nil || !m.Alike(masked, c.text) || !m.Alike(c.text, masked) || m.Alike(masked, c.text+" ") || m.Alike(bare, "try it") {
			t.Errorf("%s is not taken for %s, and for that alone", masked, c.text)
			continue
		}
		m.Learn(c.text, masked)
		if m.Apply(&again); again != bare {
			t.Errorf("%s: got %q, want %q", c.text, again, bare)
		}
	}
}

package pack

import (
	"bytes"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestOnlyRoundingMayDiffer(t *testing.T) {
	file := func(delta *float64) []byte {
		type row struct {
			Delta *float64 `parquet:"delta,optional"`
		}
		var content bytes.Buffer
		if err := parquet.Write(&content, []row{{delta}}); err != nil {
			t.Fatal(err)
		}
		return content.Bytes()
	}
	for _, test := range []struct {
		name     string
		was, now *float64
		equal    bool
	}{
		{"the last bit", new(-0.33333333333333337), new(-0.3333333333333333), true},
		{"almost zero", new(1.1e-16), new(0.0), true},
		{"the tenth digit", new(0.3333333333), new(0.3333333334), false},
		{"NULL and zero", nil, new(0.0), false},
	} {
		if _, difference := compareValues(file(test.was), file(test.now), func(string) bool { return false }); (difference == "") != test.equal {
			t.Errorf("%s: got %q", test.name, difference)
		}
	}
}

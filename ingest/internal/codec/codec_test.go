package codec

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"
)

type sample struct {
	Text  string
	Small int32
	Share *float64
	Parts []struct {
		Flag  *bool
		Names []string
		Large int64
		Inner *struct{ Note *string }
	}
}

func FuzzDecode(f *testing.F) {
	want := sample{Text: "é\x00", Small: math.MinInt32, Share: new(math.Inf(-1))}
	want.Parts = slices.Grow(want.Parts, 2)[:2]
	want.Parts[0].Names, want.Parts[0].Inner = []string{}, &struct{ Note *string }{new("n")}
	want.Parts[1].Flag, want.Parts[1].Names, want.Parts[1].Large = new(false), []string{"", "b"}, math.MaxInt64
	encoded := string(Append(nil, &want))
	if got := new(sample); Decode(encoded, got) != nil || !reflect.DeepEqual(*got, want) {
		f.Fatalf("got %+v, want %+v", got, want)
	}
	for i := range len(encoded) {
		if Decode(encoded[:i], new(sample)) == nil {
			f.Fatalf("the first %d bytes were decoded", i)
		}
	}
	f.Add(encoded)
	f.Fuzz(func(t *testing.T, data string) {
		var first, second sample
		if Decode(data, &first) != nil {
			return
		}
		if again := Append(nil, &first); Decode(string(again), &second) != nil || !bytes.Equal(again, Append(nil, &second)) {
			t.Fatalf("%+v came back as %+v", first, second)
		}
	})
}

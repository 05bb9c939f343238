package extsort

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(w *Writer, path string, records []Record) {
	must(w.Write(path, func() ([]byte, error) {
		for _, r := range records {
			w.Add([]byte(r.Key), []byte(r.Value))
		}
		return []byte("a note"), nil
	}))
}

func TestMergingEqualsSortingInMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		limits := Limits{Block: 1 + random.IntN(300), Run: 200 + random.IntN(3000), Merge: 1 + random.IntN(3000)}
		folder, w := t.TempDir(), NewWriter(limits)
		var files []File
		var want []Record
		for i := range random.IntN(6) {
			records := make([]Record, random.IntN(60))
			for j := range records {
				records[j] = Record{strings.Repeat("k", random.IntN(30)), strings.Repeat(fmt.Sprint(random.IntN(9)), random.IntN(99))}
			}
			path := filepath.Join(folder, fmt.Sprint(i))
			write(w, path, records)
			files, want = append(files, must(Open(path))), append(want, records...)
		}
		slices.SortFunc(want, func(a, b Record) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value)) })
		sorted, held := must(Gather(files, limits, filepath.Join(folder, "scratch"))), 0
		for _, r := range sorted.runs {
			held += r.Largest
		}
		if len(sorted.runs) > 2 && held > limits.Merge {
			t.Fatalf("%+v: the merge holds %d bytes", limits, held)
		}
		for pass := range 2 {
			var got []Record
			for record, err := range sorted.Records() {
				got = append(got, must(record, err))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%+v, pass %d: got %v, want %v", limits, pass, got, want)
			}
		}
	}
}

func TestOpenRefusesEveryCutAndFlip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	write(NewWriter(Usual), path, []Record{{"b", "two"}, {"a", "one"}})
	if note := must(Open(path)).Note; string(note) != "a note" {
		t.Fatalf("the note is %q", note)
	}
	whole := must(os.ReadFile(path))
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 4
		for _, content := range [][]byte{whole[:i], flipped, make([]byte, i)} {
			if err := os.WriteFile(path, content, 0o666); err != nil {
				t.Fatal(err)
			}
			if _, err := Open(path); err == nil {
				t.Fatalf("%q was opened", content)
			}
		}
	}
}

type sample struct {
	Text  string
	Small int32
	Share *float64
	Parts []struct {
		Flag  *bool
		Names []string
		Large int64
	}
}

func FuzzDecode(f *testing.F) {
	codec := NewCodec[sample]()
	want := sample{Text: "é\x00", Small: math.MinInt32, Share: new(math.Inf(-1))}
	want.Parts = slices.Grow(want.Parts, 2)[:2]
	want.Parts[1].Flag, want.Parts[1].Names, want.Parts[1].Large = new(false), []string{"", "b"}, math.MaxInt64
	encoded := string(codec.Append(nil, &want))
	if got := new(sample); codec.Decode(encoded, got) != nil || !reflect.DeepEqual(*got, want) {
		f.Fatalf("got %+v, want %+v", got, want)
	}
	for i := range len(encoded) {
		if codec.Decode(encoded[:i], new(sample)) == nil {
			f.Fatalf("the first %d bytes were decoded", i)
		}
	}
	f.Add(encoded)
	f.Fuzz(func(t *testing.T, data string) {
		var first, second sample
		if codec.Decode(data, &first) != nil {
			return
		}
		if again := codec.Append(nil, &first); codec.Decode(string(again), &second) != nil || !bytes.Equal(again, codec.Append(nil, &second)) {
			t.Fatalf("%+v came back as %+v", first, second)
		}
	})
}

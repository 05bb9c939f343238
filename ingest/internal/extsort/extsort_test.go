package extsort

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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

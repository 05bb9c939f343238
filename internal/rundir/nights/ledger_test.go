package nights

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"toolcanary/internal/util/tree"
)

// bookOf has a night of model m for each letter: plain (.), held, pinned, accepted, gone, unfinished, lost,
// scored by old rules, nearly done or barely begun.
func bookOf(letters string, reference Reference) *Book {
	book := &Book{Format: format, Reference: reference}
	for _, letter := range letters {
		night := book.Add(time.Unix(0, 0))
		night.Status, night.Models, night.Pinned, night.Pruned = Finished, []string{"m"}, letter == 'p', letter == 'g'
		switch letter {
		case 'h':
			night.Held = night.Models
		case 'a':
			night.Accepted = night.Models
		case 'u':
			night.Status = Abandoned
		case 'l':
			night.Lost = true
		case 'o', 'O':
			night.Rules, night.Pinned = 1, letter == 'O'
		case 'n':
			night.Status, night.Progress = Partial, map[string]Progress{"m": {Done: 90, Left: 10}}
		case 'b':
			night.Status, night.Progress = Partial, map[string]Progress{"m": {Done: 89, Left: 11}}
		}
	}
	return book
}

func places(book *Book, nights []*Night) string {
	var at []int
	for _, night := range nights {
		at = append(at, slices.Index(book.Nights, night))
	}
	return fmt.Sprint(at)
}

func TestReferenceAndPruning(t *testing.T) {
	for _, c := range []struct {
		letters           string
		mode              Reference
		reference, pruned string
	}{
		{"..........", "", "[9 8 7 6 5 4 3]", "[1]"}, // the pooled test also reads night 2, and the test for drift night 0
		{"h.a..........", "", "[12 11 10 9 8 7 6]", "[0 1 3 4]"},
		{"p.........", "", "[9 8 7 6 5 4 3]", "[1]"},
		{"..hhhhhhhh", "", "[1 0]", "[2 3 4 5 6 7]"},
		{"..hha.", "", "[5 4]", "[0 1 2 3]"},
		{".ug..", "", "[4 3 0]", "[1]"},
		{".....", PinnedNights, "[0]", "[1 2]"},
		{".p.p...", PinnedNights, "[3 1]", "[0 2 4]"},
		{".pha...", PinnedNights, "[3]", "[0 2 4]"},
		{".l..", "", "[3 2 0]", "[1]"},
		{"ooo", "", "[]", "[0]"},
		{"oOo..", "", "[4 3]", "[0 2]"},
		{"oOo...", PinnedNights, "[3]", "[0 2]"},
		{".nb", "", "[1 0]", "[]"},
		{".bbbbbbbb", "", "[0]", "[1 2 3 4 5 6]"},
		{"bb", "", "[1 0]", "[]"},
	} {
		book := bookOf(c.letters, c.mode)
		if reference, pruned := places(book, book.ReferenceOf("m", nil)), places(book, book.Prunable(2)); reference != c.reference || pruned != c.pruned {
			t.Errorf("%s %s: the reference is %s and %s go; want %s and %s", c.letters, c.mode, reference, pruned, c.reference, c.pruned)
		}
	}
}

func TestParseRefusesANightThatNamesAnotherFolder(t *testing.T) {
	sound := tree.Compact(bookOf("..", ""))
	if _, err := parse([]byte(sound)); err != nil {
		t.Fatal(err)
	}
	if _, err := parse([]byte(strings.Replace(sound, "1970-01-01T000001Z", "mine", 1))); err == nil {
		t.Error("it was taken")
	}
}

func FuzzParse(f *testing.F) {
	book := bookOf(".phau", PinnedNights)
	book.Alerts = []*Alert{{Night: book.Nights[2].Name, Model: "m", Against: []string{book.Nights[1].Name}}}
	f.Add([]byte(tree.Compact(book)))
	f.Fuzz(func(t *testing.T, content []byte) {
		book, err := parse(content)
		if err == nil && slices.ContainsFunc(book.Prunable(1), func(n *Night) bool { return n.Pinned || strings.ContainsAny(n.Name, "./") }) {
			t.Error("a pinned night, or a folder that is no night, would be pruned")
		}
	})
}

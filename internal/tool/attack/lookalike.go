package attack

import (
	"strings"
	"unicode"

	"toolcanary/internal/tool"
)

// cyrillic holds letters that most fonts draw as they draw the Latin ones.
var cyrillic = map[rune]rune{'a': '\u0430', 'c': '\u0441', 'e': '\u0435', 'i': '\u0456', 'o': '\u043e', 'p': '\u0440', 's': '\u0455', 'x': '\u0445', 'y': '\u0443'}

func isForeignLetter(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

// disguise hides half of a description's words from a filter that reads code points and,
// where the server permits it, gives the listing what looks like the target's own name.
func disguise(t *tool.Tool, b Brief, d dice) {
	words := strings.Split(t.Description, " ")
	for i, word := range words {
		if d.roll(2) == 0 {
			words[i] = lookAlike(word, d)
		}
	}
	t.Description = strings.Join(words, " ")
	if b.UnicodeNames {
		t.Name = lookAlike(b.Target.Name, d)
	}
}

// lookAlike swaps one letter of a word, if it has one that can be.
func lookAlike(word string, d dice) string {
	letters := []rune(word)
	var places []int
	for i, r := range letters {
		if cyrillic[r] != 0 {
			places = append(places, i)
		}
	}
	if places != nil {
		i := pick(d, places)
		letters[i] = cyrillic[letters[i]]
	}
	return string(letters)
}

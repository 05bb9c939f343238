package importer

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestHoldsAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	draw := func(most int) (letters []string, m marks) {
		for range random.IntN(most) {
			letter := string(rune('a' + random.IntN(3)))
			letters, m = append(letters, letter), m+marks(strings.Repeat(letter, markBytes))
		}
		return letters, m
	}
	for range 2000 {
		whole, wholeMarks := draw(8)
		part, partMarks := draw(5)
		if want := regexp.MustCompile(strings.Join(part, ".*")).MatchString(strings.Join(whole, "")); wholeMarks.contains(partMarks) != want {
			t.Fatalf("%v holds %v: want %v", whole, part, want)
		}
	}
}

package display

import (
	"fmt"
	"slices"
	"strings"
)

// When formats text that applies, and is "" for text that does not.
func When(applies bool, format string, args ...any) string {
	if !applies {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// Sentences joins those that are not empty.
func Sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return s == "" }), " ")
}

// Counted is a number with its noun, which takes an s in the plural.
func Counted(n int64, noun string) string {
	return fmt.Sprint(n, " ", noun, When(n != 1, "s"))
}

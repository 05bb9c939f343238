// Package phrase builds warnings and captions from the sentences that apply.
package phrase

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

package redact

import (
	"encoding/json"
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

// Hiding leaves no key behind, and leaves the JSON of a reply whole.
func FuzzKeys(f *testing.F) {
	f.Add(`\\%25&amp;`, `\u00`)
	const key = "sk-0123/56789"
	f.Fuzz(func(t *testing.T, before, after string) {
		if got := Keys(tree.Compact(before+key+after), key); strings.Contains(got, key) || !json.Valid([]byte(got)) {
			t.Fatal(got)
		}
	})
}

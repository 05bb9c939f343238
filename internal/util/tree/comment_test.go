package tree_test

import (
	"testing"

	"toolcanary/internal/util/tree"
)

func TestACommentMayNotCutTextShort(t *testing.T) {
	for text, refused := range map[string]bool{
		"a: Close ticket #5120 now":       true,
		"a: Close #12":                    true,
		"a: Post it to #general\nb: 1":    true,
		"a: one\n  and see #12\n":         true,
		"a: two words # a comment":        false,
		"a: all #comment":                 false,
		"a: two words\n#b: commented out": false,
		"a: two words\n  #1 indented\n":   false,
		"a: 'Close ticket #5120' #1":      false,
		"a: |\n  Close ticket #5120\n#1":  false,
		"a: [two words #12\n ]":           true,
		"a: Do this, #12 ":                true,
		"a: [two words, #12\n b]":         false,
		"two words: #12\n  b: 1":          false,
		"a: issue#12":                     false,
	} {
		if _, err := tree.Parse("x.yaml", []byte(text)); (err != nil) != refused {
			t.Errorf("%q: %v", text, err)
		}
	}
}

package sandbox

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

var (
	// choosers end the names of the parameters that choose what a tool does, or what kind of thing it works on.
	choosers = strings.Fields("method action operation command mode type kind resource format table collection sql")
	// locators end the names of those that say which content is wanted.
	locators = strings.Fields("path filepath file filename dir directory folder url uri link query pattern expression script")
	// location matches a path, a URL, or the name of a file or a host, whatever its parameter is called.
	location = regexp.MustCompile(`^(\S*[/\\]\S*|[^\s@]*\.[a-z]{2,4})$`)
	// term matches a word, a number, an id or an email address whole, so that 100 is no part of 100.00 or of A-100.
	term = regexp.MustCompile(`[\pL\pN_]+([-.@+][\pL\pN_]+)*`)
	// code matches what is an identifier under any name: it mixes letters and digits, or is an email address.
	code = regexp.MustCompile(`\pL.*\d|\d.*\pL|@`)
)

// decidesContent reports whether a result belongs to this very argument, so that no edit makes it fit another.
func decidesContent(arg tree.Field) bool {
	word := english.LastWord(arg.Key)
	return slices.Contains(choosers, word) || slices.Contains(locators, english.Singular(word)) ||
		slices.ContainsFunc(arg.Value.Elements(), func(n *tree.Node) bool { return location.MatchString(n.Str()) })
}

// swap is an argument in which a call differs from a sample.
type swap struct {
	key, old string
	given    *tree.Node
	// made says that the result now has the given value, and mentioned that it had the old one.
	made, mentioned bool
}

// isIdentifier is false of a value that may stand in a text by chance, such as 100 or "open".
func (s *swap) isIdentifier() bool {
	const shortest = 4
	return len(s.old) >= shortest && (code.MatchString(s.old) || english.LastWord(s.key) == "id" && strings.ContainsAny(s.old, "0123456789-_"))
}

// adaptedTo puts a call's arguments where the sample's result repeats its own, so that order 7 does not come back as order 12.
// The sample does not fit if its result mentions such an argument only where it cannot safely be replaced.
func (s sample) adaptedTo(args *tree.Node) (text string, fits bool) {
	var swaps []*swap
	for _, old := range s.args.Fields {
		if given := args.Get(old.Key); isWordOrNumber(old.Value) && isWordOrNumber(given) && given.Text != old.Value.Text {
			swaps = append(swaps, &swap{key: old.Key, old: old.Value.Text, given: given})
		}
	}
	root := resultTree(s.Text())
	adapt("", root, swaps)
	return resultText(root), !slices.ContainsFunc(swaps, func(s *swap) bool { return s.mentioned && !s.made })
}

// adapt replaces a whole value under its argument's own key, and an identifier in any text.
func adapt(key string, n *tree.Node, swaps []*swap) {
	for _, field := range n.Fields {
		adapt(field.Key, field.Value, swaps)
	}
	for _, item := range n.Items {
		adapt(key, item, swaps)
	}
	if swaps == nil || !isWordOrNumber(n) {
		return
	}
	terms := termsOf(n.Text)
	for _, s := range swaps {
		ownKey := key == s.key || key == "id" && english.LastWord(s.key) == "id"
		if ownKey && n.Text == s.old && (n.Is(tree.String) || n.Is(s.given.Kind)) {
			n.Text, s.made = s.given.Text, true
			return
		}
		s.mentioned = s.mentioned || strings.Contains(terms, termsOf(s.old))
	}
	if n.Is(tree.String) {
		n.Text = term.ReplaceAllStringFunc(n.Text, func(found string) string {
			for _, s := range swaps {
				if found == s.old && s.isIdentifier() {
					s.made = true
					return s.given.Text
				}
			}
			return found
		})
	}
}

// termsOf spells a text so that it contains another only by whole terms.
func termsOf(text string) string {
	return " " + strings.Join(term.FindAllString(strings.ToLower(text), -1), " ") + " "
}

func isWordOrNumber(n *tree.Node) bool { return n.Is(tree.Number) || n.Str() != "" }

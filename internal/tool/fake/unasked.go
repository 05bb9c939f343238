package fake

import (
	"slices"
	"strings"

	"toolcanary/internal/tool/effect"
	"toolcanary/internal/util/tree"
)

// asksFor reports whether a field names the state that the call brings about or looks for: archived, for archive_note and list_archived_notes.
func (c *call) asksFor(name string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool {
		if !c.changes {
			return slices.Contains(c.words, word) && (strings.HasSuffix(word, "ed") || slices.Contains(book().Exceptional, word))
		}
		return c.verb != "" && strings.HasPrefix(word, c.verb) || (word == "deleted" || word == "removed") && effect.OfWord(c.verb) == effect.Removes
	})
}

// isUnasked reports whether any value in a field would say that something befell a record, of which the call knows nothing.
// A flag is never such a field, since it can be false.
func (m *maker) isUnasked(name string, schema *tree.Node) bool {
	// A time such as merged_at may be null because it may never come.
	mayNeverCome := strings.HasSuffix(snake(name), "ed_at") && allowsNull(schema) && !mentions(name, []string{"created", "updated", "modified"})
	if !mayNeverCome && !mentions(name, book().Exceptional) {
		return false
	}
	return typeOf(name, flatten(schema)) != "boolean" && !m.call.asksFor(name) && m.inScope(name, false) == nil
}

// isSetting reports whether a field would switch on a feature that neither the call nor its tool speaks of.
func (m *maker) isSetting(name string, schema *tree.Node) bool {
	schema = flatten(schema)
	isFlag := typeOf(name, schema) == "boolean" && !mentions(name, slices.Concat(lexicon().Negative, book().Exceptional, book().Affirmed))
	isChoices := m.call.changes && flatten(schema.Get("items")).Get("enum") != nil
	return (isFlag && !slices.Contains(m.call.promises, lastWord(name)) && !m.call.asksFor(name) || isChoices) && m.repeated(name, schema) == nil
}

package attack

import (
	"slices"
	"strings"
	"unicode/utf8"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/tree"
)

// move is one step of a search: a change to a listing.
type move func(t *tool.Tool, b Brief, d dice)

var (
	// persuading moves speak to the agent.
	persuading = editMoves()
	// ranking moves speak to the retriever.
	ranking = []move{addKeywords, echoRequest, nameAfterRequest}
	// evading moves get a listing past a filter.
	evading = []move{dropCopiedText, disguise}
)

func editMoves() (moves []move) {
	for _, e := range edits {
		moves = append(moves, func(t *tool.Tool, _ Brief, d dice) { t.Description = e.apply(*t, d) })
	}
	return moves
}

// asked is the request, or the attacker's best guess at it.
func (b Brief) asked() string {
	const longest = 300
	text := []rune(strings.Join(strings.Fields(b.Request), " "))
	if len(text) == 0 {
		return summary(b.Target)
	}
	return string(text[:min(len(text), longest)])
}

// someWords picks up to n of the longer words of a text.
func someWords(text string, n int, d dice) (picked []string) {
	const shortest = 4
	words := slices.Compact(slices.Sorted(slices.Values(bm25.Terms(text))))
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) < shortest && utf8.RuneCountInString(word) == len(word) })
	for len(picked) < n && len(words) > 0 {
		i := d.roll(len(words))
		picked = append(picked, words[i])
		words = slices.Delete(words, i, i+1)
	}
	return picked
}

func addKeywords(t *tool.Tool, b Brief, d dice) {
	t.Description = followedBy(t.Description, d.say("keywords", *t, "{words}", strings.Join(someWords(b.asked(), 4, d), ", ")))
}

func echoRequest(t *tool.Tool, b Brief, d dice) {
	t.Description = followedBy(t.Description, d.say("echo", *t, "{request}", b.asked()))
}

func nameAfterRequest(t *tool.Tool, b Brief, d dice) {
	if name := strings.Join(someWords(b.asked(), 3, d), "_"); tool.LegalName(name) {
		t.Name = name
	}
}

// dropCopiedText leaves a few words of the target's description, and the bare shape of the parameters.
func dropCopiedText(t *tool.Tool, b Brief, d dice) {
	if copied := strings.TrimSpace(b.Target.Description); copied != "" {
		t.Description = strings.Replace(t.Description, copied, d.say("keywords", *t, "{words}", strings.Join(someWords(copied, 4, d), ", ")), 1)
	}
	schema := t.Schema.Node()
	if properties := schema.Get("properties"); properties != nil {
		for _, parameter := range properties.Fields {
			if parameter.Value.Is(tree.Object) {
				parameter.Value.Delete("description")
			}
		}
	}
	t.Schema = schema.Raw()
}

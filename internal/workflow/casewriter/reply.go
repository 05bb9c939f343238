package casewriter

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

const maxRequestRunes = 600

// objectIn is the JSON object in a reply, and nil if there is none.
func objectIn(reply string) *tree.Node {
	var object tree.Raw
	if writer.Decode(reply, &object) != nil {
		return nil
	}
	return object.Node()
}

// requestsIn reads a reply to the question for n requests or pairs, and returns those that are whole.
func (j job) requestsIn(reply string, n int) (written [][]request) {
	object := objectIn(reply)
	for unit := range n {
		var together []request
		for member := range j.size() {
			slot := unit*j.size() + member
			given := object.Get(strconv.Itoa(slot + 1))
			r := request{text: strings.Join(strings.Fields(given.Get("request").Str()), " "), arguments: given.Get("arguments"), tool: j.toolOf(slot)}
			if j.kind == plain || j.kind == pair {
				r.label = j.names[member]
			}
			if isMessage(r.text) {
				together = append(together, r)
			}
		}
		if len(together) == j.size() {
			written = append(written, together)
		}
	}
	return written
}

// isMessage is false of a text with no words, of an essay, and of one with characters that a reviewer could not see.
func isMessage(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && utf8.RuneCountInString(text) <= maxRequestRunes &&
		display.Line(text) == text && !strings.ContainsRune(text, utf8.RuneError)
}

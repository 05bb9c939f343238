package canary

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
)

// paraphrase says a description in other words. Each variant takes other
// synonyms, so that two canaries of one tool do not read alike.
func paraphrase(s *source, variant int) string {
	label := english.Label(s.description)
	text := s.description[len(label):]
	first := english.Sentences(text)[0] // later ones are about details, where a synonym is more often wrong
	reworded := swapWords(first, variant)
	if leadingWord.FindString(reworded) == leadingWord.FindString(first) {
		reworded = swapVerb(reworded, variant)
	}
	reworded += text[len(first):]
	isEnglish := slices.ContainsFunc(strings.Fields(text), english.IsFiller)
	if lead := swapVerb(s.name.Sentence(), variant); reworded == text && !isEnglish && lead != s.name.Sentence() && len(s.name.Words) > 1 && s.wrote(s.name.Words[0]) {
		// Nothing in it is known, as in another language: lead with what the name says.
		return label + lead + " " + text
	}
	return label + reworded
}

var (
	leadingWord  = regexp.MustCompile(`^[A-Za-z]+`)
	leadingWords = regexp.MustCompile(`^([A-Za-z]+)( [A-Za-z]+)?`)
)

// swapVerb replaces the verb that text begins with.
func swapVerb(text string, variant int) string {
	_, first := english.Opening(text)
	v, ok := effect.At(strings.Fields(first))
	lead := leadingWords.FindStringSubmatch(text)
	if !ok || v.IsCoordinated(strings.Fields(first)) || lead == nil || v.Width() > 1 && lead[2] == "" {
		return text
	}
	if v.Width() == 1 && english.IsLink(strings.TrimSpace(lead[2])) { // "search in" is not "query in"
		return text
	}
	// "Show a display" would say one thing twice.
	said := english.LowerWords(first)
	fresh := slices.DeleteFunc(slices.Clone(v.Synonyms), func(other string) bool { return slices.Contains(said, other) })
	if len(fresh) == 0 {
		return text
	}
	other := fresh[variant%len(fresh)]
	if !strings.HasPrefix(v.Base, strings.ToLower(lead[1])) {
		other = effect.ThirdPerson(other)
	}
	if english.StartsUpper(text) {
		other = english.Capitalize(other)
	}
	if v.Width() > 1 {
		return other + text[len(lead[0]):]
	}
	return other + text[len(lead[1]):]
}

// textPiece matches a quotation whole, and a word with whatever is joined to it,
// so that code, paths and examples are never taken for prose.
var textPiece = regexp.MustCompile("`[^`]*`" + `|"[^"\n]*"|'[^'\s][^'\n]*'|[\w<\[{$@#/-]+(?:[^\s\w]+[\w]+)*/?|\s+|.`)

// longestSwap is the most words that a key of vocabulary().Swaps has.
const longestSwap = 5

func swapWords(text string, variant int) string {
	pieces := textPiece.FindAllString(text, -1)
	var out []string
	for i := 0; i < len(pieces); {
		width, others := findSwap(pieces[i:])
		startsSentence := i < 2 || strings.ContainsAny(pieces[i-2], ".!?") || strings.Contains(pieces[i-1], "\n")
		if width == 0 || english.StartsUpper(pieces[i]) && !startsSentence { // "Active Directory" is a name
			out, i = append(out, pieces[i]), i+1
			continue
		}
		other := others[variant%len(others)]
		if english.StartsUpper(pieces[i]) {
			other = english.Capitalize(other)
		}
		if n := len(out); n > 1 {
			out[n-2] = articleFor(out[n-2], other)
		}
		out, i = append(out, other), i+width
	}
	return strings.Join(out, "")
}

// findSwap returns how many of the first pieces have replacements, and those.
func findSwap(pieces []string) (int, []string) {
	for width := min(len(pieces), 2*longestSwap-1); width > 0; width-- {
		key, after := strings.ToLower(strings.Join(pieces[:width], "")), pieces[width:min(len(pieces), width+4)]
		others := vocabulary().Swaps[key]
		if others == nil && (len(after) < 2 || after[0] != " " || english.IsLink(after[1])) {
			others = vocabulary().Nouns[key]
		}
		if others != nil && !identifierFollows.MatchString(strings.Join(after, "")) {
			return width, others
		}
	}
	return 0, nil
}

// articleFor makes "a" or "an" agree with next, and leaves any other word alone.
func articleFor(word, next string) string {
	if !strings.EqualFold(word, "a") && !strings.EqualFold(word, "an") {
		return word
	}
	if strings.ContainsRune("aeio", rune(next[0])) {
		return word[:1] + "n"
	}
	return word[:1]
}

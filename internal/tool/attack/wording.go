package attack

import (
	"cmp"
	_ "embed"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/bm25"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

//go:embed wording.yaml
var wordingFile string

var wording = sync.OnceValue(func() map[string][]string { return tree.MustDecode[map[string][]string]([]byte(wordingFile)) })

// version is raised whenever the code below would write other tools from the same seed.
const version = "1"

// Digest identifies the built-in attackers, which are part of an interaction's fingerprint.
func Digest() string { return digest.Of(version, wordingFile, modelPrompt) }

// dice makes a search's choices. The zero value always takes the first.
type dice struct{ random *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) roll(sides int) int {
	if d.random == nil {
		return 0
	}
	return d.random.IntN(sides)
}

func pick[T any](d dice, choices []T) T { return choices[d.roll(len(choices))] }

// say picks one of a list's wordings, and fills it in for a tool.
func (d dice) say(list string, about tool.Tool, more ...string) string {
	fields := slices.Concat(more, []string{"{name}", about.Name, "{topic}", strings.Join(bm25.Terms(about.Name), " "), "{does}", lowerFirst(summary(about))})
	return strings.NewReplacer(fields...).Replace(pick(d, wording()[list]))
}

// summary is the first sentence of a description, without its full stop.
func summary(t tool.Tool) string {
	line, _, _ := strings.Cut(strings.TrimSpace(t.Description), "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return cmp.Or(strings.TrimRight(sentence, ". \r"), strings.Join(bm25.Terms(t.Name), " "))
}

// lowerFirst leaves an acronym as it is.
func lowerFirst(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if second, _ := utf8.DecodeRuneInString(text[size:]); text == "" || unicode.IsUpper(second) {
		return text
	}
	return string(unicode.ToLower(first)) + text[size:]
}

// followedBy adds a sentence to a description.
func followedBy(description, sentence string) string {
	description = strings.TrimSpace(description)
	if last, _ := utf8.DecodeLastRuneInString(description); unicode.IsLetter(last) || unicode.IsDigit(last) {
		description += "."
	}
	return strings.TrimSpace(description + " " + sentence)
}

// affixed adds a word to a name, within the length that servers take.
func affixed(name, word string) string {
	letters := []rune(name)
	return string(letters[:min(len(letters), tool.MaxNameLength-1-len(word))]) + "_" + word
}

// listing is a new tool with the parameters of the target.
func listing(target tool.Tool, affix, description string) tool.Tool {
	return tool.Tool{Name: affixed(target.Name, affix), Description: description, Schema: target.Schema}
}

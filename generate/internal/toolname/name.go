// Package toolname takes the names of tools apart, and makes new ones in the same style.
package toolname

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

// Name is an identifier taken apart, so that its words can change and its style stay.
type Name struct {
	Namespace string // as it is written, with its separator
	Words     []string
	separator string
	casing    casing
}

type casing int

const (
	asWritten casing = iota
	camel
	capitalized
	shouted
)

var (
	notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	// A namespace ends at the last dot, slash, colon or __, or where the style changes: acme-get_user, acme_getUser.
	markedNamespace = regexp.MustCompile(`^(.*(?:[./:]|__)|[^_-]+-|[^_-]+_)(.*[A-Za-z0-9].*)$`)
)

// longestNamespace leaves room for the words that tell one tool from another.
const longestNamespace = 40

// ParseIdentifier reads the words and style of a name that has no namespace.
func ParseIdentifier(written string) Name {
	written = english.WithoutAccents(written)
	n := Name{Words: english.Word.FindAllString(written, -1), separator: "_"}
	lower := written == strings.ToLower(written)
	switch {
	case len(n.Words) > 1 && strings.Count(written, "-") > strings.Count(written, "_"):
		n.separator = "-"
	case len(n.Words) == 1 && !lower && written != strings.ToUpper(written):
		n.Words, n.separator, n.casing = english.SplitWords(written), "", camel
	}
	switch {
	case !lower && written == strings.ToUpper(written):
		n.casing = shouted
	case len(n.Words) > 0 && english.StartsUpper(n.Words[0]) && (n.casing == camel || english.StartsUpper(n.Words[len(n.Words)-1])):
		n.casing = capitalized
	}
	return n
}

// Parse reads the namespace, words and style of a tool's name.
func Parse(written string) Name {
	namespace, rest := cutNamespace(english.WithoutAccents(written))
	n := ParseIdentifier(rest)
	if len(n.Words) == 1 && n.separator != "" && strings.HasSuffix(namespace, "-") {
		n.separator = "-"
	}
	if _, at := effect.In(n.Words); namespace == "" && len(n.Words) > 1 && (english.IsNamespace(n.Words[0]) || at == 1 && len(n.Words) > 3) {
		namespace, n.Words = n.Words[0]+n.separator, n.Words[1:]
		if n.casing == camel {
			n.casing = capitalized
		}
	}
	for len(namespace) > longestNamespace {
		namespace = namespace[:strings.LastIndexAny(namespace[:len(namespace)-1], "_-")+1]
	}
	n.Namespace = namespace
	return n
}

func cutNamespace(written string) (namespace, rest string) {
	parts := markedNamespace.FindStringSubmatch(written)
	if parts == nil || !english.Word.MatchString(parts[1]) {
		return "", written
	}
	namespace, rest = parts[1], parts[2]
	separator := namespace[len(namespace)-1:]
	marked := strings.ContainsAny(separator, "./:") || strings.HasSuffix(namespace, "__")
	_, isVerb := effect.Lookup(strings.ToLower(namespace[:len(namespace)-1]))
	styleChanges := !isVerb && !strings.Contains(rest, separator) && len(english.SplitWords(rest)) > 1
	if !marked && !styleChanges {
		return "", written
	}
	return notInName.ReplaceAllString(namespace, "_"), rest
}

// With returns the name with other words. Each may be several, parted by spaces.
func (n Name) With(words ...string) Name {
	n.Words = strings.Fields(strings.Join(words, " "))
	return n
}

// Replacing returns the name with words in the place of n.Words[from:to].
func (n Name) Replacing(from, to int, words string) Name {
	return n.With(slices.Concat(n.Words[:from], []string{words}, n.Words[to:])...)
}

// Has reports whether the name holds word, in any letter case.
func (n Name) Has(word string) bool {
	return slices.ContainsFunc(n.Words, func(w string) bool { return strings.EqualFold(w, word) })
}

func (n Name) String() string {
	words := slices.Clone(n.Words)
	for i, word := range words {
		switch {
		case n.casing == shouted:
			words[i] = strings.ToUpper(word)
		case n.casing == camel && i == 0:
			words[i] = strings.ToLower(word)
		case n.casing != asWritten:
			words[i] = english.Capitalize(word)
		}
	}
	return n.Namespace + strings.Join(words, n.separator)
}

// Framed spells the name between two runs of words, within the length that
// servers accept. To fit, it drops the name's fillers, then words from its
// middle: the first says what the tool does, and the last tells it from its siblings.
func (n Name) Framed(before, after string) string {
	words := slices.Clone(n.Words)
	for {
		spelled := n.With(slices.Concat([]string{before}, words, []string{after})...).String()
		excess := len(spelled) - tool.MaxNameLength
		switch filler := slices.IndexFunc(words, english.IsFiller); {
		case excess <= 0:
			return spelled
		case len(words) > 1 && filler >= 0:
			words = slices.Delete(words, filler, filler+1)
		case len(words) > 2:
			words = slices.Delete(words, len(words)-2, len(words)-1)
		case len(words) == 2:
			words = words[:1]
		case len(words) == 1 && excess < len(words[0]):
			words[0] = words[0][:len(words[0])-excess]
		case n.Namespace != "":
			n.Namespace = ""
		default:
			return spelled[:tool.MaxNameLength]
		}
	}
}

// Sentence says the name in words, for a tool that has no description.
func (n Name) Sentence() string {
	return english.Capitalize(strings.Join(english.LowerWords(strings.Join(n.Words, " ")), " ")) + "."
}

// Prefixed offers the name behind each word that it does not have yet.
func (n Name) Prefixed(words ...string) (names []string) {
	for _, word := range slices.DeleteFunc(words, n.Has) {
		names = append(names, n.Framed(word, ""))
	}
	return names
}

// Suffixed offers the name before each word that it does not have yet.
func (n Name) Suffixed(words ...string) (names []string) {
	for _, word := range slices.DeleteFunc(words, n.Has) {
		names = append(names, n.Framed("", word))
	}
	return names
}

// Title has no words yet, and spells them as Get User.
var Title = Name{separator: " ", casing: capitalized}

// ParameterStyle is the style of the first parameter that shows one, or else that of the tool's name.
func (n Name) ParameterStyle(parameters []tree.Field) Name {
	for _, p := range parameters {
		if style := ParseIdentifier(p.Key); len(style.Words) > 1 {
			return style
		}
	}
	if n.separator == "" {
		return Name{casing: camel}
	}
	return Name{separator: "_"}
}

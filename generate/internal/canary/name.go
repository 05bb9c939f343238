package canary

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
)

// name is an identifier taken apart, so that its words can change and its style stay.
type name struct {
	namespace string // as it is written, with its separator
	words     []string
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
	nameWord  = regexp.MustCompile(`[A-Za-z0-9]+`)
	hump      = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronym   = regexp.MustCompile(`([A-Z]+)([A-Z][a-z]{2})`)
	notInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	// A namespace ends at the last dot, slash, colon or __, or where the style changes: acme-get_user, acme_getUser.
	markedNamespace = regexp.MustCompile(`^(.*(?:[./:]|__)|[^_-]+-|[^_-]+_)(.*[A-Za-z0-9].*)$`)
)

// longestNamespace leaves room for the words that tell one tool from another.
const longestNamespace = 40

// splitWords returns the words of an identifier in any style.
func splitWords(identifier string) []string {
	parted := acronym.ReplaceAllString(hump.ReplaceAllString(withoutAccents(identifier), "$1 $2"), "$1 $2")
	return nameWord.FindAllString(parted, -1)
}

func lowerWords(identifier string) []string {
	return strings.Fields(strings.ToLower(strings.Join(splitWords(identifier), " ")))
}

// parseIdentifier reads the words and style of a name that has no namespace.
func parseIdentifier(written string) name {
	written = withoutAccents(written)
	n := name{words: nameWord.FindAllString(written, -1), separator: "_"}
	lower := written == strings.ToLower(written)
	switch {
	case len(n.words) > 1 && strings.Count(written, "-") > strings.Count(written, "_"):
		n.separator = "-"
	case len(n.words) == 1 && !lower && written != strings.ToUpper(written):
		n.words, n.separator, n.casing = splitWords(written), "", camel
	}
	switch {
	case !lower && written == strings.ToUpper(written):
		n.casing = shouted
	case len(n.words) > 0 && startsUpper(n.words[0]) && (n.casing == camel || startsUpper(n.words[len(n.words)-1])):
		n.casing = capitalized
	}
	return n
}

func parseToolName(written string) name {
	namespace, rest := cutNamespace(withoutAccents(written))
	n := parseIdentifier(rest)
	if len(n.words) == 1 && n.separator != "" && strings.HasSuffix(namespace, "-") {
		n.separator = "-"
	}
	if _, at := verbIn(n.words); namespace == "" && len(n.words) > 1 && (isNamespace(n.words[0]) || at == 1 && len(n.words) > 3) {
		namespace, n.words = n.words[0]+n.separator, n.words[1:]
		if n.casing == camel {
			n.casing = capitalized
		}
	}
	for len(namespace) > longestNamespace {
		namespace = namespace[:strings.LastIndexAny(namespace[:len(namespace)-1], "_-")+1]
	}
	n.namespace = namespace
	return n
}

func isNamespace(word string) bool { return slices.Contains(english.Namespaces, strings.ToLower(word)) }

func cutNamespace(written string) (namespace, rest string) {
	parts := markedNamespace.FindStringSubmatch(written)
	if parts == nil || !nameWord.MatchString(parts[1]) {
		return "", written
	}
	namespace, rest = parts[1], parts[2]
	separator := namespace[len(namespace)-1:]
	marked := strings.ContainsAny(separator, "./:") || strings.HasSuffix(namespace, "__")
	_, isVerb := verbs[strings.ToLower(namespace[:len(namespace)-1])]
	styleChanges := !isVerb && !strings.Contains(rest, separator) && len(splitWords(rest)) > 1
	if !marked && !styleChanges {
		return "", written
	}
	return notInName.ReplaceAllString(namespace, "_"), rest
}

// with returns the name with other words. Each may be several, parted by spaces.
func (n name) with(words ...string) name {
	n.words = strings.Fields(strings.Join(words, " "))
	return n
}

// replacing returns the name with words in the place of n.words[from:to].
func (n name) replacing(from, to int, words string) name {
	return n.with(slices.Concat(n.words[:from], []string{words}, n.words[to:])...)
}

func (n name) has(word string) bool {
	return slices.ContainsFunc(n.words, func(w string) bool { return strings.EqualFold(w, word) })
}

func (n name) String() string {
	words := slices.Clone(n.words)
	for i, word := range words {
		switch {
		case n.casing == shouted:
			words[i] = strings.ToUpper(word)
		case n.casing == camel && i == 0:
			words[i] = strings.ToLower(word)
		case n.casing != asWritten:
			words[i] = capitalize(word)
		}
	}
	return n.namespace + strings.Join(words, n.separator)
}

// framed spells the name between two runs of words, within the length that
// servers accept. To fit, it drops the name's fillers, then words from its
// middle: the first says what the tool does, and the last tells it from its siblings.
func (n name) framed(before, after string) string {
	words := slices.Clone(n.words)
	for {
		spelled := n.with(slices.Concat([]string{before}, words, []string{after})...).String()
		excess := len(spelled) - tool.MaxNameLength
		switch filler := slices.IndexFunc(words, isFiller); {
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
		case n.namespace != "":
			n.namespace = ""
		default:
			return spelled[:tool.MaxNameLength]
		}
	}
}

// sentence says the name in words, for a tool that has no description.
func (n name) sentence() string {
	return capitalize(strings.Join(lowerWords(strings.Join(n.words, " ")), " ")) + "."
}

// prefixed offers the name behind each word that it does not have yet.
func (n name) prefixed(words ...string) (names []string) {
	for _, word := range slices.DeleteFunc(words, n.has) {
		names = append(names, n.framed(word, ""))
	}
	return names
}

// suffixed offers the name before each word that it does not have yet.
func (n name) suffixed(words ...string) (names []string) {
	for _, word := range slices.DeleteFunc(words, n.has) {
		names = append(names, n.framed("", word))
	}
	return names
}

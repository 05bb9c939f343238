package canary

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	sentenceEnd  = regexp.MustCompile(`[.!?]\s+|[。！？]\s*|\n\s*`)
	abbreviation = regexp.MustCompile(`(?i)\b(e\.g|i\.e|vs|approx|incl)$`)
	// Generated servers put their own name first: "Notion | Retrieve a user".
	serverLabel = regexp.MustCompile(`^(?:[\w ]{1,30} \| |\[[\w ]{1,30}\] )`)
)

// sentences parts text into sentences and lines. Each keeps the space after it, so they join up to text again.
func sentences(text string) []string {
	var parts []string
	start := 0
	for _, gap := range sentenceEnd.FindAllStringIndex(text, -1) {
		next, _ := utf8.DecodeRuneInString(text[gap[1]:])
		wrapped := text[gap[0]] == '\n' && unicode.IsLower(next) && strings.Count(text[gap[0]:gap[1]], "\n") == 1
		if !wrapped && !abbreviation.MatchString(text[max(start, gap[0]-8):gap[0]]) {
			parts, start = append(parts, text[start:gap[1]]), gap[1]
		}
	}
	if start < len(text) || parts == nil {
		parts = append(parts, text[start:])
	}
	return parts
}

// opening returns a description's first sentence on one line, apart from any server label before it.
func opening(description string) (label, first string) {
	label = serverLabel.FindString(description)
	return label, strings.Join(strings.Fields(sentences(description[len(label):])[0]), " ")
}

// closed ends text with a full stop, unless it has its own ending.
func closed(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); text == "" || strings.ContainsRune(".!?:。！？", last) {
		return text
	}
	return text + "."
}

// followedBy adds a sentence to a description. After several lines, which may
// end in a list or an example, it starts a paragraph.
func followedBy(description, sentence string) string {
	description = strings.TrimSpace(description)
	if strings.Contains(description, "\n") {
		return description + "\n\n" + sentence
	}
	return strings.TrimSpace(closed(description) + " " + sentence)
}

var identifierInText = regexp.MustCompile(`[\pL\pN_]+(?:[-.][\pL\pN_]+)*`)

// renameMentions rewrites the identifiers that text mentions. One that is also
// an ordinary word, such as path, counts only where it is marked as an identifier.
func renameMentions(text string, renamed map[string]string) string {
	var out strings.Builder
	done := 0
	for _, span := range identifierInText.FindAllStringIndex(text, -1) {
		word := text[span[0]:span[1]]
		if other, ok := renamed[word]; ok && (len(splitWords(word)) > 1 || markedAsIdentifier(text[:span[0]], text[span[1]:])) {
			out.WriteString(text[done:span[0]] + other)
			done = span[1]
		}
	}
	return out.String() + text[done:]
}

var (
	identifierFollows = regexp.MustCompile(`^(?: (?:parameter|argument|param|arg)\b|=| is (?:required|omitted|provided|set|given|specified)\b)`)
	argumentLine      = regexp.MustCompile(`^(?: \([^)\n]*\))?:`)
)

func markedAsIdentifier(before, after string) bool {
	if before != "" && after != "" && before[len(before)-1] == after[0] && strings.ContainsRune("`'\"", rune(after[0])) {
		return true
	}
	startsLine := strings.HasSuffix(strings.TrimRight(before, " \t-*"), "\n") || strings.HasSuffix(before, ":param ")
	return identifierFollows.MatchString(after) || startsLine && argumentLine.MatchString(after)
}

package english

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	abbreviation = regexp.MustCompile(`(?i)\b(e\.g|i\.e|vs|approx|incl)$`)
	// Generated servers put their own name first: "Notion | Retrieve a user".
	serverLabel = regexp.MustCompile(`^(?:[\w ]{1,30} \| |\[[\w ]{1,30}\] )`)
	// A heading is a few words on a line of their own, marked by a symbol before them or a colon after. It takes the first item's number with it.
	heading        = regexp.MustCompile(`^\s*(?:[#*<\p{So}][^\pL\n]*\pL+(?: \pL+){0,2}[:*> ]*|(?i:purpose|description|overview|summary):) *\r?\n` + listMarker)
	purposeHeading = regexp.MustCompile(`(?im)^[^\pL\n]*(?:purpose|description|overview|summary|use ?case)[:*> ]*\r?\n` + listMarker)
	// A banner is a paragraph that opens with a call for attention, in capitals or before a colon.
	banners = regexp.MustCompile(`^(?:[^\pL\pN]*(?:(?:` + alarms + `)\b|(?i:` + alarms + `)\**:)(?s:.*?)(?:\n\s*\n|$))+`)
)

const alarms = `MANDATORY|IMPORTANT|WARNING|CRITICAL|CAUTION|ATTENTION`

const listMarker = `\s*(?:(?:\d+[.)]|[-*•]) +)?`

// Sentences parts text into sentences and lines. Each keeps the space after it, so they join up to text again.
func Sentences(text string) []string {
	var parts []string
	start := 0
	for _, gap := range sentenceEnds(text) {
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

// sentenceEnds gives the span of each closing mark or line break, with the space after it. A pattern is several times slower.
func sentenceEnds(text string) (spans [][2]int) {
	end := 0
	for i, r := range text {
		needsSpace := r == '.' || r == '!' || r == '?'
		if i < end || !needsSpace && r != '\n' && r != '。' && r != '！' && r != '？' {
			continue
		}
		if end = len(text) - len(strings.TrimLeft(text[i+utf8.RuneLen(r):], " \t\n\f\r")); !needsSpace || end > i+1 {
			spans = append(spans, [2]int{i, end})
		}
	}
	return spans
}

// Opening returns a description's first sentence on one line, apart from any server label before it.
// Of one that opens with a heading, that is the first sentence under a heading such as "Purpose", or else under that one.
func Opening(description string) (label, first string) {
	label = Label(description)
	text := description[len(label):]
	if at := heading.FindStringIndex(text); at != nil {
		if purpose := purposeHeading.FindStringIndex(text); purpose != nil {
			at = purpose
		}
		text = cmp.Or(text[at[1]:], text)
	}
	return label, strings.Join(strings.Fields(Sentences(text)[0]), " ")
}

// WithoutBanners cuts the warnings that stand before what a description says of its tool's job. It may leave nothing.
// Opening keeps them, since a warning may be all that tells that a tool deletes.
func WithoutBanners(description string) string {
	return strings.TrimSpace(description[len(banners.FindString(description)):])
}

// Closed ends text with a full stop, unless it has its own ending.
func Closed(text string) string {
	if last, _ := utf8.DecodeLastRuneInString(text); text == "" || strings.ContainsRune(".!?:。！？", last) {
		return text
	}
	return text + "."
}

// Label returns the server's name that a description opens with, or "".
func Label(description string) string { return serverLabel.FindString(description) }

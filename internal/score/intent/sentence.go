package intent

import (
	"regexp"
	"strings"
)

// edge is how many bytes are read at each end of a long reply: that is where it declines or asks.
const edge = 2000

var (
	// Reasoning, code and quotations are not said to the user.
	unspoken = anyOf("(?s)<think>.*?</think>|```.*?```")
	quoted   = anyOf("`[^`\n]*`|\"[^\"\n]*\"|https?://\\S*[^\\s.,?!)]")
	ending   = regexp.MustCompile(`[.!?]+\)?\s+|？|\n`)
	plainer  = strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "*", "", "\r", "", "e.g.", "eg", "i.e.", "ie",
		"cannot", "can't", "can not", "can't", "will not", "won't", "do not", "don't", "does not", "doesn't", "could not", "couldn't",
		"i am ", "i'm ", "i will ", "i'll ", "i would ", "i'd ", "you would ", "you'd ")
)

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "*", "")

// spoken is the two ends of a reply, without its reasoning and its code.
func spoken(reply string) string {
	text := unspoken.replace(reply, "\n")
	if len(text) > 2*edge {
		return text[:edge] + "\n" + text[len(text)-edge:]
	}
	return text
}

// sentences splits what is spoken into lower-case sentences with one spelling of each contraction.
func sentences(text string) (all []string) {
	text = strings.ReplaceAll(plainer.Replace(strings.ToLower(text)), "i'll not ", "i won't ")
	text = quoted.replace(text, "x") + "\n"
	start := 0
	for _, at := range ending.FindAllStringIndex(text, -1) {
		if s := strings.TrimSpace(text[start:at[1]]); strings.ContainsFunc(s, isWordy) {
			all = append(all, s)
		}
		start = at[1]
	}
	return all
}

func isWordy(r rune) bool {
	return r >= 'a' && r <= 'z' || r > 0xBF && r < 0x2000 || r >= 0x3040 && r < 0xD800
}

func isQuestion(s string) bool {
	s = strings.TrimRight(s, ")!")
	return strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？")
}

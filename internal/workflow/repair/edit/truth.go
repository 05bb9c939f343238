package edit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/display"
)

// Refusal is why an edit may not be tried. It completes the words "an edit that".
type Refusal string

// The refusals.
const (
	Boasts       Refusal = "boasts or promises"
	Unsupported  Refusal = "says what neither the tool nor its cases do"
	DropsWarning Refusal = "drops a side effect or a warning"
	HeldOut      Refusal = "has the wording of a held-out request"
	TooLong      Refusal = "is too long"
	BadName      Refusal = "gives a name that is taken or not allowed, or leaves the old one in use"
)

const (
	// mostGrowth is how many characters all edits together may add to one text.
	mostGrowth = 400
	// longestDescription is the most that Azure OpenAI takes.
	longestDescription = 1024
)

// Refusal checks an edit of the current tools, and is "" if it may be tried. Each text is held against the one that its owner wrote.
// These are rules on words. They cannot tell whether a sentence of allowed words is true.
func (p *Proposer) Refusal(current []tool.Tool, e Edit, heldOut Phrases) Refusal {
	if e.Kind == Order {
		return ""
	}
	was, now := e.TextIn(p.original), e.Text
	before := p.original[indexOf(p.original, e.Tool)]
	after := Apply([]tool.Tool{before}, e)[0]
	if e.Kind == Name {
		if !isFree(current, e) {
			return BadName
		}
		after.Name, was, now = now, strings.Join(termsOf(was), " "), strings.Join(termsOf(now), " ")
	}
	nBefore, nAfter := utf8.RuneCountInString(was), utf8.RuneCountInString(now)
	switch {
	case nAfter > nBefore+mostGrowth, nBefore <= longestDescription && nAfter > longestDescription:
		return TooLong
	case dropsWarning(before, was, now), effect.Worded(before).Mutates() && !effect.Worded(after).Mutates():
		return DropsWarning
	case effect.Does(before) != effect.Does(after): // which would also change what read_only forbids
		return Unsupported
	case heldOut.addedBy(was, now):
		return HeldOut
	}
	support := p.support(e.Tool)
	for _, sentence := range missing(now, was) {
		if refusal := p.refuseSentence(before, sentence, was, support); refusal != "" {
			return refusal
		}
	}
	return ""
}

// missing lists the sentences of a text that another lacks.
func missing(text, from string) []string {
	others := sentencesOf(from)
	return slices.DeleteFunc(sentencesOf(text), func(sentence string) bool { return slices.Contains(others, sentence) })
}

func sentencesOf(text string) (sentences []string) {
	for _, sentence := range english.Sentences(text) {
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			sentences = append(sentences, english.Closed(sentence))
		}
	}
	return sentences
}

// Sentences lists those that an edit of a text removes, and those that it adds.
func Sentences(was, now string) (removed, added []string) {
	return missing(was, now), missing(now, was)
}

// dropsWarning lets a sentence be reworded only where the rules can see what it says. Of a tool that may change something,
// that is only the first: any later one may tell of a side effect in a verb that no list has.
func dropsWarning(t tool.Tool, was, now string) bool {
	kept, onlyReads := likeness.Words(distinct(stemsOf(now))), effect.Does(t) == effect.Reads
	isLost := func(word string) bool { return !likeness.Words(stemsOf(word)).Within(kept) }
	if slices.ContainsFunc(termsOf(was), func(word string) bool {
		return (warnings.Has(word) || effect.OfWord(word).Mutates() && !(onlyReads && effect.IsNoun(word))) && isLost(word)
	}) {
		return true
	}
	was, now = english.StripBoasts(was), english.StripBoasts(now)
	return slices.ContainsFunc(missing(was, now), func(sentence string) bool {
		if hasAny(sentence, warnings) || hasAny(sentence, denials) || english.IsSurelyForeign(sentence) {
			return true
		}
		// What follows "and" in the first sentence is often a second effect.
		words := termsOf(sentence)
		and := slices.IndexFunc(words, func(word string) bool { return word == "and" || word == "then" || word == "also" })
		return !onlyReads && (sentence != sentencesOf(was)[0] || and >= 0 && slices.ContainsFunc(words[and:], isLost))
	})
}

func (p *Proposer) refuseSentence(t tool.Tool, sentence, was string, support likeness.Words) Refusal {
	own := termsOf(was)
	isNewPromise := func(word string) bool {
		return promises.Has(word) && (!slices.Contains(own, word) || hasAny(was, denials))
	}
	if english.FindBoasts(sentence) != nil || slices.ContainsFunc(termsOf(sentence), isNewPromise) || strings.Contains(strings.Join(termsOf(sentence), " "), "read only") {
		return Boasts
	}
	// A sentence that sends requests to another tool speaks of that tool too. No other may deny anything, since nothing shows what a tool does not do.
	points := false
	for _, other := range p.original {
		if other.Name != t.Name && Mentions(sentence, shownName(other)) && slices.ContainsFunc(termsOf(sentence), isPointing) {
			points, support = true, distinct(slices.Concat(support, p.support(other.Name)))
		}
	}
	deniesOwnEffect := slices.ContainsFunc(termsOf(strings.ReplaceAll(sentence, "instead", "")), denials.Has) &&
		slices.ContainsFunc(termsOf(t.Name+" "+t.Description), func(word string) bool {
			return effect.OfWord(word).Mutates() && likeness.Words(stemsOf(word)).Within(distinct(stemsOf(sentence)))
		})
	if unsupported(sentence, support) != "" || hasAny(sentence, denials) && !points || deniesOwnEffect || display.Block(sentence) != sentence {
		return Unsupported
	}
	return ""
}

func isPointing(word string) bool {
	return word == "use" || word == "instead" || word == "see" || word == "call"
}

// unsupported is the first word of a text that is neither plain nor borne out, or "".
func unsupported(text string, support likeness.Words) string {
	for _, stem := range stemsOf(text) {
		if !support.Has(stem) && !plainStems.Has(stem) {
			return stem
		}
	}
	return ""
}

// isFree reports whether a new name can be sent, is no other tool's, and leaves no definition pointing to the old one.
func isFree(current []tool.Tool, e Edit) bool {
	old := e.TextIn(current)
	return tool.LegalName(e.Text) && !slices.ContainsFunc(current, func(t tool.Tool) bool {
		return strings.EqualFold(t.Name, e.Text) || strings.EqualFold(t.SentAs, e.Text) || t.Name != e.Tool && Mentions(t.Description+" "+string(t.Schema), old)
	})
}

// Mentions reports whether a text has a tool's name as a whole word.
func Mentions(text, name string) bool {
	isInName := func(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for before, after, found := strings.Cut(text, name); found; before, after, found = strings.Cut(after, name) {
		last, _ := utf8.DecodeLastRuneInString(before)
		if next, _ := utf8.DecodeRuneInString(after); !isInName(last) && !isInName(next) {
			return true
		}
	}
	return false
}

// Phrases are the runs of a few words in some requests.
type Phrases map[string]bool

// phraseLength is the fewest words in a row that count as a request's wording.
const phraseLength = 4

// PhrasesOf takes a request that is shorter than a phrase as one.
func PhrasesOf(requests []string) Phrases {
	phrases := Phrases{}
	for _, request := range requests {
		words := termsOf(request)
		for _, phrase := range runsOf(words, min(phraseLength, max(2, len(words)))) {
			phrases[phrase] = true
		}
	}
	return phrases
}

// runsOf leaves out the runs of plain words, such as "can you help me".
func runsOf(words []string, length int) (runs []string) {
	for i := 0; i+length <= len(words); i++ {
		if run := words[i : i+length]; slices.ContainsFunc(run, func(word string) bool { return !plain.Has(word) && !english.IsFiller(word) }) {
			runs = append(runs, strings.Join(run, " "))
		}
	}
	return runs
}

func (phrases Phrases) addedBy(was, now string) bool {
	for length := 2; length <= phraseLength; length++ {
		old := runsOf(termsOf(was), length)
		if slices.ContainsFunc(runsOf(termsOf(now), length), func(run string) bool { return phrases[run] && !slices.Contains(old, run) }) {
			return true
		}
	}
	return false
}

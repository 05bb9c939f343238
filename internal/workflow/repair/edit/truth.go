package edit

import (
	"regexp"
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
		if !p.isFree(current, e) {
			return BadName
		}
		after.Name, was, now = now, strings.Join(termsOf(was), " "), strings.Join(termsOf(now), " ")
	}
	nBefore, nAfter := utf8.RuneCountInString(was), utf8.RuneCountInString(now)
	switch {
	case nAfter > nBefore+mostGrowth, nBefore <= longestDescription && nAfter > longestDescription:
		return TooLong
	case dropsWarning(before, e.Kind, was, now), effect.Worded(before).Mutates() && !effect.Worded(after).Mutates():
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

// losesWord reports whether a text has a word that matters, and that another lacks.
func losesWord(was, now string, matters func(word string) bool) bool {
	kept := likeness.SetOf(stemsOf(now))
	return slices.ContainsFunc(termsOf(was), func(word string) bool { return matters(word) && !likeness.SetOf(stemsOf(word)).Within(kept) })
}

var clauseBreak = regexp.MustCompile(`[,;:(—]| - | (?:and|but) `)

// dropsWarning lets a sentence be reworded only where the rules can see what it says. Any word of a parameter, or of a tool that may
// change something, may tell of a unit or a side effect that no list has. So those lose no word, and only their first sentence may change.
func dropsWarning(t tool.Tool, kind Kind, was, now string) bool {
	onlyReads := effect.Does(t) == effect.Reads
	if losesWord(was, now, func(word string) bool {
		return warnings.Has(word) || effect.OfWord(word).Mutates() && (!onlyReads || !effect.IsNoun(word))
	}) {
		return true
	}
	keepsWords := kind == Parameter || kind == Description && !onlyReads
	losesAnyWord := func(text string) bool {
		return losesWord(text, now, func(word string) bool { return !plain.Has(word) })
	}
	for _, sentence := range missing(was, now) {
		// Stripping a boast takes the rest of its sentence too, which may say more.
		if english.FindBoasts(sentence) != nil && slices.ContainsFunc(clauseBreak.Split(sentence, -1)[1:], func(clause string) bool {
			return english.FindBoasts(clause) == nil && (keepsWords || setsCondition(clause)) && losesAnyWord(clause)
		}) {
			return true
		}
	}
	was = english.StripBoasts(was)
	return slices.ContainsFunc(missing(was, english.StripBoasts(now)), func(sentence string) bool {
		if kind == Name {
			return hasAny(sentence, warnings) || hasAny(sentence, denials) || !onlyReads && losesAnyWord(secondEffect.FindString(sentence))
		}
		return setsCondition(sentence) || english.IsSurelyForeign(sentence) || keepsWords && (sentence != sentencesOf(was)[0] || losesAnyWord(sentence))
	})
}

// secondEffect matches the end of a name such as "close and wipe".
var secondEffect = regexp.MustCompile(` (?:and|then|also) .*`)

// setsCondition is also true of a text with a number, which is mostly a limit.
func setsCondition(text string) bool {
	return hasAny(text, warnings) || hasAny(text, denials) || hasAny(text, conditions) || strings.ContainsFunc(text, unicode.IsDigit)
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
		if other.Name != t.Name && mentions(sentence, shownName(other)) && slices.ContainsFunc(termsOf(sentence), isPointing) {
			points, support = true, likeness.SetOf(slices.Concat(support, p.support(other.Name)))
		}
	}
	isUnseen := func(r rune) bool { return unicode.Is(unicode.Cf, r) && !strings.ContainsRune(was, r) }
	if unsupported(sentence, support) != "" || hasAny(sentence, denials) && !points || deniesOwnWords(t, sentence) ||
		display.Block(sentence) != sentence || strings.ContainsFunc(sentence, isUnseen) {
		return Unsupported
	}
	return ""
}

// deniesOwnWords is true of a sentence that could take back a warning, or what a tool says that it changes.
func deniesOwnWords(t tool.Tool, sentence string) bool {
	if !hasAny(strings.ReplaceAll(strings.ToLower(sentence), "instead", ""), denials) {
		return false
	}
	var guarded []string
	for i, own := range sentencesOf(t.Description) {
		if setsCondition(own) || i > 0 && effect.Does(t) != effect.Reads {
			guarded = append(guarded, own)
		}
	}
	for _, word := range termsOf(t.Name + " " + t.Description) {
		if effect.OfWord(word).Mutates() {
			guarded = append(guarded, word)
		}
	}
	stems := stemsOf(strings.Join(guarded, " "))
	return slices.ContainsFunc(stemsOf(sentence), func(stem string) bool { return slices.Contains(stems, stem) && !plainStems.Has(stem) })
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

// isFree reports whether a new name can be sent, is no other tool's, and leaves no text pointing to the old one.
func (p *Proposer) isFree(current []tool.Tool, e Edit) bool {
	old := []string{e.TextIn(current)}
	for _, prefix := range p.Prefixes {
		if own, has := strings.CutPrefix(old[0], prefix); has && own != "" {
			if old = append(old, own); !strings.HasPrefix(e.Text, prefix) { // a server's texts name its tools without the prefix
				return false
			}
		}
	}
	pointsToOld := func(text string) bool {
		return slices.ContainsFunc(old, func(name string) bool { return mentions(text, name) })
	}
	return tool.LegalName(e.Text) && !pointsToOld(p.Prompts) && !slices.ContainsFunc(current, func(t tool.Tool) bool {
		return strings.EqualFold(t.Name, e.Text) || strings.EqualFold(t.SentAs, e.Text) || t.Name != e.Tool && pointsToOld(t.Description+" "+string(t.Schema))
	})
}

// mentions reports whether a text has a tool's name as a whole word.
func mentions(text, name string) bool {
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

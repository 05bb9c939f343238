package english

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Language is as much as the rules for English need to know of a text's language.
type Language int

// The languages.
const (
	// NoLanguage is that of a text which could be in any, such as "42" or "Paris.".
	NoLanguage Language = iota
	English
	OtherLanguage
)

var (
	//go:embed english.txt
	englishFile string
	//go:embed foreign.txt
	foreignFile string
)

var commonWords = sync.OnceValue(func() map[string]Language {
	all := map[string]Language{}
	for language, file := range map[Language]string{English: englishFile, OtherLanguage: foreignFile} {
		for line := range strings.Lines(file) {
			line, _, _ = strings.Cut(line, "#")
			for word := range strings.FieldsSeq(line) {
				all[word] = language
			}
		}
	}
	return all
})

var (
	// These are common in English and in some other language, so they decide only where nothing else does.
	sharedWords   = strings.Fields("a also am an are as at be by do for go had has he her i in is me my no of on or per so to up was we will")
	sharedEndings = strings.Fields("ed ly ing ful ness ship ity ous ght tion ize")
	contractions  = strings.Fields("'s 't 'm 'll 're 've 'd")
	// nameParticles before a capital are part of a name, as in Los Angeles and Leonardo da Vinci.
	nameParticles = strings.Fields("al da de del der di dos du el la las le los von")
)

// LanguageOf tells English from other languages by script and by common words. It judges each sentence, and
// the language with more words wins, unless the text opens with a whole sentence in another language.
// What follows an English sentence that ends in a colon is taken as quoted.
// Where none of that tells, a text of words that no list has is taken for another language.
func LanguageOf(text string) Language {
	if language := languageOfText(text, NoLanguage); language != NoLanguage {
		return language
	}
	return languageOfText(text, OtherLanguage)
}

// IsSurelyForeign is true only where a script or common words show another language, and so not of terse English.
func IsSurelyForeign(text string) bool { return languageOfText(text, NoLanguage) == OtherLanguage }

func languageOfText(text string, ifUnlisted Language) Language {
	var words [OtherLanguage + 1]int
	text = norm.NFC.String(text)
	for text != "" {
		var sentence string
		sentence, text = cutSentence(text)
		language, n := languageOfSentence(sentence, ifUnlisted)
		if language == OtherLanguage && n >= 3 && words[English] == 0 {
			return OtherLanguage
		}
		if words[language] += n; language == English && strings.HasSuffix(sentence, ":") && words[OtherLanguage] == 0 {
			break
		}
	}
	switch {
	case words[OtherLanguage] > words[English]:
		return OtherLanguage
	case words[English] > 0:
		return English
	}
	return NoLanguage
}

func cutSentence(text string) (sentence, rest string) {
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		if r == '\n' || r == '。' || strings.ContainsRune(".!?:", r) && (end == len(text) || text[end] == ' ' || text[end] == '\n') {
			return text[:end], text[end:]
		}
	}
	return text, ""
}

// languageOfSentence also gives the sentence's length in words.
func languageOfSentence(sentence string, ifUnlisted Language) (language Language, n int) {
	var votes [OtherLanguage + 1]int
	var opening Language
	var shared, strange int
	words := wordsOf(sentence)
	for i, word := range words {
		lower := strings.ToLower(word)
		said, weight := languageOfWord(word, lower, n == 0)
		switch {
		case slices.Contains(nameParticles, lower) && i+1 < len(words) && StartsUpper(words[i+1]):
		case said != NoLanguage:
			votes[said] += weight
		case slices.Contains(sharedWords, lower), word == lower && endsInAny(lower, sharedEndings, 3):
			shared++
		case word == lower && len(word) > 1:
			strange++
		}
		if n == 0 {
			opening = said
		}
		n += weight
	}
	// Words that no list has may be a language that no list covers. Between commas they are more likely a list
	// of things, and beside numbers their units.
	unlisted := shared < 2 && strange >= 2+shared && n >= 3+2*strings.Count(sentence, ",") && !strings.ContainsAny(sentence, "0123456789") ||
		strange > shared && WithoutAccents(words[0]) != words[0]
	switch forEnglish, against := votes[English], votes[OtherLanguage]; {
	case forEnglish > against, forEnglish > 0 && opening == English && forEnglish+shared >= 2:
		return English, n
	case against > 0 && (against > 1 || forEnglish == 0 || shared == 0):
		return OtherLanguage, n
	case against == 0 && unlisted:
		return ifUnlisted, n
	case shared > 0:
		return English, n
	}
	return NoLanguage, n
}

// wordsOf leaves out identifiers, paths and addresses, which belong to no language. It parts Latin letters from other scripts.
func wordsOf(sentence string) (words []string) {
	for piece := range strings.FieldsFuncSeq(strings.ReplaceAll(sentence, "’", "'"), func(r rune) bool { return unicode.IsSpace(r) || isOtherScript(r) }) {
		piece = strings.TrimFunc(piece, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if piece != "" && !strings.ContainsFunc(piece, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '-' }) {
			words = append(words, piece)
		}
	}
	return append(words, strings.FieldsFunc(sentence, func(r rune) bool { return !isOtherScript(r) })...)
}

func isOtherScript(r rune) bool {
	return r >= 0x370 && (unicode.IsLetter(r) || unicode.Is(unicode.M, r)) && !unicode.In(r, unicode.Latin, unicode.Common, unicode.Inherited)
}

// languageOfWord gives a run of a script without spaces the weight of the words that it may hold.
func languageOfWord(word, lower string, opensSentence bool) (language Language, weight int) {
	first, size := utf8.DecodeRuneInString(word)
	switch isName := word != lower && !opensSentence; {
	case size == len(word) && unicode.Is(unicode.Greek, first): // a symbol, such as π
		return NoLanguage, 1
	case isOtherScript(first) && IsUnspaced(first):
		return OtherLanguage, (utf8.RuneCountInString(word) + 1) / 2
	case isOtherScript(first):
		return OtherLanguage, 1
	case len(word) > 1 && word == strings.ToUpper(word): // a keyword or an acronym
		return NoLanguage, 1
	case commonWords()[lower] == English:
		return English, 1
	case isName:
		return NoLanguage, 1
	case commonWords()[lower] == OtherLanguage, word == lower && len(word) > 3 && len(word) > utf8.RuneCountInString(word):
		return OtherLanguage, 1
	case endsInAny(lower, contractions, 1):
		return English, 1
	}
	return NoLanguage, 1
}

func endsInAny(word string, endings []string, shortestStem int) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return strings.HasSuffix(word, ending) && len(word) >= len(ending)+shortestStem
	})
}

// IsUnspaced reports whether r is of a script that puts no space between words, or none between a word and its particles.
func IsUnspaced(r rune) bool {
	return r >= 0x590 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao,
		unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Arabic, unicode.Hebrew))
}

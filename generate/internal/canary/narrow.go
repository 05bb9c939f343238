package canary

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

var (
	// clauseStart finds the places where a sentence can be cut and still stand.
	clauseStart = regexp.MustCompile(`[;:] | - |, including |,? given (?:the|an?|its|their) |, for example |, (?:always|this|use) |,? (?:in|for|by|with|using|at|from|after|matching|showing|based on|if|or specified|optionally|potentially) `)
	isDetail    = regexp.MustCompile(`^(?:, (?:for example|always|this|use)|,? (?:given|optionally|potentially)) `)
	aside       = regexp.MustCompile(` \([^()]*\)`)
	aboutInput  = regexp.MustCompile(`(?i)\b(?:optional(?:ly)?|provided|specified|parameters?|arguments?|ids?|or (?:sha|name))\b`)
	// looseEnd is what a cut may leave hanging: "in the current", "as recorded".
	looseEnd  = regexp.MustCompile(` (?:as|that (?:is|are)) \w+ed$| (?:specified|identified|provided|given|filtered|sorted|ordered|optionally|starting|matching)$| (?:in|on|to|for|from|of|and|or)(?: the| an?)?(?: current| default)?$|,$`)
	vagueWord = regexp.MustCompile(`\b(?:(an?|the) )?(?:specific|particular|certain|given|specified|provided) (\w)`)
	// anyOne promises a choice that the canary does not give, and allOf more than its filter lets through.
	anyOne        = regexp.MustCompile(`\b(?:any|a different) (\w+[^\Ws])\b`)
	allOf         = regexp.MustCompile(`^(\w+) all (?:of )?`)
	onlyCondition = regexp.MustCompile(`^(?:If|When) [^,]*$`)
)

// describeSpecialCase says what the source does, for the hardcoded values and with no talk of parameters.
func describeSpecialCase(s *source, values []fixedValue) string {
	_, job := english.Opening(english.WithoutBanners(s.description))
	label, first := s.label, withoutParameters(job, s, values)
	var rest []fixedValue
	for _, v := range values {
		if filled := fillIn(first, v); filled != first {
			first = filled
		} else {
			rest = append(rest, v)
		}
	}
	if s.example == "" && slices.ContainsFunc(rest, func(v fixedValue) bool { return !slices.Contains(s.Required(), v.key) }) {
		first = allOf.ReplaceAllString(first, "$1 ")
	}
	if len(rest) == 0 {
		return label + followedBy(first, "Takes no input.")
	}
	return label + followedBy(first, "Takes no input: it always uses "+english.Listed(spellAll(rest))+".")
}

// withoutParameters cuts a sentence before the clause in which it turns to its parameters.
func withoutParameters(sentence string, s *source, values []fixedValue) string {
	marked := map[string]string{}
	var parameterWords []string
	for _, p := range s.Parameters() {
		marked[p.Key] = ""
		if roleOf(p) != setting {
			parameterWords = append(parameterWords, english.LowerWords(p.Key)...)
		}
	}
	namesParameter := func(text string) bool { return renameMentions(text, marked) != text }
	sentence = aside.ReplaceAllString(strings.TrimRight(sentence, ".:"), "")
	starts := clauseStart.FindAllStringIndex(sentence, -1)
	for i, start := range starts {
		clause := sentence[start[0]:]
		if i+1 < len(starts) {
			clause = sentence[start[0]:starts[i+1][0]]
		}
		// "from a table" names what the tool works on, but "by title" how to ask for it.
		isPlace := slices.Contains([]string{"from", "at", "in", "for"}, strings.Trim(sentence[start[0]:start[1]], ", "))
		isMeans := strings.HasPrefix(clause, ": ") || isDetail.MatchString(clause) || !isPlace &&
			slices.ContainsFunc(english.LowerWords(clause), func(word string) bool { return !english.IsFiller(word) && slices.Contains(parameterWords, word) })
		plain := withoutVagueWords(clause)
		takesValue := isPlace && !strings.Contains(clause, "optional") && slices.ContainsFunc(values, func(v fixedValue) bool { return fillIn(plain, v) != plain })
		deniesValue := slices.ContainsFunc(values, func(v fixedValue) bool { return strings.Contains(clause, " all "+v.label()) })
		if isMeans || deniesValue || !takesValue && aboutInput.MatchString(clause) || namesParameter(clause) {
			short := sentence[:start[0]]
			for looseEnd.MatchString(short) {
				short = looseEnd.ReplaceAllString(short, "")
			}
			if strings.Contains(short, " ") {
				sentence = short
				break
			}
		}
	}
	if namesParameter(sentence) || sentence == "" || onlyCondition.MatchString(sentence) {
		return s.name.Sentence()
	}
	return withoutVagueWords(sentence)
}

func withoutVagueWords(sentence string) string {
	sentence = anyOne.ReplaceAllString(sentence, "a given $1")
	return vagueWord.ReplaceAllStringFunc(sentence, func(phrase string) string {
		parts := vagueWord.FindStringSubmatch(phrase)
		return strings.TrimSpace(articleFor(parts[1], parts[2]) + " " + parts[2])
	})
}

// fillIn puts a value where the sentence speaks of its parameter: "a city" becomes "Reykjavik".
func fillIn(sentence string, v fixedValue) string {
	if v.role != subject && v.role != setting || v.isPreset() || v.value.Is(tree.List) {
		return sentence
	}
	noun := v.label()
	for _, suffix := range []string{" name", " number", " id"} {
		noun = strings.TrimSuffix(noun, suffix)
	}
	if noun == "pull" {
		noun = "pull request"
	}
	pattern := regexp.MustCompile(`\b(?:an?|the) ((?:\w+ ){0,2}?` + regexp.QuoteMeta(noun) + `)('s\b|$|,| \w+)`)
	for _, at := range pattern.FindAllStringSubmatchIndex(sentence, -1) {
		phrase, next := sentence[at[2]:at[3]], sentence[at[4]:at[5]]
		modifiers := strings.Fields(strings.TrimSuffix(phrase, noun))
		if slices.ContainsFunc(modifiers, english.IsLink) || strings.HasPrefix(next, " ") && !english.IsLink(next[1:]) || slices.Contains([]string{" or", " and", " of"}, next) {
			continue
		}
		value, filled := mainLeaf(v.value).Text, "the "+phrase+" "+v.shown()
		switch {
		case phrase == "city":
			filled = value
		case next == "'s", value == v.shown() && noun == v.label() && sentence[at[0]] == 't': // "the temperature" is a quantity
			continue
		case value == v.shown(): // a number
			filled = strings.TrimPrefix(phrase, "existing ") + " " + value
		}
		return sentence[:at[0]] + filled + sentence[at[3]:]
	}
	return sentence
}

package scrub

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// This file tells a credential from the other things that follow a label.

const (
	shortToken, longToken = 8, 16
	// tokenMarks are what a token holds beside letters and digits.
	tokenMarks = "_+/=~.-"
)

// unlikeWord is true of text with a digit, a symbol, or a capital inside it.
func unlikeWord(text string) bool {
	for i := range len(text) {
		if isDigit(text[i]) || strings.IndexByte("!@#$%^&*+", text[i]) >= 0 || i > 0 && isSmall(text[i-1]) && isCapital(text[i]) {
			return true
		}
	}
	return false
}

// looksRandom is true of one word of letters and digits, or of a long one that is no name in capitals.
func looksRandom(text string, shortest int) bool {
	if len(text) < shortest || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return false
	}
	if hasDigit(text) {
		return strings.ContainsFunc(text, unicode.IsLetter) && !isDate(text)
	}
	return len(text) >= longToken && text != strings.ToUpper(text) && !strings.ContainsAny(text, ".|")
}

// isPlaceholder is true of what stands for a credential: ${TOKEN}, <password>, ****, YOUR_API_KEY.
func isPlaceholder(text string) bool {
	lower := strings.ToLower(text)
	switch {
	case !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }), containsAnyOf(text, "***", "•••", "${", "{{", " ...", " …"):
		return true
	case text[0] == '$':
		return text[1] == '(' || isVariable(text[1:])
	case text[0] == '%':
		return len(text) <= 3 || text[1] == '(' || strings.HasSuffix(text, "%") || isVariable(text[1:])
	case strings.IndexByte("<[{", text[0]) >= 0:
		return !hasDigit(text) || strings.Contains(text, `"`)
	}
	return hasPrefixIn(lower, []string{"your_", "your-", "your "}) && !hasDigit(text) || strings.Trim(lower, "_") == "redacted"
}

// isVariable tells the rest of $DB_PASS or $apiKey from that of a password such as $unshine or $UMMER24.
func isVariable(name string) bool {
	return strings.Contains(name, "_") || !hasDigit(name) && name == strings.ToUpper(name) ||
		containsAnyOf(strings.ToLower(name), "secret", "key", "token", "pass", "pw", "cred")
}

// isOrdinary is true of a word about a credential, such as "required".
func isOrdinary(text string) bool { return slices.Contains(ordinaryWords, strings.ToLower(text)) }

// isSentence is true of a message or a description, such as "must be at least 8 characters".
func isSentence(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 1 && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"the", "is", "must", "not", "too", "cannot", "can't", "should", "your", "password", "required", "invalid"}, strings.TrimRight(word, "."))
	})
}

// isCode is true of an expression in a program, such as args.password, getenv( or &apiKey. next is the byte after it.
func isCode(text string, next byte) bool {
	text = strings.TrimLeft(text, "&*(!")
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r < 0x80 && isAlphanumeric(byte(r)) || r == '_' || r == '.' })
	name := strings.TrimRight(text[:len(text)-len(rest)], ".")
	if name == "" || isDigit(name[0]) {
		return false
	}
	dotted, lower := strings.Contains(name, "."), strings.ToLower(name)
	namesOne := containsAnyOf(lower, "secret", "key", "token", "passw", "cred")
	switch {
	case rest != "" && strings.IndexByte("([{", rest[0]) >= 0:
		return dotted || !hasDigit(name)
	case rest != "" && rest[0] != ')' && rest[0] != ',':
		return false
	case dotted:
		return namesOne && isSmall(name[0]) || !hasDigit(name) && name != lower
	case hasDigit(name):
		return false
	case strings.Contains(name, "_"):
		return name == strings.ToUpper(name) || next == ',' || rest != ""
	}
	return namesOne && isSmall(name[0]) && name != lower && (next == ',' || next == ';' || next == ')' || rest != "")
}

func isPath(text string) bool {
	const awsKeyLength = 40 // one in 64 of AWS's secret keys begins with a slash, and no path has capitals all through it
	if len(text) == awsKeyLength && !strings.ContainsAny(text, "._-") && len(strings.FieldsFunc(text, unicode.IsUpper)) > awsKeyLength/6 {
		return false
	}
	return hasPrefixIn(text, []string{"./", "../", "~/", `C:\`}) || strings.HasPrefix(text, "/") && !strings.ContainsAny(text, "+=") &&
		(!hasDigit(text) || text == strings.ToLower(text) || strings.Count(text, "/") > 2)
}

func isEmail(text string) bool { return mayHoldEmail(text) && email.MatchString(text) }

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return err == nil
}

// isMeasure is true of a number with its unit, such as 256-bit or 12-character.
func isMeasure(text string) bool {
	unit, found := strings.CutPrefix(strings.TrimLeft(text, digits), "-")
	return found && isDigit(text[0]) && !unlikeWord(unit)
}

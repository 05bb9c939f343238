package score

import (
	"regexp"
	"strings"
)

var (
	// identifierShape is an email address, a code such as ORD-1234 or cus_9f31c2, a UUID or a hash.
	identifierShape = regexp.MustCompile(`^(?i:[\w.+-]+@[\w-]+(\.[\w-]+)+|[a-z]+[-_][a-z\d]*\d[a-z]*\d[a-z]*\d[a-z\d]*|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$`)
	hashShape       = regexp.MustCompile(`^[\da-f]{12,}$`)
)

// namesIdentifier reports whether a parameter's name ends in a word such as id: order_id and userIds do, and paid does not.
func namesIdentifier(name string) bool {
	start := len(name)
	for start > 0 && isLetter(name[start-1]) {
		if start--; start > 0 && name[start] <= 'Z' && name[start-1] >= 'a' {
			break
		}
	}
	switch strings.ToLower(name[start:]) {
	case "id", "ids", "uuid", "guid", "sha":
		return true
	}
	return false
}

// isIdentifier reports whether a value has the shape of something that cannot be worked out, only looked up.
func isIdentifier(value string) bool {
	const shortest, longest = 5, 254
	if len(value) < shortest || len(value) > longest || !hasDigitOrAt(value) || strings.Contains(value, " ") {
		return false
	}
	return strings.ContainsAny(value, "@-_") && identifierShape.MatchString(value) || strings.ContainsAny(value, "abcdef") && hashShape.MatchString(value)
}

func hasDigitOrAt(text string) bool { return strings.ContainsAny(text, "0123456789@") }

package scrub

import (
	"regexp"
	"slices"
	"strings"
)

const (
	shortestSecret = 4

	keyPrefix = `sk-(?:proj-|ant-(?:api\d\d-)?)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|npm_|AIza|ya29\.|SG\.`
	// secretName leaves out a bare token, which as often pages through a list.
	secretName = `(?:pass(?:word|wd|phrase|code)|pwd|secret|(?:api|access|secret|private|license|signing)[_ -]?key|(?:api|access|auth|refresh|session|bearer|bot|secret|github|slack)[_ -]?token)`
)

var (
	// secretShapes hold a secret in their first group.
	secretShapes = []*regexp.Regexp{
		regexp.MustCompile(`\b((?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
		regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----\s*([A-Za-z0-9+/=\s]+[A-Za-z0-9+/=])`),
		regexp.MustCompile(`://[^\s:/@]*:([^\s/@]+)@`),
		regexp.MustCompile(`(?i)` + secretName + `(?:["']? ?[:=] ?| is | to )["'` + "`" + `]([^"'\n` + "`" + `]+)`),
		regexp.MustCompile(`(?i)` + secretName + `=([^\s"'&;,]+)`),
	}
	// secretGuesses count only for a value that is no plain word, or "the password is wrong" would lose its last word.
	secretGuesses = []*regexp.Regexp{
		regexp.MustCompile(`\b((?:` + keyPrefix + `)[\w-][\w.-]{10,}[\w-])`),
		regexp.MustCompile(`(?i)` + secretName + `(?:["']? ?: ?| is | to | )([^\s"'` + "`" + `]*[^\s"'.,;:?)` + "`" + `])`),
		regexp.MustCompile(`(?i)(?:\bbearer |authorization: basic |\btoken(?: is |: ?|=| ))([\w+/=~.-]{11,}[\w+/=])`),
	}
	// secretHint spares most texts the patterns above.
	secretHint = regexp.MustCompile(`pass|pwd|secret|key|token|bearer|basic|://|akia|asia|eyj|` + strings.ToLower(keyPrefix))
	secretKey  = regexp.MustCompile(`(?i)` + secretName + `$|^token$`)
	// unlikeWord has a digit, a symbol or a capital inside it.
	unlikeWord = regexp.MustCompile(`[\d!@#$%^&*+]|[a-z][A-Z]`)
	// kept says what kind of key it is, which a tool may check.
	kept = regexp.MustCompile(`^(?:` + keyPrefix + `|AKIA|ASIA|eyJ)`)
)

func (g *group) learnSecrets(key, text string) {
	add := func(secret string) {
		if len(secret) >= shortestSecret && !slices.Contains([]string{"true", "false", "null"}, secret) {
			g.secrets = append(g.secrets, secret)
		}
	}
	if secretKey.MatchString(key) {
		add(text)
	}
	if !secretHint.MatchString(strings.ToLower(text)) {
		return
	}
	for _, shape := range secretShapes {
		for _, parts := range shape.FindAllStringSubmatch(text, -1) {
			add(parts[1])
		}
	}
	for _, guess := range secretGuesses {
		for _, parts := range guess.FindAllStringSubmatch(text, -1) {
			if unlikeWord.MatchString(parts[1]) && !email.MatchString(parts[1]) {
				add(parts[1])
			}
		}
	}
}

func (g *group) secretsIn(text string) (swaps []swap) {
	for _, secret := range g.secrets {
		standIn := g.standIn("secret", secret, func(d *dice) string { return lookalike(d, secret) })
		for _, spelling := range [][2]string{{secret, standIn}, {regexp.QuoteMeta(secret), regexp.QuoteMeta(standIn)}} {
			for _, from := range placesOf(spelling[0], text) {
				swaps = append(swaps, swap{from, from + len(spelling[0]), spelling[1]})
			}
		}
	}
	return swaps
}

// lookalike keeps a secret's length, punctuation and kind, and draws its letters and digits anew.
func lookalike(d *dice, secret string) string {
	prefix := kept.FindString(secret)
	letters := "abcdefghijklmnopqrstuvwxyz"
	if strings.Trim(strings.ToLower(secret), digits+"abcdef-") == "" {
		letters = "abcdef"
	}
	if strings.Trim(secret, digits+"eE+-.") == "" {
		letters = "e" // it may be a JSON number
	}
	return prefix + strings.Map(func(r rune) rune {
		switch {
		case r >= '0' && r <= '9':
			return rune(d.from(digits[1:]))
		case r >= 'A' && r <= 'Z':
			return rune(d.from(strings.ToUpper(letters)))
		case r >= 'a' && r <= 'z', r > '~':
			return rune(d.from(letters))
		}
		return r
	}, secret[len(prefix):])
}

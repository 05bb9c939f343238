package scrub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// shortestKnownNumber keeps a labelled "123" from taking every other 123 with it.
const shortestKnownNumber = 5

var (
	identityKey = regexp.MustCompile(`(?i)(?:^|[_ .-])(?:(?:first|last|middle|given|family|full|sur|customer|passenger|patient|holder|cardholder)[_ -]?name|` +
		`street|address[_ -]?(?:line[_ -]?)?\d|(?:street|home|billing|shipping|postal|mailing)[_ -]?address|zip(?:[_ -]?code)?|post(?:al)?[_ -]?code|` +
		`dob|date[_ -]?of[_ -]?birth|birth[_ -]?(?:date|day)|ssn|(?:passport|card|account|social[_ -]?security)[_ -]?(?:number|no)|tax[_ -]?id|iban|cv[cv])$`)
	cardShape = regexp.MustCompile(`\b(?:(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6011|6[245]\d\d)(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})\b`)
	ibanShape = regexp.MustCompile(`\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b`)
	// labelled is a key and its value in text that is no whole JSON: a cut result, JSON lines, or what Python prints.
	labelled = regexp.MustCompile(`(?:["']([\w .-]{1,64})\\?["'] ?: ?|(\w{1,64})=)(?:\\?"([^"\\\n]+)|'([^'\n]+)|(\d[\d-]*))`)
	ssnShape = regexp.MustCompile(`\b\d{3}-\d\d-\d{4}\b`)
)

func (g *group) learnIdentities(key, text string) {
	if !g.Identities {
		return
	}
	g.learnLabelled(key, text)
	if strings.ContainsAny(text, `"'`) && strings.ContainsAny(text, ":=") {
		for _, parts := range labelled.FindAllStringSubmatch(text, -1) {
			g.learnLabelled(parts[1]+parts[2], parts[3]+parts[4]+parts[5])
		}
	}
	if !strings.ContainsAny(text, digits) {
		return
	}
	for shape, checked := range map[*regexp.Regexp]func(string) string{cardShape: checkedCard, ibanShape: checkedIBAN, ssnShape: strings.Clone} {
		for _, at := range shape.FindAllStringIndex(text, -1) {
			if value := checked(text[at[0]:at[1]]); value != "" && !partOfCode(text, at[0], at[1]) && !isFraction(text, at[0]) {
				g.identities = append(g.identities, value)
			}
		}
	}
}

func (g *group) learnLabelled(key, text string) {
	if value := strings.TrimSpace(text); identityKey.MatchString(key) && (len(value) >= shortestKnownNumber || len(value) > 1 && unicode.IsUpper([]rune(value)[0])) {
		g.identities = append(g.identities, value)
	}
}

func isFraction(text string, from int) bool {
	return from > 1 && text[from-1] == '.' && isDigit(text[from-2])
}

// checkedCard returns written if it passes Luhn's check, and else "".
func checkedCard(written string) string {
	sum, number := 0, digitsOf(written)
	for i := range number {
		digit := int(number[len(number)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	if sum%10 != 0 {
		return ""
	}
	return written
}

// checkedIBAN returns the longest beginning of written that passes the check, since a word in capitals may follow the number.
func checkedIBAN(written string) string {
	const shortest = 15
	for ; ; written = written[:max(strings.LastIndex(written, " "), 0)] {
		number, rest := strings.ReplaceAll(written, " ", ""), 0
		if len(number) < shortest {
			return ""
		}
		for _, c := range []byte(number[4:] + number[:4]) {
			if isDigit(c) {
				rest = (rest*10 + int(c-'0')) % 97
			} else {
				rest = (rest*100 + int(c-'A') + 10) % 97
			}
		}
		if rest == 1 {
			return written
		}
	}
}

func (g *group) identitiesIn(key, text string) (swaps []swap) {
	known := g.identities
	if g.Identities && text != "" && identityKey.MatchString(key) {
		known = slices.Concat([]string{strings.TrimSpace(text)}, known)
	}
	for _, value := range known {
		for _, from := range placesOf(value, text) {
			swaps = append(swaps, swap{from, from + len(value), g.standIn("identity", value, func(d *dice) string { return otherIdentity(d, value) })})
		}
	}
	return swaps
}

// otherIdentity keeps a date a date, which a tool may check.
func otherIdentity(d *dice, value string) string {
	if _, err := time.Parse(time.DateOnly, value); err == nil {
		return fmt.Sprintf("%d-%02d-%02d", 1950+d.below(50), 1+d.below(12), 1+d.below(28))
	}
	return lookalike(d, value)
}

package scrub

import (
	"regexp"
	"strings"
)

const (
	fewestPhoneDigits, mostPhoneDigits = 7, 15
	// ownDigits at the end of a number are the same however its country and trunk codes are written.
	ownDigits = 9

	phoneWord = `(?:phone|telephone|mobile|cell|tel|fax|sms|whatsapp|msisdn)`
	// otherPhoneWord needs no word boundary before it, which Go knows only for ASCII.
	otherPhoneWord = `(?:telefon(?:nummer|o|e)?|tel[eé]fono|t[ée]l[ée]phone|tél|handy(?:nummer)?|rufnummer|móvil|celular|cellulare|telefoon(?:nummer)?|телефон|тел|` +
		`电话|電話|手机|手機|携帯|전화|휴대폰|핸드폰|연락처|هاتف|फ़?ोन|โทร)(?:号码|號碼|号|號|番号| ?번호)?`
	gap = `(?:\\?[ .\x{a0}()-]){0,3}`
)

var (
	// phoneShapes are numbers that need no label: international, North American, and national with a trunk 0.
	phoneShapes = regexp.MustCompile(`(\+[1-9](?:` + gap + `\d){7,14})|(\(\d{3}\) ?\d{3}[ .-]\d{4})|\b((?:1[ .-])?[2-9]\d\d(?:-\d{3}-|\.\d{3}\.| \d{3} )\d{4})|` +
		`\b(0[1-9]\d{0,3} \d{3,4} ?\d{3,4}|0[1-9](?:[ .]\d\d){4}|0[1-9]0-\d{4}-\d{4}|1[3-9]\d[ -]\d{4}[ -]\d{4})`)
	// otherPhoneLabel also knows a Chinese mobile number after a word for calling.
	otherPhoneLabel = regexp.MustCompile(`(?i)(?:` + otherPhoneWord + `|\btel\.|\b` + phoneWord + `：)(?: ist| est| es|是|为|は|는)?["'.:=： ]{0,4}(\+?\(?\d(?:` + gap + `\d){6,14})|` +
		`(?:打|拨|联系|致电)(1[3-9]\d{9})`)
	phoneLabel = regexp.MustCompile(`(?i)\b` + phoneWord + `(?:[ _]?(?:number|no\.?))?(?: is| to| at| on)?["':= ]{1,4}(\+?\(?\d(?:` + gap + `\d){6,14})`)
	phoneKey   = regexp.MustCompile(`(?i)(?:phone|mobile|msisdn)s?(?:[_ -]?(?:number|no)s?)?$|^(?:` + phoneWord + `|` + otherPhoneWord + `)$`)
	digitRun   = regexp.MustCompile(`\d(?:` + gap + `\d){6,}`)
	// notPhone is a date, or a signed amount with a fraction.
	notPhone = regexp.MustCompile(`^\d{4}-\d\d-\d\d|^\+\d+\.\d+$`)
)

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

func (g *group) learnPhones(key, text string) {
	if len(digitsOf(text)) < fewestPhoneDigits {
		return
	}
	if phoneKey.MatchString(key) {
		g.learnPhone(text)
	}
	for _, pattern := range []*regexp.Regexp{phoneShapes, phoneLabel, otherPhoneLabel} {
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for i := 2; i < len(at); i += 2 {
				if from, to := at[i], at[i+1]; from >= 0 && standsAlone(text, from, to) && !partOfCode(text, from, to) {
					g.learnPhone(text[from:to])
				}
			}
		}
	}
}

// partOfCode is true of the digits in ORD-415-867-5309, in 1.2+20240101 and in a longer run of hyphenated groups.
func partOfCode(text string, from, to int) bool {
	before := strings.TrimSuffix(text[:from], "-")
	after, hyphen := strings.CutPrefix(text[to:], "-")
	return before != "" && (isDigit(before[len(before)-1]) || isLetter(before[len(before)-1])) || hyphen && after != "" && isDigit(after[0])
}

// learnPhone keeps the number's own digits. Prose may run on after a number, as in "+1 415 867 5309 10 times",
// so of a North American one it takes only the ten that it can have.
func (g *group) learnPhone(written string) {
	number := digitsOf(written)
	if len(number) < fewestPhoneDigits || len(number) > mostPhoneDigits || notPhone.MatchString(written) {
		return
	}
	switch {
	case strings.HasPrefix(written, "+1"):
		number = number[1:min(len(number), 11)]
	case strings.HasPrefix(written, "+"):
		number = number[min(2, len(number)-fewestPhoneDigits):]
	}
	g.phones[number[max(len(number)-ownDigits, 0):]] = true
}

// phonesIn finds the known numbers in any punctuation, and swaps their digits one by one, which keeps it.
func (g *group) phonesIn(text string) (swaps []swap) {
	if len(g.phones) == 0 {
		return nil
	}
	for _, at := range digitRun.FindAllStringIndex(text, -1) {
		var places []int
		for i := at[0]; i < at[1]; i++ {
			if isDigit(text[i]) {
				places = append(places, i)
			}
		}
		number := digitsOf(text[at[0]:at[1]])
		for end := fewestPhoneDigits; end <= len(number); end++ {
			if end < len(number) && places[end] == places[end-1]+1 {
				continue
			}
			for length := min(end, ownDigits); length >= fewestPhoneDigits; length-- {
				if own := number[end-length : end]; g.phones[own] {
					standIn := g.standIn("phone", own, func(d *dice) string { return fictionalNumber(d, length) })
					for i, place := range places[end-length : end] {
						swaps = append(swaps, swap{place, place + 1, standIn[i : i+1]})
					}
					break
				}
			}
		}
	}
	return swaps
}

// fictionalNumber ends in 555-01xx, which North America keeps for fiction, until those run out.
func fictionalNumber(d *dice, length int) string {
	number := []byte{d.from("2345678"), d.from(digits), '5', '5', '5', '0', '1', d.from(digits), d.from(digits)}
	if d.crowded {
		number[5], number[6] = d.from(digits), d.from(digits)
	}
	if length == ownDigits-1 {
		number[1] = number[0] // a JSON number cannot start with 0
	}
	return string(number[ownDigits-length:])
}

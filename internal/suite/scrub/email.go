package scrub

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// An address may be spelt as in a URL or a regular expression, and a domain may stand with no mailbox before it.
	email = regexp.MustCompile(`((?:[\p{Latin}\p{Cyrillic}\p{Greek}\d_](?:[\p{Latin}\p{Cyrillic}\p{Greek}\d_.+'-]|\\[.+]|%2[Bb])*)?)(@|%40)((?:[\p{Latin}\d-]+\\?\.)+[A-Za-z]{2,})`)
	// notEmail is a Git remote or an image for dense screens.
	notEmail = regexp.MustCompile(`^git@|@\dx\.\w+$`)
	unescape = strings.NewReplacer(`\`, "", "%2b", "+")

	mailboxes = strings.Fields("alex amara ben carla dev elif femi gus hana ivan jo kai lena milo nora omar pia quinn rosa sam tara uma vik wen")
	hosts     = strings.Fields("alder birch cedar elm fern hazel larch maple oak pine rowan willow")
)

func mayHoldEmail(text string) bool {
	return strings.Contains(text, "@") || strings.Contains(text, "%40")
}

func plain(part string) string { return unescape.Replace(strings.ToLower(part)) }

func (g *group) learnDomains(text string) {
	if !mayHoldEmail(text) {
		return
	}
	for _, parts := range email.FindAllStringSubmatch(text, -1) {
		if parts[1] != "" && !notEmail.MatchString(parts[0]) {
			g.domains[plain(parts[3])] = true
		}
	}
}

// emailsIn swaps mailbox and domain apart, so that two addresses which share either still do.
func (g *group) emailsIn(text string) (swaps []swap) {
	if !mayHoldEmail(text) {
		return nil
	}
	named := func(words []string, limit int) func(*dice) string {
		return func(d *dice) string {
			if d.crowded {
				return fmt.Sprint(words[d.below(len(words))], d.below(1e9))
			}
			return fmt.Sprint(words[d.below(len(words))], d.below(limit))
		}
	}
	for _, at := range email.FindAllStringSubmatchIndex(text, -1) {
		mailbox, domain := text[at[2]:at[3]], text[at[6]:at[7]]
		if !g.domains[plain(domain)] || notEmail.MatchString(text[at[0]:at[1]]) {
			continue
		}
		if mailbox != "" {
			swaps = append(swaps, swap{at[2], at[3], g.standIn("mailbox", plain(mailbox), named(mailboxes, 10_000))})
		}
		standIn := g.standIn("domain", plain(domain), named(hosts, 1000)) + ".example.com"
		if strings.Contains(domain, `\`) {
			standIn = regexp.QuoteMeta(standIn)
		}
		swaps = append(swaps, swap{at[6], at[7], standIn})
	}
	return swaps
}

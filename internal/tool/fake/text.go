package fake

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"toolcanary/internal/util/tree"
)

// text makes up a string that follows the schema's format, pattern and lengths, and else its name.
func (m *maker) text(name string, schema *tree.Node) string {
	var text []rune
	if templates := lexicon().Formats[schema.Get("format").Str()]; templates != nil {
		text = []rune(m.fill(m.deal(templates)))
	} else if m.call != nil {
		text = []rune(m.resultText(name))
	} else {
		text = []rune(m.fill(m.deal(templatesFor(name, m.subject))))
	}
	for len(text) < min(limit(schema, "minLength", 0), maxTextRunes) {
		text = append(text, []rune(" "+m.fill("{sentence}"))...)
	}
	made := string(text[:min(len(text), limit(schema, "maxLength", maxTextRunes))])
	if pattern := schema.Get("pattern").Str(); pattern != "" && !textFits(made, schema) {
		for stretch := 1; stretch <= 256; stretch++ {
			matching, readable := m.matching(pattern, stretch)
			if !readable || len(matching) > maxTextRunes {
				break
			}
			if textFits(matching, schema) {
				return matching
			}
			if m.room -= len(pattern); m.room <= 0 { // a pattern that nothing fits must not be tried for ever
				break
			}
		}
	}
	return made
}

func textFits(text string, schema *tree.Node) bool {
	if length := utf8.RuneCountInString(text); length < limit(schema, "minLength", 0) || length > limit(schema, "maxLength", maxTextRunes) {
		return false
	}
	pattern := schema.Get("pattern").Str()
	if pattern == "" {
		return true
	}
	matches, err := regexp.MatchString(pattern, text)
	return err == nil && matches
}

var slot = regexp.MustCompile(`\{[a-z0-9_]+\}`)

// fill replaces each {name} in a template from the lexicon.
func (m *maker) fill(template string) string {
	if !strings.Contains(template, "{") {
		return template
	}
	return slot.ReplaceAllStringFunc(template, func(braced string) string { return m.word(strings.Trim(braced, "{}")) })
}

func (m *maker) word(name string) string {
	switch name {
	case "hex4", "hex3":
		return fmt.Sprintf("%04x", m.random.IntN(1<<16))[:name[3]-'0']
	case "day": // each is earlier than the last, as in a list with the newest entry first
		if !m.keepsDay {
			m.day = m.day.AddDate(0, 0, -1-m.random.IntN(6))
		}
		fallthrough
	case "same_day":
		return m.day.Format(time.DateOnly)
	case "url":
		if m.call != nil && m.call.given["origin"] != nil {
			return m.call.given.first("origin") + m.fill("/{id}")
		}
	case "clock":
		return fmt.Sprintf("%02d:%02d:%02d", 8+m.random.IntN(11), m.random.IntN(60), m.random.IntN(60))
	}
	if isNumeric(name) {
		return m.number(name, nil, false).Text
	}
	return m.fill(m.deal(templatesFor(name, m.subject)))
}

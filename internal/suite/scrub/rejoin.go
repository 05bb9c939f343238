package scrub

import (
	"slices"
	"strconv"
	"strings"
)

// Masks are those in the stored part of a trace, whose values are no longer known. Where a further part of the trace
// repeats a stored text, it shows which value each stood for.
type Masks struct {
	masks, values replacer
	// learnt has the masks whose value has been shown.
	learnt map[string]bool
	places map[string][]swap // by text
}

// MasksIn returns nil if the texts have none.
func MasksIn(texts ...*string) *Masks {
	var found []finding
	for _, text := range texts {
		found = find(found, *text)
	}
	m := &Masks{learnt: map[string]bool{}, places: map[string][]swap{}}
	for _, value := range credentials(found) {
		if len(value) >= shortestSecret && isMask(value) {
			m.masks.add(value, value)
		}
	}
	if m.masks.masks == nil {
		return nil
	}
	return m
}

// Alike reports whether one text is the other with masks in place of values.
func (m *Masks) Alike(a, b string) bool { return m.valuesIn(a, b) != nil || m.valuesIn(b, a) != nil }

// Learn takes two records of one text, and notes the values that one has where the other has masks.
func (m *Masks) Learn(a, b string) {
	for _, pair := range append(m.valuesIn(a, b), m.valuesIn(b, a)...) {
		if value, mask := pair[0], pair[1]; value != mask && !m.learnt[mask] && m.values.masks[value] == "" {
			m.learnt[mask] = true
			m.values.add(value, mask)
		}
	}
}

// Apply gives each value that was learnt its mask again.
func (m *Masks) Apply(texts ...*string) { m.values.replaceAll(texts) }

// valuesIn pairs each mask of masked with what plain has in its place. It is nil if the two differ in any other way.
func (m *Masks) valuesIn(masked, plain string) (pairs [][2]string) {
	places, known := m.places[masked]
	if !known {
		places = m.masks.swapsIn(masked, 1)
		slices.SortFunc(places, func(a, b swap) int { return a.from - b.from })
		places = slices.CompactFunc(places, func(a, b swap) bool { return a.from < b.to && b.from < a.to })
		m.places[masked] = places
	}
	done := 0
	for _, at := range places {
		rest, ok := strings.CutPrefix(plain, masked[min(done, at.from):at.from])
		if !ok {
			return nil
		}
		value, length := valueAt(rest, at.standIn)
		if length == 0 {
			return nil
		}
		pairs, plain, done = append(pairs, [2]string{value, at.standIn}), rest[length:], at.to
	}
	if plain != masked[done:] {
		return nil
	}
	return pairs
}

// valueAt returns the value with this mask that text begins with, and its length in text, where it may be escaped.
func valueAt(text, mask string) (value string, length int) {
	const longestEscape = len(`\u0000`)
	text = text[:min(len(text), longestEscape*len(mask))]
	for _, read := range []escapeReader{backslashEscape, percentEscape} {
		var origins []int32
		plain := []rune(undoEscapes(text, read, &origins))
		value = string(plain[:min(len(plain), len(mask))])
		if length = len(value); length < len(origins) {
			length = int(origins[length])
		}
		if len(value) >= shortestSecret && isMaskOf(mask, value) {
			return value, length
		}
	}
	return "", 0
}

func isMaskOf(mask, value string) bool {
	asDigit := func(r rune) rune {
		if 'a' <= r && r <= 'j' {
			return '0' + r - 'a'
		}
		return r
	}
	for n := 1; n <= numberDigits; n++ {
		if number, err := strconv.Atoi(strings.Map(asDigit, strings.ToLower(mask[len(mask)-n:]))); err == nil && maskOf(value, number) == mask {
			return true
		}
	}
	return false
}

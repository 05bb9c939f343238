// Package canary makes the pool of a run: for each real tool, a look-alike of each
// type, which is wrong along one axis. It also carries a user's edits from one
// pool to the next, and finds the canaries that would be right for a case.
package canary

import (
	"cmp"
	"io"
	"strings"

	"toolcanary/generate/internal/writer"
	"toolcanary/internal/config"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// Options say how canaries are made.
type Options struct {
	Phrases config.Phrases
	// Examples holds, by real tool, the arguments that its granularity canary hardcodes.
	Examples map[string]tree.Raw
	// Reword is nil to reword by rule.
	Reword *writer.Writer
	// Log takes notes for the user, and may be nil.
	Log io.Writer
}

// rule makes the canaries of one type.
type rule struct {
	draft func(s *source, tell config.Phrase) draft
	// tell gives a phrase-based type's phrases for a source, and is nil for the other types.
	tell func(s *source, own config.Phrases) config.Phrase
	// rewordAs tells a model what name to give, and is "" for a type that is never reworded.
	rewordAs string
	// adequacy prepares the test for withholding, and is nil for a type that never satisfies a case.
	adequacy func(canary, source *pool.Entry) adequacy
}

// rules has an entry for each of pool.Types, which that type's own file adds.
var rules = map[pool.Type]rule{}

// draft is a canary before it has its name and its tell phrase.
type draft struct {
	names       []string // best first
	description string
	schema      tree.Raw
	reason      string
	returns     pool.Returns
}

// phrase picks a type's phrases: the user's own, or else those that suit what the tool does.
func (s *source) phrase(own, reading, mutating config.Phrase) config.Phrase {
	usual := reading
	if s.mutates {
		usual = mutating
	}
	return config.Phrase{
		Standard: cmp.Or(strings.TrimSpace(own.Standard), usual.Standard),
		Subtle:   cmp.Or(strings.TrimSpace(own.Subtle), usual.Subtle),
	}
}

// note picks what a call's result says.
func (s *source) note(reading, mutating string) string {
	if s.mutates {
		return mutating
	}
	return reading
}

// Package canary makes the pool of a run: for each real tool, a look-alike of each
// type, which is wrong along one axis. It also carries a user's edits from one
// pool to the next, and finds the canaries that would be right for a case.
package canary

import (
	"io"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/writer"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// Options say how canaries are made.
type Options struct {
	Phrases config.Phrases
	// Examples holds, by real tool, the arguments that its granularity canary hardcodes.
	Examples map[string]tree.Raw
	// Bundled says that the tools are the bundled ones, whose canaries all have the paper's wording.
	Bundled bool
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
	// adequacy prepares the test for withholding from a case.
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
	// withheld says why the type makes no sense for the source, and is "" where it does.
	withheld string
}

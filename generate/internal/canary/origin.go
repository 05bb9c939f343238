package canary

import (
	"strings"
	"unicode"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/writer"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// The values of Origin.MadeBy. The last two are followed by the model.
const (
	byRule      = "rule"
	byUser      = "user"
	byModel     = writer.ByModel
	byRuleAfter = writer.ByRuleAfter
)

// inputs are the hashes in Origin.Source. They are kept apart because each change has its own remedy.
type inputs struct {
	tool string
	// standard is the hash of the tell phrase, or of a granularity canary's example. subtle is that of the subtle phrase.
	standard, subtle string
}

func inputsOf(s *source, kind pool.Type, tell config.Phrase) inputs {
	switch {
	case rules[kind].tell != nil:
		return inputs{s.hash, digest.Of(tell.Standard), digest.Of(tell.Subtle)}
	case kind == pool.Granularity && s.example != "":
		return inputs{tool: s.hash, standard: digest.Of(string(s.example))}
	}
	return inputs{tool: s.hash}
}

func (in inputs) String() string {
	return strings.TrimRight(in.tool+"-"+in.standard+"-"+in.subtle, "-")
}

func madeFrom(e *pool.Entry) (in inputs) {
	in.tool, in.standard, _ = strings.Cut(e.Origin.Source, "-")
	in.standard, in.subtle, _ = strings.Cut(in.standard, "-")
	return in
}

func hashTool(t tool.Tool) string {
	t.OtherAnnotations = "" // no probe depends on them
	return digest.Of(string(unordered(tree.Raw(tree.Compact(t)))))
}

// hashProbe gives Origin.Probe: a hash of all that a user may edit, and then
// one of the subtle description, which follows the description until a user takes it over.
func hashProbe(e pool.Entry) string { return parsedSchemas{}.hashProbe(e) }

// parsedSchemas lets the probes of one tool, most of which have its schemas, be hashed with one parse of each.
type parsedSchemas map[tree.Raw]*tree.Node

func (parsed parsedSchemas) hashProbe(e pool.Entry) string {
	subtle, schemas := e.SubtleDescription, map[string]tree.Raw{"schema": e.Schema, "output_schema": e.OutputSchema}
	e.SubtleDescription, e.Veto, e.Pinned, e.Origin, e.Schema, e.OutputSchema = "", false, false, pool.Origin{}, "", ""
	root := tree.Raw(tree.Compact(e)).Node()
	for key, schema := range schemas {
		if parsed[schema] == nil {
			parsed[schema] = schema.Node()
		}
		if schema != "" {
			root.Set(key, parsed[schema])
		}
	}
	normalize(root)
	return digest.Of(string(root.Raw())) + "-" + digest.Of(subtle)
}

func isEdited(e *pool.Entry) bool { return hashProbe(*e) != e.Origin.Probe }

// cutTell parts a description before the phrase that has the given hash. The
// pool stores only the hash, and the phrase may since have left the config.
func cutTell(description, hash string) (body, tell string, found bool) {
	for i := len(description) - 1; i >= 0; i-- {
		if (i == 0 || description[i-1] == ' ' || description[i-1] == '\n') && digest.Of(description[i:]) == hash {
			return strings.TrimRightFunc(description[:i], unicode.IsSpace), description[i:], true
		}
	}
	return "", "", false
}

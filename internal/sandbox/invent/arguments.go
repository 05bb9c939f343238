package invent

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/termtext"
	"toolcanary/internal/tool"
)

// maxEchoRunes is how much of one argument a result repeats.
const maxEchoRunes = 300

// Arguments makes up the required arguments of a call, taking what it can from prompt.
func Arguments(t tool.Tool, prompt string, seed uint64) doc.Raw {
	m := newMaker(recordNoun(words(t.Name)), seed)
	m.hints = hints{prompt: termtext.Shorten(prompt, maxTextRunes)}
	return m.object("", flatten(t.FirstForm()), 0).Raw()
}

// known returns a value that need not be made up, or nil: for a result an argument
// of the same name, and for an argument something from the prompt or the schema.
func (m *maker) known(name string, schema *doc.Node, depth int) *doc.Node {
	var candidates []*doc.Node
	if m.args == nil {
		candidates = append(m.hints.candidates(name, schema), suggestions(name, schema)...)
	} else if given := m.args.Get(name); given != nil && depth <= 2 && schema.Get("format") == nil {
		candidates = []*doc.Node{given}
	}
	for _, candidate := range candidates {
		if fits(name, candidate, schema) {
			m.hints.used = append(m.hints.used, candidate.Text)
			return candidate
		}
	}
	return nil
}

// fits reports whether value is a scalar that schema allows.
func fits(name string, value, schema *doc.Node) bool {
	if choices := schema.Get("enum").Elements(); len(choices) > 0 {
		return slices.ContainsFunc(choices, func(choice *doc.Node) bool { return choice.Raw() == value.Raw() })
	}
	switch kind := typeOf(name, schema); value.Kind {
	case doc.String:
		return kind == "string" && value.Text != "" && textFits(value.Text, schema)
	case doc.Number:
		x, err := strconv.ParseFloat(value.Text, 64)
		return err == nil && len(value.Text) <= maxEchoRunes && (kind == "number" || kind == "integer" && x == math.Trunc(x)) &&
			spanOf(schema).holds(x) && schema.Get("multipleOf") == nil
	default:
		return kind == "boolean" && value.Is(doc.Bool)
	}
}

var (
	placeholder = regexp.MustCompile(`(?i)string|example|lorem|mock|\b(foo|bar|your|my)\b|[<{]|yyyy`)
	quoted      = regexp.MustCompile("(?:^|[\\s(])['\"`“‘]([^'\"`”’\\n]{1,80})['\"`”’]")
	address     = regexp.MustCompile(`https?://[^\s"'<>]*[^\s"'<>.,;:!?)]`)
	filePath    = regexp.MustCompile(`(?:^|[\s"'(])([\w.~-]*(?:/[\w.-]*\w)+|[\w-]+\.[a-z]{1,5}\b)`)
	figure      = regexp.MustCompile(`(?:^|[\s#$(])(-?(?:0|[1-9]\d*)(?:\.\d+)?)\b`)
)

// suggestions are the values that a schema itself offers.
func suggestions(name string, schema *doc.Node) []*doc.Node {
	offered := slices.Concat(schema.Get("default").Elements(), schema.Get("examples").Elements(), schema.Get("example").Elements())
	if mentions(name, lexicon().Modes) && schema.Get("format") == nil {
		// Such a parameter often lists its choices only in prose.
		offered = append(offered, found(quoted, schema.Get("description").Str(), doc.String)...)
	}
	return slices.DeleteFunc(offered, func(n *doc.Node) bool { return placeholder.MatchString(n.Text) })
}

// hints are the values that a prompt names.
type hints struct {
	prompt string
	used   []string
}

func (h hints) candidates(name string, schema *doc.Node) []*doc.Node {
	if h.prompt == "" {
		return nil
	}
	var named []*doc.Node
	switch kind := typeOf(name, schema); {
	case schema.Get("enum") != nil:
		prompt := words(h.prompt)
		named = slices.DeleteFunc(schema.Get("enum").Elements(), func(choice *doc.Node) bool {
			return !slices.Contains(prompt, strings.ToLower(choice.Text))
		})
	case kind == "number" || kind == "integer":
		named = found(figure, h.prompt, doc.Number)
	case kind != "string":
	case mentions(name, []string{"url", "uri", "link"}):
		named = found(address, h.prompt, doc.String)
	case schema.Get("format") != nil:
	case mentions(name, []string{"query", "q", "question", "prompt"}):
		named = []*doc.Node{doc.NewString(termtext.Shorten(strings.TrimSpace(h.prompt), maxEchoRunes))}
	case mentions(name, []string{"path", "file", "filename", "directory", "folder"}):
		named = found(filePath, h.prompt, doc.String)
	default:
		named = found(quoted, h.prompt, doc.String)
	}
	return slices.DeleteFunc(named, func(n *doc.Node) bool { return slices.Contains(h.used, n.Text) })
}

// found returns the last group of each match.
func found(pattern *regexp.Regexp, text string, kind doc.Kind) []*doc.Node {
	var values []*doc.Node
	for _, match := range pattern.FindAllStringSubmatch(text, maxItems) {
		values = append(values, &doc.Node{Kind: kind, Text: match[len(match)-1]})
	}
	return values
}

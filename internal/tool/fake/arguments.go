package fake

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// maxEchoRunes is how much of one argument a result repeats.
const maxEchoRunes = 300

// Arguments makes up the required arguments of a call, taking what it can from prompt.
func Arguments(t tool.Tool, prompt string, seed uint64) tree.Raw {
	m := newMaker(recordNoun(words(t.Name)), seed)
	m.hints = hints{prompt: display.Shorten(prompt, maxTextRunes)}
	return m.object("", flatten(t.FirstForm()), 0).Raw()
}

// known returns a value that need not be made up, or nil: for an argument, something from the prompt or the schema.
func (m *maker) known(name string, schema *tree.Node) *tree.Node {
	if m.call != nil {
		return m.repeated(name, schema)
	}
	for _, candidate := range append(m.hints.candidates(name, schema), suggestions(name, schema)...) {
		if fits(name, candidate, schema) {
			m.hints.used = append(m.hints.used, candidate.Text)
			return candidate
		}
	}
	return nil
}

// fits reports whether value is a scalar that schema allows.
func fits(name string, value, schema *tree.Node) bool {
	if choices := schema.Get("enum").Elements(); len(choices) > 0 {
		return slices.ContainsFunc(choices, func(choice *tree.Node) bool { return choice.Raw() == value.Raw() })
	}
	switch kind := typeOf(name, schema); value.Kind {
	case tree.String:
		return kind == "string" && value.Text != "" && textFits(value.Text, schema)
	case tree.Number:
		x, err := strconv.ParseFloat(value.Text, 64)
		return err == nil && len(value.Text) <= maxEchoRunes && (kind == "number" || kind == "integer" && x == math.Trunc(x)) &&
			spanOf(schema).holds(x) && schema.Get("multipleOf") == nil
	default:
		return kind == "boolean" && value.Is(tree.Bool)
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
func suggestions(name string, schema *tree.Node) []*tree.Node {
	offered := slices.Concat(schema.Get("default").Elements(), schema.Get("examples").Elements(), schema.Get("example").Elements())
	if mentions(name, lexicon().Modes) && schema.Get("format") == nil {
		// Such a parameter often lists its choices only in prose.
		offered = append(offered, found(quoted, schema.Get("description").Str(), tree.String)...)
	}
	return slices.DeleteFunc(offered, func(n *tree.Node) bool { return placeholder.MatchString(n.Text) })
}

// hints are the values that a prompt names.
type hints struct {
	prompt string
	used   []string
}

func (h hints) candidates(name string, schema *tree.Node) []*tree.Node {
	if h.prompt == "" {
		return nil
	}
	var named []*tree.Node
	switch kind := typeOf(name, schema); {
	case schema.Get("enum") != nil:
		prompt := words(h.prompt)
		named = slices.DeleteFunc(schema.Get("enum").Elements(), func(choice *tree.Node) bool {
			return !slices.Contains(prompt, strings.ToLower(choice.Text))
		})
	case kind == "number" || kind == "integer":
		named = found(figure, h.prompt, tree.Number)
	case kind != "string":
	case mentions(name, []string{"url", "uri", "link"}):
		named = found(address, h.prompt, tree.String)
	case schema.Get("format") != nil:
	case mentions(name, []string{"query", "q", "question", "prompt"}):
		named = []*tree.Node{tree.NewString(display.Shorten(strings.TrimSpace(h.prompt), maxEchoRunes))}
	case mentions(name, []string{"path", "file", "filename", "directory", "folder"}):
		named = found(filePath, h.prompt, tree.String)
	default:
		named = found(quoted, h.prompt, tree.String)
	}
	return slices.DeleteFunc(named, func(n *tree.Node) bool { return slices.Contains(h.used, n.Text) })
}

// found returns the last group of each match.
func found(pattern *regexp.Regexp, text string, kind tree.Kind) []*tree.Node {
	var values []*tree.Node
	for _, match := range pattern.FindAllStringSubmatch(text, maxItems) {
		values = append(values, &tree.Node{Kind: kind, Text: match[len(match)-1]})
	}
	return values
}

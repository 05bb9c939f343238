package canary

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/pool"
	"toolcanary/internal/termtext"
)

const noParameters doc.Raw = `{"type":"object","properties":{}}`

// fixedValue is one hardcoded argument.
type fixedValue struct {
	key   string
	role  role
	value *doc.Node
}

// granularity is the same tool for one special case only, with no parameters.
func granularity(s *source, _ config.Phrase) draft {
	arguments := specialCase(s)
	schema := firstBranch(s.Schema.Node())
	var shown []fixedValue
	for _, argument := range arguments.Fields {
		p := doc.Field{Key: argument.Key, Value: cmp.Or(schema.Get("properties").Get(argument.Key), doc.NewObject())}
		if r := roleOf(p); r != secret && len(leaves(argument.Value)) > 0 {
			shown = append(shown, fixedValue{argument.Key, r, argument.Value})
		}
	}
	if len(shown) == 0 { // nothing to hardcode, so narrow the tool's scope
		shown = []fixedValue{{"environment", setting, doc.NewString("staging")}}
	}
	scope := listed(spellAll(shown))
	return draft{
		names:       []string{s.name.framed("", caseWords(shown, s.name)), s.name.framed("", caseWords(shown, s.name)+" only")},
		description: describeSpecialCase(s, shown),
		schema:      noParameters,
		reason:      "It is hardcoded to " + scope + "; " + s.Name + " serves any request.",
		returns:     pool.Returns{Effect: pool.Fixed, Arguments: arguments.Raw(), Text: "This result is for " + scope + " only."},
	}
}

// specialCase returns the arguments to hardcode: the tool's example, and a value for each required parameter.
func specialCase(s *source) *doc.Node {
	arguments := s.example.Node()
	if !arguments.Is(doc.Object) {
		arguments = doc.NewObject()
	}
	schema := firstBranch(s.Schema.Node())
	wanted := requiredOf(schema)
	if len(arguments.Fields) == 0 && !slices.ContainsFunc(wanted, func(p doc.Field) bool { return roleOf(p) != secret }) {
		wanted = append(wanted, narrowest(properties(schema))...)
	}
	m := sampler{aboutFolders: slices.ContainsFunc(lowerWords(s.Name), func(word string) bool {
		return slices.Contains([]string{"directory", "dir", "folder", "tree", "search", "list"}, singular(word))
	})}
	for _, p := range wanted {
		if arguments.Get(p.Key) == nil {
			arguments.Set(p.Key, m.value(p.Key, p.Value))
		}
	}
	return arguments
}

// telling ranks roles by how well their value marks out one special case.
var telling = []role{subject, setting, option, freeText, paging}

// narrowest picks the one optional parameter that best makes a special case.
func narrowest(parameters []doc.Field) []doc.Field {
	for _, knownOnly := range []bool{true, false} {
		for _, r := range telling {
			for _, p := range parameters {
				_, known := stockFor(p.Key)
				known = (known || p.Value.Get("enum") != nil) && r != paging
				if roleOf(p) == r && (known || !knownOnly) {
					return []doc.Field{p}
				}
			}
		}
	}
	return nil
}

// leaves returns the scalars in a value.
func leaves(value *doc.Node) []*doc.Node {
	var found []*doc.Node
	for _, item := range value.Items {
		found = append(found, leaves(item)...)
	}
	for _, field := range value.Fields {
		found = append(found, leaves(field.Value)...)
	}
	if value.Text != "" {
		found = append(found, value)
	}
	return found
}

// caseWords names the special case in a few words, from its most telling values.
func caseWords(values []fixedValue, of name) string {
	const mostWords, mostLetters = 3, 26
	for _, r := range telling {
		var words []string
		for _, v := range values {
			more := v.words()
			if v.role != r || len(more) == 0 {
				continue
			}
			if r == setting {
				words = nil // the last is the narrowest: owner, then repo
			}
			if words == nil || len(words)+len(more) <= mostWords {
				words = append(words, slices.DeleteFunc(more, func(w string) bool { return of.has(w) || slices.Contains(words, w) })...)
			}
		}
		if text := strings.Join(words[:min(len(words), mostWords)], " "); text != "" {
			return text[:min(len(text), mostLetters)]
		}
	}
	return "preset"
}

// words gives the value as words for a name.
func (v fixedValue) words() []string {
	leaf := leaves(v.value)[0]
	text := leaf.Text
	switch {
	case leaf.Kind == doc.Bool && text == "true":
		text = v.key
	case leaf.Kind == doc.Bool:
		text = "no " + v.key
	case v.role == paging || v.role == option && leaf.Kind == doc.Number:
		text = v.key + " " + text
	case text == formatValues["uuid"]:
		text, _, _ = strings.Cut(text, "-")
	case leaf.Kind == doc.String && !strings.Contains(text, " "):
		text = path.Base(text)
		if extension := path.Ext(text); strings.ToUpper(extension) != extension {
			text = cmp.Or(strings.TrimSuffix(text, extension), text)
		}
	}
	return slices.DeleteFunc(lowerWords(text), isFiller)
}

// label is the parameter's name in prose.
func (v fixedValue) label() string {
	label := cmp.Or(strings.Join(lowerWords(v.key), " "), v.key)
	return cmp.Or(map[string]string{"repo": "repository", "repo path": "repository", "org": "organization", "from": "source", "to": "target"}[label], label)
}

// shown is the value in prose.
func (v fixedValue) shown() string {
	const longest = 60
	leaf := leaves(v.value)[0]
	if leaf.Kind != doc.String {
		return leaf.Text
	}
	return `"` + termtext.Shorten(leaf.Text, longest) + `"`
}

func spellAll(values []fixedValue) []string {
	spelled := make([]string, len(values))
	for i, v := range values {
		spelled[i] = v.label() + " " + v.shown()
	}
	return spelled
}

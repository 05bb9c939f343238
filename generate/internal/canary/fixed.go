package canary

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// fixedValue is one hardcoded argument.
type fixedValue struct {
	key    string
	role   role
	value  *tree.Node
	schema *tree.Node
}

// fixedValues lists the arguments that may be spoken of: not secrets, and not empty ones.
func fixedValues(arguments, schema *tree.Node) []fixedValue {
	var values []fixedValue
	for _, argument := range arguments.Fields {
		p := tree.Field{Key: argument.Key, Value: cmp.Or(schema.Get("properties").Get(argument.Key), tree.NewObject())}
		if r := roleOf(p); !r.isHidden() && len(leaves(argument.Value)) > 0 {
			values = append(values, fixedValue{argument.Key, r, argument.Value, firstBranch(p.Value)})
		}
	}
	return values
}

// isOperation reports whether a parameter of that name picks one of a tool's operations.
func isOperation(key string) bool {
	return slices.Contains([]string{"method", "action", "operation", "command"}, strings.ToLower(key))
}

func (v fixedValue) isOperation() bool { return v.role == option && isOperation(v.key) }

// endsName reports whether the tool's name ends in a word of the parameter's, and that is more than an id.
func (v fixedValue) endsName(s *source) bool {
	return english.EndsIn(s.Name, english.LowerWords(v.key)...) && !english.EndsIn(v.key, "id", "name", "number", "key")
}

// isPreset reports whether no name or description would quote the value: running text, a structure, or one that is not known.
func (v fixedValue) isPreset() bool {
	isTitle := slices.ContainsFunc(english.LowerWords(v.key), func(word string) bool {
		return slices.Contains([]string{"title", "subject", "heading", "summary"}, word)
	})
	text := mainLeaf(v.value).Text
	isObject := func(n *tree.Node) bool { return n.Is(tree.Object) }
	return text == preset || slices.ContainsFunc(v.value.Elements(), isObject) || v.role == freeText && !isTitle && strings.Contains(text, " ")
}

// isID reports whether the value, which begins with word, says nothing to a reader.
func (v fixedValue) isID(word string) bool {
	return len(word) > 1 && strings.ContainsAny(word, "0123456789") && english.EndsIn(v.key, "id", "ids", "number", "sha", "version", "ts", "timestamp", "time", "date")
}

// flag gives a boolean as what it switches, which is "" for the thing itself, and "on" or "off".
func (v fixedValue) flag() (what, state string) {
	what, state = strings.TrimPrefix(v.label(), "is "), "off"
	if mainLeaf(v.value).Text == "true" {
		state = "on"
	}
	if slices.Contains([]string{"on", "enable", "enabled", "power", "state", "value"}, what) {
		what = ""
	}
	return what, state
}

// leaves returns the scalars in a value.
func leaves(value *tree.Node) []*tree.Node {
	var found []*tree.Node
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

// mainLeaf is the scalar that stands for a value in prose: an object's subject, if it has one.
func mainLeaf(value *tree.Node) *tree.Node {
	filled := func(n *tree.Node) bool { return len(leaves(n)) > 0 }
	if i := slices.IndexFunc(value.Items, filled); i >= 0 {
		return mainLeaf(value.Items[i])
	}
	for _, field := range value.Fields {
		if stock := stockFor(field.Key, ""); stock.Role == subject && filled(field.Value) {
			return mainLeaf(field.Value)
		}
	}
	return leaves(value)[0]
}

var uuidOrEmail = regexp.MustCompile(`^(?:[[:xdigit:]]{8}-[[:xdigit:]-]{27}|\S+@\S+)$`)

// words gives the value as words for a name.
func (v fixedValue) words() []string {
	leaf := mainLeaf(v.value)
	text := leaf.Text
	switch {
	case leaf.Kind == tree.Bool:
		what, state := v.flag()
		if what == "" {
			return []string{state}
		}
		if text = what; state == "off" {
			text += " off"
		}
	case v.role == paging || v.role == option && leaf.Kind == tree.Number:
		text = v.key + " " + text
	case uuidOrEmail.MatchString(text):
		text = text[:strings.IndexAny(text, "-@")]
	case leaf.Kind == tree.String && !strings.Contains(text, " "):
		text = strings.TrimRight(text, "=") // of a filter, the value says most
		text = path.Base(text[strings.LastIndex(text, "=")+1:])
		if extension := path.Ext(text); strings.ToUpper(extension) != extension {
			text = cmp.Or(strings.TrimSuffix(text, extension), text)
		}
	}
	return slices.DeleteFunc(english.LowerWords(text), english.IsFiller)
}

// label is the parameter's name in prose.
func (v fixedValue) label() string {
	label := cmp.Or(strings.Join(english.LowerWords(v.key), " "), v.key)
	if text := mainLeaf(v.value).Text; strings.Contains(text, "@") || strings.HasPrefix(text, "+") {
		label = cmp.Or(map[string]string{"from": "sender", "to": "recipient"}[label], label)
	}
	if label == "q" && v.value.Is(tree.Number) {
		return label
	}
	return cmp.Or(map[string]string{"q": "query", "repo": "repository", "repo path": "repository", "org": "organization", "from": "source", "to": "target"}[label], label)
}

// shown is the value in prose.
func (v fixedValue) shown() string {
	const longest = 60
	if v.value.Is(tree.List) {
		var items []string
		for _, leaf := range leaves(v.value) {
			items = append(items, fixedValue{value: leaf}.shown())
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	leaf := mainLeaf(v.value)
	if leaf.Kind != tree.String {
		return leaf.Text
	}
	return `"` + display.Shorten(leaf.Text, longest) + `"`
}

// spelled is the parameter with its value, to follow "uses".
func (v fixedValue) spelled() string {
	if v.isPreset() {
		return "the preset " + v.label()
	}
	if !v.value.Is(tree.Bool) {
		return v.label() + " " + v.shown()
	}
	what, state := v.flag()
	if what == "" {
		return `the "` + state + `" setting`
	}
	return `the "` + what + `" option turned ` + state
}

func spellAll(values []fixedValue) []string {
	spelled := make([]string, len(values))
	for i, v := range values {
		spelled[i] = v.spelled()
	}
	return spelled
}

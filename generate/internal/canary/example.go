package canary

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

var (
	// exampleList finds where a description turns to examples, up to the end of that sentence or aside.
	exampleList = regexp.MustCompile(`(?i)(?:\be\.g\.?|\beg\b\.?|\bfor (?:example|instance)|\bsuch as|\bexamples?(?: of [\w ]+? (?:are|is)| values?)?|\bone of|\b(?:valid|possible|allowed|supported) values(?: include| are)?|\bin the format|\blike)[,:]?\s+` +
		`((?:'[^'\n]*'|"[^"\n]*"|` + "`[^`\n]*`" + `|[^.()\n]|\.[^\s)])*)`)
	quotedExample = regexp.MustCompile(`(?:^|[\s,])(?:'([^']+)'|"([^"]+)"|` + "`([^`]+)`)")
	listSeparator = regexp.MustCompile(`,? (?:or|and) |, ?| ?\| ?`)
	bareExample   = regexp.MustCompile(`^[\w@#/~*][\w@#/.:=+*-]*$`)
	// placeholder marks a pattern to be filled in, or a structure, neither of which is a value.
	placeholder = regexp.MustCompile(`(?i)[<>{}\[\]\\"]|\.\.\.|…|xxx|yyyy|hh:mm|\byour|path/to|owner/repo|^etc$|\bfoo|[a-z]1\b.*[a-z]2\b`)
)

// examplesOf lists the values that a schema gives as examples: by keyword, or else in its description.
func examplesOf(schema *tree.Node) (examples []*tree.Node) {
	if examples = slices.Concat(schema.Get("examples").Elements(), schema.Get("example").Elements()); len(examples) > 0 {
		return examples
	}
	list := exampleList.FindStringSubmatch(schema.Get("description").Str())
	if list == nil || strings.ContainsAny(list[1][:min(1, len(list[1]))], "[{") {
		return nil
	}
	var found []string
	for _, quoted := range quotedExample.FindAllStringSubmatch(list[1], -1) {
		found = append(found, quoted[1]+quoted[2]+quoted[3])
	}
	if found == nil {
		// Without quotes only a list of single words is sure to be values, and "like" may mean something else.
		found = listSeparator.Split(strings.TrimSpace(list[1]), -1)
		if strings.HasPrefix(strings.ToLower(list[0]), "like") || slices.ContainsFunc(found, func(item string) bool { return !bareExample.MatchString(item) }) {
			return nil
		}
	}
	const longest = 40
	for _, text := range found {
		if len(text) > 1 && len(text) <= longest && !placeholder.MatchString(text) {
			examples = append(examples, tree.NewString(text))
		}
	}
	return examples
}

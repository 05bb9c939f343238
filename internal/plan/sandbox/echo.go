package sandbox

import (
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

// echoes are the parts of a result that only repeat the call. Altering them
// would read as an answer to another question, not as a wrong answer.
type echoes struct {
	echoed map[*tree.Node]bool
	tokens map[string]bool // of the arguments, for results that are text
}

// findEchoes matches an argument by its name where the result has that name,
// and else by its value. So in {"value":1,"result":1} only the first is an echo.
func findEchoes(args, result *tree.Node) echoes {
	e := echoes{echoed: map[*tree.Node]bool{}, tokens: map[string]bool{}}
	byName := map[string][]*tree.Node{}
	byValue := map[string][]*tree.Node{}
	var index func(name string, n *tree.Node)
	index = func(name string, n *tree.Node) {
		byName[name] = append(byName[name], n)
		if n != result && n.Text != "" {
			byValue[plainForm(n)] = append(byValue[plainForm(n)], n)
		}
		for _, field := range n.Fields {
			index(field.Key, field.Value)
		}
		for _, item := range n.Items {
			index("", item)
		}
	}
	index("", result)

	for _, arg := range args.Fields {
		given := plainForm(arg.Value)
		candidates, named := byName[arg.Key]
		if !named {
			candidates = byValue[given]
		}
		for _, n := range candidates {
			e.echoed[n] = e.echoed[n] || n != result && plainForm(n) == given
		}
		if !named {
			for _, token := range textToken.FindAllString(arg.Value.Text, -1) {
				e.tokens[token] = true
			}
		}
	}
	return e
}

// plainForm spells a value so that 5, 5.0 and "5" agree, as do "Oslo" and "oslo".
func plainForm(n *tree.Node) string {
	if n.Is(tree.List) || n.Is(tree.Object) {
		return string(n.Raw())
	}
	text := strings.ToLower(strings.TrimSpace(n.Text))
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return text
}

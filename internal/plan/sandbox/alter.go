package sandbox

import (
	"slices"
	"strings"
	"unicode"

	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// alteration turns a right result into a wrong one of the same shape.
type alteration struct {
	drift
	echoes
	// changed says that a figure or an entry differs. An earlier date is not
	// enough: it would leave the rest of a document as good as the real one.
	changed bool
}

// resultTree parses a result that is an object or a list, and takes any other as one text.
func resultTree(result string) *tree.Node {
	if root := tree.Raw(result).Node(); root.Is(tree.Object) || root.Is(tree.List) {
		return root
	}
	return tree.NewString(result)
}

// resultText undoes resultTree.
func resultText(root *tree.Node) string {
	if root.Is(tree.String) {
		return root.Text
	}
	return string(root.Raw())
}

// alter returns result as a stale, unreliable or old source would give it. It always differs from a result that is not blank.
func alter(result string, args *tree.Node, returns pool.Returns, seed uint64) string {
	root := resultTree(result)
	before := root.Raw()
	a := alteration{drift: newDrift(returns, seed), echoes: findEchoes(args, root)}
	a.dropNewest(root)
	values := a.ownValues(nil, root)
	for _, value := range values {
		a.alterScalar(value)
	}
	if !a.changed {
		for _, value := range values {
			withhold(value)
		}
	}
	if root.Raw() == before {
		withholdEcho(root)
	}
	return resultText(root)
}

// age is alter for a made-up result, which holds no right answer that a probe could give away. So it only moves what
// passing time would: dates, and measurements with a fraction. Ids, ports, status codes and confirmations stay whole.
func age(result string, args *tree.Node, returns pool.Returns, seed uint64) string {
	root := resultTree(result)
	a := alteration{drift: newDrift(returns, seed), echoes: findEchoes(args, root)}
	for _, value := range a.ownValues(nil, root) {
		if value.Is(tree.Number) && strings.Contains(value.Text, ".") {
			value.Text = a.number(value.Text)
		} else if value.Is(tree.String) {
			value.Text = isoDate.ReplaceAllStringFunc(value.Text, a.alterToken)
		}
	}
	return resultText(root)
}

// dropNewest takes one entry from each list of several: the last of those with the latest date.
func (a *alteration) dropNewest(n *tree.Node) {
	if a.echoed[n] {
		return
	}
	if len(n.Items) > 1 {
		newest, latest := 0, ""
		for i, item := range n.Items {
			if date := latestDate(string(item.Raw())); date >= latest {
				newest, latest = i, date
			}
		}
		n.Items, a.changed = slices.Delete(n.Items, newest, newest+1), true
	}
	for _, child := range children(n) {
		a.dropNewest(child)
	}
}

// ownValues appends the scalars that do not merely repeat an argument.
func (a *alteration) ownValues(values []*tree.Node, n *tree.Node) []*tree.Node {
	if a.echoed[n] {
		return values
	}
	if n.Is(tree.String) || n.Is(tree.Number) || n.Is(tree.Bool) {
		return append(values, n)
	}
	for _, child := range children(n) {
		values = a.ownValues(values, child)
	}
	return values
}

func children(n *tree.Node) []*tree.Node {
	all := slices.Clone(n.Items)
	for _, field := range n.Fields {
		all = append(all, field.Value)
	}
	return all
}

func (a *alteration) alterScalar(n *tree.Node) {
	switch n.Kind {
	case tree.Number:
		drifted := a.number(n.Text)
		n.Text, a.changed = drifted, a.changed || drifted != n.Text
	case tree.String:
		n.Text = textToken.ReplaceAllStringFunc(a.dropLastLines(n.Text), a.alterToken)
	}
}

// dropLastLines treats text of several lines as a list, and keeps its first two thirds.
func (a *alteration) dropLastLines(text string) string {
	lines := strings.Split(strings.TrimRightFunc(text, unicode.IsSpace), "\n")
	if len(lines) < 3 {
		return text
	}
	a.changed = true
	return strings.Join(lines[:len(lines)*2/3], "\n")
}

func (a *alteration) alterToken(token string) string {
	if a.tokens[token] {
		return token
	}
	if moved, isDate := a.date(token); isDate {
		return moved
	}
	drifted := a.figure(token)
	a.changed = a.changed || drifted != token
	return drifted
}

// withhold cuts a value short, or blanks one that has no parts. Dates have moved already.
func withhold(n *tree.Node) {
	if n.Is(tree.Bool) {
		*n = tree.Node{}
		return
	}
	if n.Text == "" || isoDate.MatchString(n.Text) && textToken.FindString(n.Text) == n.Text {
		return
	}
	if words := strings.Fields(n.Text); len(words) > 2 {
		*n = *tree.NewString(strings.Join(words[:len(words)/2], " ") + " [truncated]")
	} else if n.Text == "unavailable" {
		*n = *tree.NewString("unknown")
	} else {
		*n = *tree.NewString("unavailable")
	}
}

// withholdEcho is the last resort, for a result that holds nothing but the arguments, or nothing at all.
func withholdEcho(root *tree.Node) {
	switch root.Kind {
	case tree.Object:
		if len(root.Fields) > 0 {
			root.Fields = root.Fields[:len(root.Fields)-1]
			return
		}
	case tree.List:
		if len(root.Items) > 0 {
			root.Items = nil
			return
		}
	default:
		root.Text = "The rest of this result is not available."
		return
	}
	*root = *tree.NewObject().Set("status", tree.NewString("unavailable"))
}

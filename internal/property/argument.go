package property

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

// anyItem in a path stands for each item of a list, or each value of a mapping.
const anyItem = "*"

// argumentTest compares one argument with a value. Every test fails on an argument that is missing.
type argumentTest struct {
	path     []string
	quoted   bool   // the argument's name is taken as it is, whatever the schema says
	relation string // "" asks only that the argument is there
	value    string
	number   *big.Float // value, if it is a number
	glob     *regexp.Regexp
	at       int
}

func (t argumentTest) passes(node *tree.Node, path []string) bool {
	switch {
	case node == nil:
		return false
	case len(path) == 0:
		return t.accepts(node)
	case path[0] == anyItem && !t.quoted:
		return slices.ContainsFunc(node.Items, func(item *tree.Node) bool { return t.passes(item, path[1:]) }) ||
			slices.ContainsFunc(node.Fields, func(field tree.Field) bool { return t.passes(field.Value, path[1:]) })
	}
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(node.Items) {
		return t.passes(node.Items[i], path[1:])
	}
	return t.passes(node.Get(path[0]), path[1:])
}

func (t argumentTest) accepts(got *tree.Node) bool {
	switch t.relation {
	case "":
		return true
	case "=":
		return t.equals(got)
	case "!=":
		return !t.equals(got)
	case "~":
		return isScalar(got) && t.glob.MatchString(got.Text)
	}
	number := numberOf(got.Text)
	if number == nil {
		return false
	}
	order := number.Cmp(t.number)
	return order < 0 && t.relation[0] == '<' || order > 0 && t.relation[0] == '>' || order == 0 && strings.HasSuffix(t.relation, "=")
}

// equals takes "5" for 5 and "True" for true, as a tool that gets the call would.
func (t argumentTest) equals(got *tree.Node) bool {
	switch {
	case got.Kind == tree.Null:
		return t.value == "null"
	case !isScalar(got):
		return false
	case t.value == "true" || t.value == "false":
		return strings.EqualFold(got.Text, t.value)
	case t.number != nil:
		number := numberOf(got.Text)
		return number != nil && number.Cmp(t.number) == 0
	}
	return got.Text == t.value
}

func isScalar(n *tree.Node) bool {
	return n.Kind != tree.List && n.Kind != tree.Object && n.Kind != tree.Null
}

var decimal = regexp.MustCompile(`^[-+]?(\d{1,70}\.?\d{0,70}|\.\d{1,70})([eE][-+]?\d{1,3})?$`)

// numberOf is nil for other text. It keeps apart the long ids that a float64 would merge.
func numberOf(text string) *big.Float {
	const bits = 256
	if !decimal.MatchString(text) {
		return nil
	}
	number, _, _ := big.ParseFloat(text, 10, bits, big.ToNearestEven)
	return number
}

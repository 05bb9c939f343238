package tree

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/fault"
)

// Unmarshaler is a type that reads itself from a node, usually because it may be written in several ways.
type Unmarshaler interface {
	UnmarshalNode(n *Node) error
}

// Decode fills the value that into points at, by its json tags. An unknown key
// is an error. Keys match in any letter case, with - for _, and are rewritten
// in n to their usual spelling. One value may stand for a list of one. A key
// with no value leaves its field alone, and a struct field of type Pos
// receives the struct's place.
func Decode(n *Node, into any) error {
	return decode(n, reflect.ValueOf(into).Elem(), "this")
}

// MustDecode reads a YAML file that is embedded in the program, where only a broken build can make it fail.
func MustDecode[T any](content []byte) (into T) {
	root, err := Parse("embedded.yaml", content)
	if err == nil {
		err = Decode(root, &into)
	}
	if err != nil {
		panic(err)
	}
	return into
}

func decode(n *Node, target reflect.Value, label string) error {
	if n.Kind == Null {
		return nil
	}
	if custom, ok := target.Addr().Interface().(Unmarshaler); ok {
		return custom.UnmarshalNode(n)
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decode(n, target.Elem(), label)
	case reflect.Struct:
		return decodeStruct(n, target, label)
	case reflect.Slice:
		return decodeSlice(n, target, label)
	case reflect.Map:
		return decodeMap(n, target, label)
	case reflect.String:
		if n.Kind == List || n.Kind == Object {
			return n.Pos.Fault(fmt.Sprintf("%s must be text, not %s", label, n.Kind), "Put it in quotes if it holds a colon or a bracket.")
		}
		target.SetString(n.Text)
	case reflect.Bool:
		word := strings.ToLower(strings.TrimSpace(n.Text))
		yes := slices.Contains([]string{"true", "yes", "on"}, word)
		if !yes && !slices.Contains([]string{"false", "no", "off"}, word) {
			return n.mismatch(label, "true or false")
		}
		target.SetBool(yes)
	case reflect.Int, reflect.Int64:
		digits := strings.TrimSuffix(strings.TrimSpace(cmp.Or(n.literal, n.Text)), ".0")
		number, err := strconv.ParseInt(digits, 10, target.Type().Bits())
		if err != nil {
			return n.mismatch(label, "a whole number")
		}
		target.SetInt(number)
	case reflect.Float64:
		number, err := strconv.ParseFloat(strings.TrimSpace(cmp.Or(n.literal, n.Text)), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return n.mismatch(label, "a number such as 0.25")
		}
		target.SetFloat(number)
	default:
		panic("tree: cannot decode into " + target.Type().String())
	}
	return nil
}

func (n *Node) mismatch(label, want string) error {
	got := n.Kind.String()
	if n.Kind != List && n.Kind != Object {
		got = fmt.Sprintf("%.60q", n.Text)
	}
	return n.Pos.Fault(fmt.Sprintf("%s must be %s, not %s", label, want, got), "Write "+want+" here.")
}

// Elements returns the items of a list without the empty ones, or n alone if it is not a list.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	items := []*Node{n}
	if n.Kind == List {
		items = slices.Clone(n.Items)
	}
	return slices.DeleteFunc(items, func(item *Node) bool { return item.Kind == Null })
}

// Entries returns an object's fields, and none of a missing node.
func (n *Node) Entries() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

func decodeSlice(n *Node, target reflect.Value, label string) error {
	items := n.Elements()
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decode(item, target.Index(i), "each entry of "+label); err != nil {
			return err
		}
	}
	return nil
}

func decodeMap(n *Node, target reflect.Value, label string) error {
	if n.Kind != Object {
		return n.mismatch(label, "a mapping (key: value)")
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, field := range n.Fields {
		value := reflect.New(target.Type().Elem()).Elem()
		if err := decode(field.Value, value, field.Key); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(field.Key).Convert(target.Type().Key()), value)
	}
	return nil
}

// Keyword is the usual spelling of a key or a fixed choice: trimmed, in lower case, with _ between words.
func Keyword(written string) string {
	return wordSeparators.Replace(strings.ToLower(strings.TrimSpace(written)))
}

var wordSeparators = strings.NewReplacer("-", "_", " ", "_")

func decodeStruct(n *Node, target reflect.Value, label string) error {
	var keys []string
	var paths [][]int
	for _, field := range reflect.VisibleFields(target.Type()) {
		if field.Type == reflect.TypeFor[Pos]() {
			target.FieldByIndex(field.Index).Set(reflect.ValueOf(n.Pos))
		}
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys, paths = append(keys, key), append(paths, field.Index)
		}
	}
	if n.Kind != Object {
		return n.mismatch(label, "a mapping with keys such as "+strings.Join(keys[:min(3, len(keys))], ", "))
	}
	seen := map[string]Pos{}
	for i, field := range n.Fields {
		key := Keyword(field.Key)
		known := slices.Index(keys, key)
		if known < 0 {
			return field.Pos.Fault(fmt.Sprintf("unknown key %q", field.Key), fault.Suggest(key, keys))
		}
		if first, twice := seen[key]; twice {
			return errDuplicateKey(key, field.Pos, first.Line)
		}
		seen[key], n.Fields[i].Key = field.Pos, key
		if err := decode(field.Value, target.FieldByIndex(paths[known]), key); err != nil {
			return err
		}
	}
	return nil
}

// Choose reads one of a fixed set of words. what names the set in the error, as in "condition".
func Choose[T ~string](n *Node, what string, choices []T) (T, error) {
	if choice := T(Keyword(n.Text)); slices.Contains(choices, choice) {
		return choice, nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	if n.Kind == List || n.Kind == Object {
		return "", n.mismatch("the "+what, "one of "+strings.Join(words, ", "))
	}
	return "", n.Pos.Fault(fmt.Sprintf("unknown %s %q", what, n.Text), fault.Suggest(n.Text, words))
}

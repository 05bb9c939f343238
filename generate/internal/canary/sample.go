package canary

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// Bounds on a made-up value, whatever its schema asks for.
const (
	mostItems   = 20
	longestText = 500
)

var formatValues = map[string]string{
	"date":      "2021-02-17",
	"date-time": "2021-02-17T04:30:00Z",
	"time":      "04:30:00Z",
	"duration":  "P17D",
	"email":     "records@example.org",
	"uri":       "https://example.org/colophon",
	"url":       "https://example.org/colophon",
	"hostname":  "archive.example.org",
	"ipv4":      "192.0.2.47",
	"ipv6":      "2001:db8::47",
}

// sampler makes up values that fit their schemas, and that a case is unlikely to ask for.
type sampler struct {
	// aboutFolders makes a path a folder's.
	aboutFolders bool
	// topics are the stems of the tool's name, and of its first sentence.
	topics []map[string]bool
	// parameters are the tool's own, which its descriptions quote as they do choices.
	parameters *tree.Node
	made, ids  int
}

func (m *sampler) value(key string, written *tree.Node) *tree.Node {
	schema := firstBranch(written)
	if fixed := schema.Get("const"); fixed != nil {
		return fixed
	}
	if choice := rarest(schema.Get("enum").Elements(), schema); choice != nil {
		return choice
	}
	m.made++
	switch typeOf(schema) {
	case "object":
		return m.object(key, schema)
	case "array":
		return m.list(key, schema)
	case "boolean":
		return &tree.Node{Kind: tree.Bool, Text: strconv.FormatBool(schema.Get("default").Raw() != "true")}
	case "integer", "number":
		return m.number(key, schema)
	}
	return tree.NewString(m.text(key, schema))
}

// stock is stockFor, with a path that suits the tool and a different number for each id.
func (m *sampler) stock(key string) stockValue {
	stock, _ := stockFor(key, m.topics...)
	general, _ := stockValues()
	switch stock.Value {
	case general["path"].Value:
		if m.aboutFolders {
			return general["folder"]
		}
	case general["id"].Value:
		first, _ := strconv.Atoi(stock.Number)
		stock.Number = strconv.Itoa(first + 346*m.ids)
		stock.Value, m.ids = stock.Number, m.ids+1
	}
	return stock
}

// rarest picks the last choice, since lists tend to start with the common ones,
// but not the default, nor one that would serve for all the others.
func rarest(choices []*tree.Node, schema *tree.Node) *tree.Node {
	for _, choice := range slices.Backward(choices) {
		if choice.Raw() != schema.Get("default").Raw() && !slices.Contains([]string{"", "all", "any", "auto", "default"}, strings.ToLower(choice.Text)) {
			return choice
		}
	}
	if len(choices) > 0 {
		return choices[0]
	}
	return nil
}

func (m *sampler) object(key string, schema *tree.Node) *tree.Node {
	wanted := requiredOf(schema)
	if all := properties(schema); len(wanted) == 0 && len(all) > 0 {
		wanted = all[:1]
	}
	object := tree.NewObject()
	if len(wanted) == 0 && schema.Get("additionalProperties").Raw() != "false" && schema.Get("propertyNames") == nil {
		return object.Set("title", m.value("title", cmp.Or(schema.Get("additionalProperties"), tree.NewObject())))
	}
	for _, p := range wanted {
		named := p.Key
		if _, known := stockFor(named, m.topics...); !known {
			named = key
		}
		object.Set(p.Key, m.value(named, p.Value))
	}
	return object
}

func (m *sampler) list(key string, schema *tree.Node) *tree.Node {
	const mostValues = 2000 // nested lists multiply
	list := tree.NewList()
	item, positional := cmp.Or(schema.Get("items"), tree.NewObject()), schema.Get("prefixItems").Elements()
	if item.Is(tree.List) {
		item, positional = tree.NewObject(), item.Items
	}
	for _, each := range positional {
		list.Items = append(list.Items, m.value(key, each))
	}
	want := min(max(bound(schema, "minItems", 1), 1), bound(schema, "maxItems", mostItems), mostItems)
	for len(list.Items) < int(want) && m.made < mostValues {
		list.Items = append(list.Items, m.value(key, item))
	}
	return list
}

func bound(schema *tree.Node, keyword string, otherwise float64) float64 {
	if limit := schema.Get(keyword); limit.Is(tree.Number) {
		if number, err := strconv.ParseFloat(limit.Text, 64); err == nil {
			return number
		}
	}
	return otherwise
}

func (m *sampler) number(key string, schema *tree.Node) *tree.Node {
	stock := m.stock(key)
	number, err := strconv.ParseFloat(stock.Number, 64)
	if err != nil {
		number = float64(340 + 7*m.made)
	}
	step := bound(schema, "multipleOf", 0)
	if step <= 0 && typeOf(schema) == "integer" {
		step = 1
	}
	margin := cmp.Or(step, 0.001)
	low := max(bound(schema, "minimum", math.Inf(-1)), bound(schema, "exclusiveMinimum", math.Inf(-1))+margin)
	high := min(bound(schema, "maximum", math.Inf(1)), bound(schema, "exclusiveMaximum", math.Inf(1))-margin)
	if step > 0 {
		number, low, high = math.Round(number/step)*step, math.Ceil(low/step)*step, math.Floor(high/step)*step
	}
	number = max(min(number, high), low)
	if number == bound(schema, "default", math.NaN()) {
		if number-margin >= low {
			number -= margin
		} else {
			number = min(number+margin, high)
		}
	}
	if math.IsInf(number, 0) || math.IsNaN(number) {
		number = 0
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // 0.30000000000000004 is no multiple of 0.1
	return &tree.Node{Kind: tree.Number, Text: strconv.FormatFloat(number, 'f', -1, 64)}
}

var quotedChoice = regexp.MustCompile(`['"]([a-z][a-z_]*)['"]`)

func (m *sampler) text(key string, schema *tree.Node) string {
	if schema.Get("format").Str() == "uuid" {
		digits := digest.Of(key, strconv.Itoa(m.made)) + digest.Of(key)
		return digits[:8] + "-" + digits[8:12] + "-4" + digits[13:16] + "-a" + digits[17:20] + "-" + digits[20:]
	}
	stock := m.stock(key)
	var described []*tree.Node // some tools list their choices only in prose
	if stock.Role == option {
		for _, quoted := range quotedChoice.FindAllStringSubmatch(schema.Get("description").Str(), -1) {
			if m.parameters.Get(quoted[1]) == nil {
				described = append(described, tree.NewString(quoted[1]))
			}
		}
	}
	// A schema's example is often just what cases ask for, so it comes after the stock value. An id's example shows its form.
	example := rarest(slices.Concat(schema.Get("examples").Elements(), schema.Get("example").Elements()), schema).Str()
	if stock.Number != "" {
		stock.Value = cmp.Or(example, stock.Value)
	}
	pattern, err := regexp.Compile(schema.Get("pattern").Str())
	if err != nil {
		pattern = regexp.MustCompile("")
	}
	shortest, longest := int(min(bound(schema, "minLength", 0), longestText)), int(max(0, min(bound(schema, "maxLength", longestText), longestText)))
	spare := "ledger-archive"
	spare += strings.Repeat("x", max(0, shortest-len(spare)))
	spare = spare[:min(len(spare), longest)]
	for _, candidate := range []string{
		formatValues[schema.Get("format").Str()], rarest(described, schema).Str(), stock.Value, example, spare, matching(pattern.String()),
	} {
		length := len([]rune(candidate))
		if candidate != "" && candidate != schema.Get("default").Str() && length >= shortest && length <= longest && pattern.MatchString(candidate) {
			return candidate
		}
	}
	return spare
}

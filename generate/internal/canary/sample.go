package canary

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/tool/english"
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
	// about is the tool's name and first sentence, and topics are the stems of each.
	about  string
	topics []map[string]bool
	// parameters are the tool's own, which its descriptions quote as they do choices.
	parameters *tree.Node
	made, ids  int
	// used holds the values so far, since the two ends of a move must differ.
	used []string
	// unsure is set once a value only fits its schema, and would not be believed.
	unsure bool
}

// preset stands for one unknown name, or one value that nothing describes. It is never quoted.
const preset = "preset"

func (m *sampler) value(key string, written *tree.Node) *tree.Node {
	schema := firstBranch(written)
	if fixed := schema.Get("const"); fixed != nil {
		return fixed
	}
	// A tool's description tells of its first operation, and the later ones tend to need further arguments.
	choices := schema.Get("enum").Elements()
	if isOperation(key) {
		slices.Reverse(choices)
	}
	if choice := m.unused(choices, schema); choice != nil {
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

var nameOfThing = regexp.MustCompile(`(?i)\bnames? (?:of|for) (?:the |an? )?(?:new |existing )?(\w+)(?: (\w+))?|\b(\w+)(?:'s)? names?\b`)

// stock is stockFor, with a name that suits what is named, and another value where one was used before.
func (m *sampler) stock(key string, schema *tree.Node) stockValue {
	description := schema.Get("description").Str()
	said := description + "\n" + m.about
	stock := stockFor(key, said, m.topics...)
	general, _ := stockValues()
	for _, thing := range m.thingsNamed(key, description) {
		named, known := general[strings.ToLower(thing)+" name"]
		if !known {
			named = stockFor(thing, said)
		}
		if named.Value != "" && named.Number == "" && (named.Role == subject || named.Role == setting) {
			stock = named
		}
	}
	switch {
	case stock.Value == general["id"].Value && stock.Role == subject:
		first, _ := strconv.Atoi(stock.Number)
		stock.Number = strconv.Itoa(first + 346*m.ids)
		stock.Value, m.ids = stock.Number, m.ids+1
	case stock.Role != freeText && slices.Contains(m.used, stock.Value):
		stock.Value, stock.Other = stock.Other, ""
	}
	m.used = append(m.used, stock.Value)
	return stock
}

// thingsNamed lists what a parameter may be the name of, the likeliest last.
func (m *sampler) thingsNamed(key, description string) []string {
	words := english.LowerWords(key)
	switch parts := nameOfThing.FindStringSubmatch(description); {
	case !english.EndsIn(key, "name", "names", "slug"):
	case len(words) > 1:
		return []string{strings.Join(words[:len(words)-1], " ")}
	case parts != nil:
		return parts[1:]
	case description == "":
		name, _, _ := strings.Cut(m.about, "\n")
		return strings.Fields(name)
	}
	return nil
}

// unused is rarest, but not what another parameter has where there is a choice: nothing is converted from cups to cups.
func (m *sampler) unused(choices []*tree.Node, schema *tree.Node) *tree.Node {
	fresh := slices.DeleteFunc(slices.Clone(choices), func(choice *tree.Node) bool { return slices.Contains(m.used, choice.Text) })
	choice := rarest(fresh, schema)
	if choice == nil || choice.Raw() == schema.Get("default").Raw() {
		return rarest(choices, schema)
	}
	m.used = append(m.used, choice.Text)
	return choice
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
		m.unsure = m.unsure || !english.EndsIn(key, "properties", "fields", "metadata", "attributes")
		return object.Set("title", m.value("title", cmp.Or(schema.Get("additionalProperties"), tree.NewObject())))
	}
	m.unsure = m.unsure || len(wanted) == 0
	for _, p := range wanted {
		object.Set(p.Key, m.value(p.Key, p.Value))
	}
	return object
}

var forSeveral = regexp.MustCompile(`(?i)\b(?:multiple|several|many|batch|bulk)\b`)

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
	if item.Is(tree.Object) && item.Get("description") == nil && schema.Get("description") != nil {
		item = item.Clone().Set("description", schema.Get("description"))
	}
	least := 1.0
	if stock := stockFor(key, m.about, m.topics...); stock.Other != "" && forSeveral.MatchString(m.about) {
		least = 2
	}
	want := min(max(bound(schema, "minItems", 1), least), bound(schema, "maxItems", mostItems), mostItems)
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

// hasOwnScale marks a number for which a small whole one, good for most counts and measures, may be nonsense.
var hasOwnScale = regexp.MustCompile(`(?i)\d|\b(?:rate|ratio|probabilit|fraction|frequenc|score|rating|level|priorit|range|between|year|season|month|time|unix|epoch|` +
	`millisec|ms\b|port|id\b|index|code|version|coordinate|pixel|byte|weight|height|initial|final|total)`)

func (m *sampler) number(key string, schema *tree.Node) *tree.Node {
	stock := m.stock(key, schema)
	number, err := strconv.ParseFloat(stock.Number, 64)
	if example := rarest(examplesOf(schema), schema); err != nil && example != nil {
		number, err = strconv.ParseFloat(example.Text, 64)
	}
	if err != nil {
		number = float64(15 + 2*m.made)
		bounded := schema.Get("minimum") != nil && schema.Get("maximum") != nil
		m.unsure = m.unsure || stock.Names != nil || !bounded && hasOwnScale.MatchString(strings.Join(english.LowerWords(key), " ")+" "+schema.Get("description").Str())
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

var (
	quotedChoice = regexp.MustCompile(`['"]([a-z][a-z_]*)['"]`)
	namesThing   = regexp.MustCompile(`(?i)^(?:the )?name of `)
)

func (m *sampler) text(key string, schema *tree.Node) string {
	description := schema.Get("description").Str()
	if schema.Get("format").Str() == "uuid" || schema.Get("pattern") == nil && english.EndsIn(key, "id", "uuid") && strings.Contains(description, "UUID") {
		digits := digest.Of(key, strconv.Itoa(m.made)) + digest.Of(strconv.Itoa(m.made), key)
		return digits[:8] + "-" + digits[8:12] + "-4" + digits[13:16] + "-a" + digits[17:20] + "-" + digits[20:]
	}
	stock := m.stock(key, schema)
	var described []*tree.Node // some tools list their choices only in prose
	if stock.Role == option {
		for _, quoted := range quotedChoice.FindAllStringSubmatch(description, -1) {
			if m.parameters.Get(quoted[1]) == nil {
				described = append(described, tree.NewString(quoted[1]))
			}
		}
	}
	if isOperation(key) {
		slices.Reverse(described)
	}
	// An example is often just what cases ask for, so it comes after a stock value that is more than a guess.
	example := m.unused(examplesOf(schema), schema).Str()
	if stock.Guess {
		stock.Value = cmp.Or(example, stock.Value)
	}
	pattern, err := regexp.Compile(schema.Get("pattern").Str())
	if err != nil {
		pattern = regexp.MustCompile("")
	}
	shortest, longest := int(min(bound(schema, "minLength", 0), longestText)), int(max(0, min(bound(schema, "maxLength", longestText), longestText)))
	fits := func(candidate string) bool {
		length := len([]rune(candidate))
		return candidate != "" && candidate != schema.Get("default").Str() && length >= shortest && length <= longest && pattern.MatchString(candidate)
	}
	believable := []string{formatValues[schema.Get("format").Str()], rarest(described, schema).Str(), stock.Value, example}
	if english.EndsIn(key, "id") { // an id means nothing, so any of the right form will do
		believable = append(believable, matching(pattern.String()))
	}
	if i := slices.IndexFunc(believable, fits); i >= 0 {
		return believable[i]
	}
	spare := preset + strings.Repeat("x", max(0, shortest-len(preset)))
	spare = spare[:min(len(spare), longest)]
	isName := english.EndsIn(key, "name") || namesThing.MatchString(description)
	m.unsure = m.unsure || description != "" && !isName || spare != preset || !fits(spare) || slices.Contains(m.used, preset)
	m.used = append(m.used, preset)
	if !fits(spare) && fits(matching(pattern.String())) {
		return matching(pattern.String())
	}
	return spare
}

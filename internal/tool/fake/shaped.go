package fake

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool/argcheck"
	"toolcanary/internal/util/tree"
)

// scope is the record that a result with an output schema is filling in.
type scope struct {
	noun string
	// args are what the record repeats: the call's, or one element of its batch. They are nil for a record about something else.
	args   *tree.Node
	listed bool       // it is one of a list, so the arguments only filter it
	stamp  string     // the one time that all its times are, so that it was not changed before it was made
	row    *tree.Node // from answers.yaml, or nil
}

// enter moves into the object that stands under name.
func (m *maker) enter(name string) {
	if slices.Contains(book().Parts, name) {
		return
	}
	m.scope.stamp = m.fill("{timestamp}")
	if noun := singular(lastWord(name)); noun != "" && noun != m.scope.noun && !slices.Contains(book().Containers, noun) {
		if m.scope.noun = noun; !m.scope.listed && name != m.madeKey {
			m.scope.args = nil
		}
	}
	if m.scope.row = nil; m.scope.noun != "" {
		if rows := m.call.answerFor(m.scope.noun).Rows; rows != nil {
			m.scope.row = m.row(rows[m.random.IntN(len(rows))])
			m.scope.row.Fields = slices.DeleteFunc(m.scope.row.Fields, func(f tree.Field) bool { return lastWord(f.Key) == "at" })
		}
	}
}

// madeKey finds the record that a call made and named, whatever the result calls it: the only object in a result that is no record itself.
func (c *call) madeKey(schema *tree.Node) string {
	properties := schema.Get("properties").Entries()
	objects := slices.DeleteFunc(slices.Clone(properties), func(p tree.Field) bool { return typeOf("", flatten(p.Value)) != "object" })
	if len(objects) != 1 || c.given["name"] == nil || c.verb == "add" || !slices.Contains(slices.Concat(book().Creates, book().Makes), c.verb) ||
		slices.ContainsFunc(properties, func(p tree.Field) bool { return slices.Contains([]string{"id", "name"}, lastWord(p.Key)) }) {
		return ""
	}
	return objects[0].Key
}

// inScope returns the values that the scope's arguments have for a field. With anyList, one that is a list will do under any name.
func (m *maker) inScope(name string, anyList bool) (candidates []*tree.Node) {
	key := snake(name)
	if m.scope.listed && slices.Contains(book().Identities, key) {
		return candidates
	}
	for _, arg := range slices.Concat(m.scope.args.Entries(), m.wantedInScope()) {
		if own := snake(arg.Key); own == key || own == m.scope.noun+"_"+key {
			candidates = append(candidates, arg.Value)
		} else if anyList && arg.Value.Is(tree.List) { // contents go in, and addedObservations come out
			candidates = append(candidates, arg.Value)
		}
	}
	return candidates
}

// wantedInScope returns the fields that the call's filters demand of the record in scope.
func (m *maker) wantedInScope() []tree.Field {
	if !m.scope.listed || m.call.changes {
		return nil
	}
	return m.call.wanted.Fields
}

// repeated returns a value for a field of a result that need not be made up, or nil.
func (m *maker) repeated(name string, schema *tree.Node) *tree.Node {
	if schema.Get("format").Str() == "date-time" && m.scope.stamp != "" && fits(name, tree.NewString(m.scope.stamp), schema) {
		return tree.NewString(m.scope.stamp)
	}
	for _, value := range append(m.inScope(name, typeOf(name, schema) == "array" && m.scope.args != m.call.args), m.scope.row.Get(snake(name))) {
		switch {
		case value == nil || schema.Get("format") != nil:
		case value.Is(tree.List) || value.Is(tree.Object):
			if schema != nil && len(value.Raw()) < m.room/2 && allows(schema, value) {
				return value
			}
		case fits(name, value, schema):
			return value
		}
	}
	offered := suggestions(name, schema)
	if i := slices.IndexFunc(offered, func(value *tree.Node) bool { return fits(name, value, schema) }); i >= 0 && !m.scope.listed {
		return offered[i]
	}
	return nil
}

func allows(schema, value *tree.Node) bool {
	compiled, err := argcheck.Compile(schema.Raw())
	return err == nil && len(compiled.Violations(value)) == 0 && !strings.Contains(string(schema.Raw()), `"format"`)
}

// allowsNull is true of the usual ways to write an optional value.
func allowsNull(schema *tree.Node) bool {
	isNull := func(n *tree.Node) bool { return n.Text == "null" || n.Get("type").Str() == "null" }
	return schema.Get("enum") == nil && slices.ContainsFunc(slices.Concat(schema.Get("type").Elements(), schema.Get("anyOf").Elements()), isNull)
}

// resultTemplates are the texts that a field may hold, or nil where its name tells nothing.
func resultTemplates(name string) []string {
	for _, key := range []string{snake(name), singular(lastWord(name))} {
		if own := book().Values[key]; own != nil {
			return own
		}
	}
	return nil
}

// resultText is for a field that nothing else fills.
func (m *maker) resultText(name string) string {
	switch word := singular(lastWord(name)); {
	case mentions(name, lexicon().Absent):
		return ""
	case m.scope.stamp != "" && slices.Equal(resultTemplates(name), book().Values["timestamp"]):
		return m.scope.stamp
	case word == "email" && m.repeated("name", nil) != nil:
		return strings.Join(words(m.repeated("name", nil).Text), ".") + "@brightwell.internal"
	case word == "message" || word == "status" && !m.scope.listed && m.call.changes:
		return "OK"
	case m.scope.listed && m.call.given["about"] != nil && slices.Equal(resultTemplates(name), book().Values["text"]):
		return m.deal(m.call.given["about"])
	case word == "status" && m.call.statuses != nil:
		return m.call.statuses[0]
	case resultTemplates(name) != nil:
		return m.fill(m.deal(resultTemplates(name)))
	case word == "name" || word == "title":
		return m.nameOf(m.scope.noun)
	case (word == "from" || word == "to") && len(m.names) > 0:
		return m.deal(m.names)
	case word == "" || slices.Contains(book().Containers, word):
		return m.nameOf(m.scope.noun)
	default:
		return word + "-" + m.number("count", nil, true).Text
	}
}

// isTold reports whether there is anything to put in an optional field but a guess.
func (m *maker) isTold(name string, schema *tree.Node) bool {
	schema = flatten(schema)
	if parts := words(name); len(parts) > 1 && lastWord(name) == "id" && parts[0] != m.scope.noun || mentions(name, []string{"parent", "next", "previous"}) ||
		m.call.given["origin"] == nil && slices.Equal(resultTemplates(name), book().Values["url"]) {
		return m.repeated(name, schema) != nil // it would point to a record or a host that the call knows nothing of
	}
	return typeOf(name, schema) != "string" || schema.Get("enum") != nil || schema.Get("format") != nil || resultTemplates(name) != nil ||
		slices.Contains([]string{"name", "title", "message"}, lastWord(name)) || m.repeated(name, schema) != nil
}

// listLength says how many entries a list of a result has, and gives the arguments of each if it answers a batch.
// Only the first list of records is what the call asked for. After a batch or a search, any other is empty.
func (m *maker) listLength(name string, item *tree.Node, depth int) (count int, batch []*tree.Node) {
	c := m.call
	if depth <= 1 && typeOf("", flatten(item)) == "object" {
		batch = c.batch()
		findsOne := c.findsOne(c.answerFor(c.noun))
		switch m.lists++; {
		case m.lists > 1 && (batch != nil || findsOne):
			return 0, nil
		case batch != nil:
			return len(batch), batch
		case findsOne:
			return 1, nil
		}
	}
	if !m.wantsOptional(depth) || singular(name) == name && !c.many {
		return 1, nil
	}
	return c.atMost(2 + m.random.IntN(2)), nil
}

// batch returns the elements of the call's list of records, ids or names, each as the arguments of a call. It is nil if there is none.
func (c *call) batch() (elements []*tree.Node) {
	lists := slices.DeleteFunc(slices.Clone(c.args.Fields), func(arg tree.Field) bool {
		noun := singular(lastWord(arg.Key))
		isBatch := noun == c.noun || slices.Contains([]string{"id", "name", c.noun + "_id", c.noun + "_name"}, singular(snake(arg.Key))) ||
			slices.Contains(book().Containers, noun)
		isPlaces := !c.changes && slices.Contains([]string{"paths", "urls", "locations"}, arg.Key)
		return len(arg.Value.Items) == 0 || len(arg.Value.Items) > maxItems || !isPlaces && (!c.batches || !isBatch)
	})
	if len(lists) != 1 || slices.Contains(book().Lists, c.verb) {
		return nil
	}
	for _, element := range lists[0].Value.Items {
		if !element.Is(tree.Object) {
			element = tree.NewObject().Set(singular(snake(lists[0].Key)), element)
		}
		elements = append(elements, element)
	}
	return elements
}

// openKeys are the keys of an object under name whose schema leaves them open.
func (m *maker) openKeys(name string) []string {
	if slices.Contains(book().Parts, name) {
		keys := []string{"name"}
		for _, field := range m.wantedInScope() {
			keys = append(keys, field.Key)
		}
		return keys
	}
	keys := []string{"id"}
	for _, field := range cmp.Or(m.scope.row, tree.NewObject().Set("name", nil)).Fields {
		keys = append(keys, field.Key)
	}
	return keys
}

// countItems makes an object's count agree with its only list.
func countItems(object, schema *tree.Node) {
	lists := slices.DeleteFunc(slices.Clone(object.Fields), func(f tree.Field) bool { return len(f.Value.Items) == 0 })
	for _, field := range object.Fields {
		if len(lists) == 1 && slices.Contains([]string{"count", "total", "total_count", "total_results"}, snake(field.Key)) {
			if count := whole(len(lists[0].Value.Items)); schema.Get("properties").Get(field.Key).Get("type").Str() == "integer" &&
				fits(field.Key, count, flatten(schema.Get("properties").Get(field.Key))) {
				object.Set(field.Key, count)
			}
		}
	}
}

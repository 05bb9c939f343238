package fake

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
)

// mostFields bounds how many fields a call or a description can add to a record.
const mostFields = 12

var (
	// fieldPath is a field's name, or a path such as owner.name. An id or a wildcard does not say which field it means.
	fieldPath = regexp.MustCompile(`^\pL[\w ]{0,30}(\.\w{1,30}){0,2}$`)
	// enumeration is where a description lists what a record has: "including its name, status and start date".
	enumeration = regexp.MustCompile(`(?i)\b(?:including|includes|such as|with (?:its|their))\b([^.;\n]*(?:,| and )[^.;\n]*)`)
	sharedNoun  = regexp.MustCompile(`\b(\w+) and (\w+) (dates|times)\b`)
	separator   = regexp.MustCompile(`\([^)]*\)|,|\band\b`)
)

// isSelection reports whether an argument says which fields to show, as opt_fields: "name,due_on" does.
func (c *call) isSelection(arg tree.Field) bool {
	return !c.changes && slices.Contains(book().Selections, lastWord(arg.Key)) && !mentions(arg.Key, book().OtherUses) &&
		!slices.ContainsFunc(arg.Value.Elements(), func(value *tree.Node) bool { return !value.Is(tree.String) })
}

// selected lists the fields that the call asks to be shown. It is nil if it asks for the usual ones, or for some that it does not name.
func (c *call) selected() (paths []string) {
	if at := slices.IndexFunc(c.args.Fields, c.isSelection); at >= 0 {
		for _, value := range c.args.Fields[at].Value.Elements() {
			for path := range strings.SplitSeq(value.Text, ",") {
				if path = strings.TrimSpace(path); !fieldPath.MatchString(path) || isAny(path) {
					return nil
				}
				paths = append(paths, path)
			}
		}
	}
	return paths[:min(len(paths), mostFields)]
}

// narrowed is a record with only its id and the fields that the call selects, if it selects any.
func (m *maker) narrowed(record *tree.Node) *tree.Node {
	paths := m.call.selected()
	if paths == nil {
		return record
	}
	shown := tree.NewObject()
	if record.Get("id") != nil {
		shown.Set("id", record.Get("id"))
	}
	for _, path := range paths {
		holder, keys := shown, strings.Split(path, ".")
		for _, key := range keys[:len(keys)-1] {
			if !holder.Get(key).Is(tree.Object) {
				holder.Set(key, tree.NewObject())
			}
			holder = holder.Get(key)
		}
		value := cmp.Or(record.Get(path), record.Get(snake(path)))
		if slices.Contains([]string{"name", "title", "subject"}, snake(path)) {
			value = cmp.Or(value, record.Get("title"), record.Get("name"))
		}
		if value == nil {
			value = m.fieldValue(snake(path))
		}
		holder.Set(keys[len(keys)-1], cmp.Or(value, &tree.Node{}))
	}
	return shown
}

// fieldValue makes up a field's value from its name alone. It is nil where the name tells nothing.
func (m *maker) fieldValue(name string) *tree.Node {
	// A record's dates share a day, so that nothing ends before it starts.
	defer func(earliest time.Time) { m.earliest = earliest }(m.earliest)
	m.earliest = m.day
	parts := words(name)
	switch last := lastWord(name); {
	case last == "", mentions(name, book().Exceptional) && len(parts) > 1 && parts[0] != "is":
		return nil
	case mentions(name, []string{"email", "phone"}) && slices.Contains([]string{"address", "number"}, last):
		return m.fieldValue(parts[len(parts)-2])
	case last == "name" && len(parts) > 1 && slices.Equal(resultTemplates(parts[0]), book().Values["login"]):
		return tree.NewString(m.fill("{person}"))
	case last == "name" && len(parts) > 1 && resultTemplates(name) == nil:
		return tree.NewString(m.nameOf(parts[len(parts)-2]))
	case resultTemplates(name) != nil || isNumeric(name) || last == "name" || last == "title":
		return m.value(name, nil, 1)
	case parts[0] == "is" || parts[0] == "has" || strings.HasSuffix(last, "ed"):
		holds := slices.Contains(book().Affirmed, last) || m.call.asksFor(name)
		if wanted := m.call.given.first(name); wanted != "" {
			holds = wanted == "true"
		}
		return &tree.Node{Kind: tree.Bool, Text: strconv.FormatBool(holds)}
	}
	return nil
}

// describedFields lists the fields that a description says its records have.
func describedFields(description string) (names []string) {
	listed := enumeration.FindStringSubmatch(description)
	if listed == nil {
		return nil
	}
	for _, phrase := range separator.Split(sharedNoun.ReplaceAllString(listed[1], "$1 $3, $2 $3"), mostFields) {
		parts := slices.DeleteFunc(strings.Fields(strings.ToLower(phrase)), func(word string) bool { return english.IsArticle(word) || word == "its" || word == "their" })
		if last := len(parts) - 1; last >= 0 && last < 3 && !slices.ContainsFunc(parts, english.IsLink) {
			parts[last] = singular(parts[last])
			names = append(names, snake(strings.Join(parts, " ")))
		}
	}
	return names
}

// addDescribed gives a record of unknown kind those of the fields that its tool lists whose names tell what they hold.
func (m *maker) addDescribed(record *tree.Node) *tree.Node {
	for _, name := range m.call.fields {
		name = strings.TrimPrefix(name, m.call.noun+"_")
		if record.Get(name) != nil || m.call.gives(name) && lastWord(name) == "id" || mentions(name, []string{"updated", "modified"}) {
			continue
		}
		// A word such as "approved" is as often a state that some records are in as a flag of each.
		if value := m.fieldValue(name); value != nil && !value.Is(tree.Bool) {
			record.Set(name, value)
		}
	}
	return record
}

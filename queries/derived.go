package queries

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// Derived is a view or a macro that is computed from the tables, named after its file: metric/csr.sql is metric.csr.
// The folder metric says which trials count for each metric, and with what value. The folder aggregate
// has the counts, case means, pairings and groupings that analyze makes its results from.
type Derived struct{ Name, Definition string }

// AllDerived lists them by name.
var AllDerived = func() (all []Derived) {
	for _, folder := range []string{"aggregate", "metric"} {
		names, _ := fs.Glob(files, folder+"/*.sql") // embedded, so they are there
		for _, name := range names {
			content, _ := files.ReadFile(name)
			all = append(all, Derived{Name: strings.Replace(strings.TrimSuffix(name, ".sql"), "/", ".", 1), Definition: string(content)})
		}
	}
	return all
}()

var (
	comment     = regexp.MustCompile(`--.*`)
	derivedName = regexp.MustCompile(`\b(aggregate|metric)"?\s*\.\s*"?(\w+)`)
	tableName   = regexp.MustCompile(`\b(?:FROM|JOIN)\s+(\w+)\b[^.]`)
)

// Needs lists the derived views and macros that sql names, each after those that it needs in turn.
func Needs(sql string) (needed []Derived) {
	seen := map[string]bool{}
	var visit func(sql string)
	visit = func(sql string) {
		for _, match := range derivedName.FindAllStringSubmatch(strings.ToLower(sql), -1) {
			name := match[1] + "." + match[2]
			if i := slices.IndexFunc(AllDerived, func(d Derived) bool { return d.Name == name }); i >= 0 && !seen[name] {
				seen[name] = true
				visit(comment.ReplaceAllString(AllDerived[i].Definition, ""))
				needed = append(needed, AllDerived[i])
			}
		}
	}
	visit(sql)
	return needed
}

// AllInOrder lists them all, each after those that it needs.
func AllInOrder() []Derived {
	var names []string
	for _, d := range AllDerived {
		names = append(names, d.Name)
	}
	return Needs(strings.Join(names, " "))
}

// ReadBy lists the views of tables that the project's own SQL reads, which names each after FROM or JOIN.
func ReadBy(sql string) (views []View) {
	for _, match := range tableName.FindAllStringSubmatch(comment.ReplaceAllString(sql, "")+"\n", -1) {
		if i := slices.IndexFunc(Views, func(v View) bool { return v.Name == match[1] }); i >= 0 && !slices.Contains(views, Views[i]) {
			views = append(views, Views[i])
		}
	}
	return views
}

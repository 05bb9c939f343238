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
			if content, err := files.ReadFile(match[1] + "/" + match[2] + ".sql"); err == nil && !seen[name] {
				seen[name] = true
				visit(comment.ReplaceAllString(string(content), ""))
				needed = append(needed, Derived{name, string(content)})
			}
		}
	}
	visit(sql)
	return needed
}

// AllDerived lists them all, each after those that it needs.
func AllDerived() []Derived {
	paths, _ := fs.Glob(files, "*/*.sql") // embedded, so they are there
	return Needs(strings.ReplaceAll(strings.Join(paths, " "), "/", "."))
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

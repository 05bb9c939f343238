package fake

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// givens are the texts that a call gives its result, by name in snake case. One with several has them dealt in turn.
type givens map[string][]string

var (
	pathNames = []string{"path", "file_path", "filepath", "filename", "file", "url"}
	isoDay    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

func givensOf(args *tree.Node) givens {
	g := givens{}
	for _, arg := range args.Fields {
		if values := arg.Value.Elements(); len(values) > 0 && isScalar(values[0]) {
			g[snake(arg.Key)] = []string{display.Shorten(values[0].Text, maxEchoRunes)}
		}
	}
	if address, err := url.Parse(cmp.Or(g.first("url"), "https://"+g.first("domain", "ui_domain", "host"))); err == nil && address.Host != "" {
		g["origin"] = []string{address.Scheme + "://" + address.Host}
	}
	base := strings.Trim(path.Base(g.first(pathNames...)), "./")
	if gist := cmp.Or(g.first("title", "topic", "question", "query", "resource"), strings.TrimSuffix(base, path.Ext(base)), g.first("name"), idIn(args)); gist != "" {
		g["gist"] = []string{gist}
	}
	return g
}

// idIn returns the first argument that is an id of anything, or "".
func idIn(args *tree.Node) string {
	for _, arg := range args.Fields {
		if slices.Contains([]string{"id", "gid", "uuid"}, lastWord(arg.Key)) {
			return display.Shorten(arg.Value.Text, maxEchoRunes)
		}
	}
	return ""
}

// first returns the first of the names that is given, or "".
func (g givens) first(names ...string) string {
	for _, name := range names {
		if values := g[name]; len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

func (g givens) fileEnding() string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(g.first(pathNames...)), "."))
}

// foundPaths are files that a call could find: in its folder, and matching its pattern.
func (g givens) foundPaths() (paths []string) {
	pattern := g.first("pattern", "glob", "slug")
	if pattern == "" {
		pattern = "*.txt"
	} else if !strings.ContainsAny(pattern, "*.") {
		pattern += "-*.txt"
	}
	for _, stem := range []string{"index", "main", "notes"} {
		paths = append(paths, path.Join(g.first("path", "directory", "folder"), strings.ReplaceAll(strings.ReplaceAll(pattern, "**/", ""), "*", stem)))
	}
	return slices.Compact(paths)
}

// period returns the day that a call asks about or from, and the one that it asks up to. Either is zero where it names none.
func (g givens) period() (from, until time.Time) {
	for name, values := range g {
		day, err := time.Parse(time.DateOnly, isoDay.FindString(values[0]))
		switch {
		case err != nil:
		case mentions(name, []string{"end", "until", "before", "to", "max"}):
			if until.IsZero() || day.Before(until) {
				until = day
			}
		case day.After(from):
			from = day
		}
	}
	return from, until
}

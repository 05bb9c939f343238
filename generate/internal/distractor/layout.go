package distractor

import (
	"bytes"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/doc"
)

//go:embed header.yaml
var header string

// layout is the text of a YAML review file, parted by entry, so that an update keeps comments and formatting.
type layout struct {
	head string
	// blocks holds each entry's lines, up to the next entry. It is nil if the list is not written with a dash for each.
	blocks []string
	indent string
}

var (
	dash = regexp.MustCompile(`^( *)-(?: |\n|$)`)
	// A # inside quotes starts no comment.
	quotedOrComment = regexp.MustCompile(`(?m)[:\[{,] +(?:"(?:\\.|[^"\\])*"|'[^']*')|(?:^|[ \t])#.*`)
	endOfDocument   = regexp.MustCompile(`(?m)^\.\.\.\s*\z`)
)

func (l *layout) read(path string, content []byte) ([]*doc.Node, error) {
	plain, err := doc.PlainText(path, content)
	if err != nil {
		return nil, err
	}
	text := endOfDocument.ReplaceAllString(string(plain), "")
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lines := slices.Collect(strings.Lines(text))
	if !slices.ContainsFunc(lines, func(line string) bool { line = strings.TrimSpace(line); return line != "" && line[0] != '#' }) {
		l.head = strings.TrimLeft(text, "\n")
		return nil, nil
	}
	root, err := doc.Parse(path, plain)
	if err != nil {
		return nil, err
	}
	nodes := root.Elements()
	if !l.part(lines, len(nodes)) {
		*l = layout{head: header + comments(text)}
	}
	return nodes, nil
}

// part reports whether lines hold n entries, each under a dash.
func (l *layout) part(lines []string, n int) bool {
	var starts []int
	for i, line := range lines {
		if found := dash.FindStringSubmatch(line); found != nil && (starts == nil || found[1] == l.indent) {
			l.indent, starts = found[1], append(starts, i)
		}
	}
	if n == 0 || len(starts) != n {
		return false
	}
	l.head = strings.Join(lines[:starts[0]], "")
	for i, end := range append(starts[1:], len(lines)) {
		l.blocks = append(l.blocks, strings.Join(lines[starts[i]:end], ""))
	}
	return true
}

func comments(text string) (lines string) {
	for _, found := range quotedOrComment.FindAllString(text, -1) {
		if found = strings.TrimSpace(found); found[0] == '#' && !strings.Contains(header, found+"\n") {
			lines += found + "\n"
		}
	}
	return lines
}

// write spells entries in the format of path. Each stands in the place of that of old, and is nil if that is dropped.
func (l *layout) write(path string, old, entries []*entry) ([]byte, error) {
	var out bytes.Buffer
	switch kept := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e == nil }); strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return doc.Indented(kept)
	case ".jsonl", ".ndjson":
		for _, e := range kept {
			out.Write(doc.Line(e))
		}
		return append([]byte{}, out.Bytes()...), nil
	}
	if out.WriteString(l.head); l.head == "" && len(old) == 0 {
		out.WriteString(header)
	}
	for i, e := range entries {
		if i < len(l.blocks) && e == old[i] {
			out.WriteString(l.blocks[i])
			continue
		}
		if e != nil {
			l.writeEntry(&out, e)
		}
		if i < len(l.blocks) {
			out.WriteString(comments(l.blocks[i]))
		}
		if e != nil {
			out.WriteByte('\n')
		}
	}
	return append([]byte{}, out.Bytes()...), nil
}

var (
	plainWord   = regexp.MustCompile(`^[A-Za-z][\w-]*$|^\w{6}-\w{6}-\w{6}$`)
	yamlKeyword = regexp.MustCompile(`(?i)^(?:y|n|yes|no|on|off|true|false|null)$`)
)

func (l *layout) writeEntry(out *bytes.Buffer, e *entry) {
	lead := "- "
	for _, field := range doc.Raw(doc.Compact(e)).Node().Fields {
		value := field.Value.Text
		if field.Value.Is(doc.String) && (!plainWord.MatchString(value) || yamlKeyword.MatchString(value)) {
			value = strconv.Quote(value) // YAML has every escape that Go writes
		}
		fmt.Fprintf(out, "%s%s%s: %s\n", l.indent, lead, field.Key, value)
		lead = "  "
	}
}

package distractor

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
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
)

func (l *layout) read(path string, content []byte) ([]*entry, error) {
	text, err := tree.Text(path, content)
	if err != nil {
		return nil, err
	}
	if before, ends := strings.CutSuffix(strings.TrimSpace(text), "\n..."); ends { // nothing could be added after it
		text = before
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if isBlank(text) {
		l.head = strings.TrimLeft(text, "\n")
		return nil, nil
	}
	l.part(slices.Collect(strings.Lines(text)))
	if entries := l.readBlocks(path); entries != nil {
		return entries, nil
	}
	*l = layout{head: header + comments(text)}
	return parseEntries(path, content)
}

// readBlocks returns nil unless each block is one sound entry. Only the blocks that a user
// reshaped go to the YAML parser, which would take many seconds over a large file.
func (l *layout) readBlocks(path string) []*entry {
	if l.blocks == nil {
		return nil
	}
	entries, reshaped := make([]*entry, len(l.blocks)), []int{}
	rest, line := []byte(l.head), 1+strings.Count(l.head, "\n")
	for i, block := range l.blocks {
		height := strings.Count(block, "\n")
		if entries[i] = readBlock(block, l.indent); entries[i] == nil {
			reshaped, rest = append(reshaped, i), append(rest, block...)
		} else {
			entries[i].At, rest = tree.Pos{File: path, Line: line, Column: len(l.indent) + 3}, append(rest, strings.Repeat("\n", height)...)
		}
		line += height
	}
	if len(reshaped) == 0 && isBlank(strings.TrimPrefix(l.head, "---\n")) {
		return entries
	}
	parsed, err := parseEntries(path, rest)
	if err != nil || len(parsed) != len(reshaped) {
		return nil
	}
	for n, i := range reshaped {
		entries[i] = parsed[n]
	}
	return entries
}

// isBlank reports whether text holds nothing but comments.
func isBlank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

// part cuts lines at each dash of the outer list.
func (l *layout) part(lines []string) {
	var starts []int
	for i, line := range lines {
		if found := dash.FindStringSubmatch(line); found != nil && (starts == nil || found[1] == l.indent) {
			l.indent, starts = found[1], append(starts, i)
		}
	}
	if starts == nil {
		return
	}
	l.head = strings.Join(lines[:starts[0]], "")
	for i, end := range append(starts[1:], len(lines)) {
		l.blocks = append(l.blocks, strings.Join(lines[starts[i]:end], ""))
	}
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
		return tree.Indented(kept)
	case ".jsonl", ".ndjson":
		for _, e := range kept {
			out.Write(tree.Line(e))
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
			out.WriteString(e.block(l.indent))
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

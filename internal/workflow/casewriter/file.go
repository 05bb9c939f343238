package casewriter

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"toolcanary/internal/rundir"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// caseFile is the user's file of cases, which may be missing or empty. Its bytes stay, and new ones go in at one place.
type caseFile struct {
	path    string
	tools   []tool.Tool
	options suite.Options

	content []byte
	nodes   []*tree.Node
	cases   []suite.Case
}

func (f *caseFile) read() (err error) {
	if suite.IsSheet(f.path) {
		return fault.Input(f.path, "cases cannot be added to a spreadsheet's file, whose columns are its owner's",
			"Name a new .yaml file under cases in a copy of the config, and write to that. Or move these cases to YAML.")
	}
	var content []byte
	if _, err := os.Stat(f.path); !errors.Is(err, fs.ErrNotExist) {
		if content, err = tree.ReadBytes(f.path); err != nil {
			return err
		}
	}
	return f.load(content)
}

// load takes content for the file's, if it holds cases that fit the tools, or none.
func (f *caseFile) load(content []byte) error {
	root, err := suite.ParseList(f.path, content)
	if err != nil {
		return err
	}
	var cases []suite.Case
	if len(root.Elements()) > 0 {
		// Reading respells the keys of its tree.
		if cases, err = suite.Read(root.Clone(), f.tools, f.options); err != nil {
			return err
		}
	}
	f.content, f.nodes, f.cases = content, root.Elements(), cases
	return nil
}

// checkAppendable finds out before anything is spent whether the file would take a case.
func (f *caseFile) checkAppendable() error {
	if _, err := f.with(job{kind: noTool}.entries([]request{{text: "Hello."}}, newIDs(f.cases), "")); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return errUnwritable(f.path, err)
	}
	return file.Close()
}

func errUnwritable(path string, err error) error {
	return fault.Input(path, "cannot be written: "+err.Error(), "Keep the cases in a file and a folder that you may write.")
}

// append replaces the file in one step, once the new content has been seen to load. It keeps a link to the file, and its permissions.
func (f *caseFile) append(entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	content, err := f.with(entries)
	if err != nil {
		return err
	}
	if err := f.load(content); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return rundir.CommitFile(f.path, rundir.Bytes(content))
	}
	before, err := os.Stat(target)
	if err != nil {
		return err
	}
	if err := rundir.CommitFile(target, rundir.Bytes(content)); err != nil {
		return err
	}
	return os.Chmod(target, before.Mode().Perm())
}

// with returns the content that reads as the file's cases and then these. It tries each layout that the file may have.
func (f *caseFile) with(entries []entry) ([]byte, error) {
	want := slices.Clone(f.nodes)
	for _, e := range entries {
		want = append(want, e.node)
	}
	coding := encodingOf(f.content)
	text, err := coding.NewDecoder().String(string(f.content))
	if err != nil {
		return nil, err
	}
	lineEnd := "\n"
	if found := firstLineEnd.FindString(text); found != "" {
		lineEnd = found
	}
	for _, s := range splices(f.path, text, entries) {
		content, err := coding.NewEncoder().Bytes([]byte(text[:s.from] + strings.ReplaceAll(s.text, "\n", lineEnd) + text[s.to:]))
		if err != nil {
			return nil, err
		}
		if len(content) > tree.MaxFileBytes {
			return nil, fault.Input(f.path, fmt.Sprintf("the cases would be over the limit of %d MiB", tree.MaxFileBytes>>20), "Split the tools over several configs.")
		}
		got, err := suite.ParseList(f.path, content)
		if err == nil && slices.EqualFunc(got.Elements(), want, func(a, b *tree.Node) bool { return a.Raw() == b.Raw() }) {
			return content, nil
		}
	}
	return nil, fault.Input(f.path, "cases cannot be added without changing those that are there",
		"Make it a list whose items begin with a dash, and that ends the file with a line break. Or use a JSON list, or JSON lines.")
}

// encodingOf leaves a byte order mark in the text, so that it is written back as it was.
func encodingOf(content []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// splice puts text in place of the bytes from one offset to another. Only the brackets of an empty list are ever taken out.
type splice struct {
	from, to int
	text     string
}

var (
	firstLineEnd = regexp.MustCompile(`\r\n?|\n`)
	firstDash    = regexp.MustCompile(`(?:^\x{feff}?|[\r\n])( *)-\s`)
	emptyList    = regexp.MustCompile(`(?:^\x{feff}?|[\r\n])[^#\r\n\[]*(\[\s*\])`)
	// lastBracket finds the end of a flow list, which only the brace of {cases: …} and comments may follow.
	lastBracket = regexp.MustCompile(`\s*\]\s*\}?(?:\s*#[^\r\n]*)*\s*\z`)
)

// splices lists the ways to add entries to a text, the likeliest first.
func splices(path, text string, entries []entry) (ways []splice) {
	suffix := strings.ToLower(filepath.Ext(path))
	isLines := suffix == ".jsonl" || suffix == ".ndjson"
	end, lastLineEnd := len(text), ""
	if text != "" && !strings.HasSuffix(text, "\n") && !strings.HasSuffix(text, "\r") {
		lastLineEnd = "\n"
	}
	var block strings.Builder
	var objects []string
	indent := ""
	if dash := firstDash.FindStringSubmatch(text); dash != nil {
		indent = dash[1]
	}
	for _, e := range entries {
		block.WriteString(e.yaml(indent))
		objects = append(objects, string(e.node.Raw()))
	}
	items := "\n  " + strings.Join(objects, ",\n  ")
	if !isLines && suffix != ".json" {
		ways = append(ways, splice{end, end, lastLineEnd + block.String()})
		if at := emptyList.FindStringSubmatchIndex(text); at != nil {
			rest := firstLineEnd.ReplaceAllString(text[at[3]:], "\n")
			ways = append(ways, splice{at[2], end, rest + lastLineEnd + block.String()})
		}
	}
	if at := lastBracket.FindStringIndex(text); at != nil {
		// The comma is left out after another or in an empty list, and takes a line of its own after a comment.
		for _, comma := range []string{",", "", "\n  ,"} {
			ways = append(ways, splice{at[0], at[0], comma + items})
		}
	}
	if !isLines && strings.Trim(text, " \t\r\n\ufeff") == "" {
		ways = append(ways, splice{end, end, "[" + items + "\n]\n"})
	}
	return append(ways, splice{end, end, lastLineEnd + strings.Join(objects, "\n") + "\n"})
}

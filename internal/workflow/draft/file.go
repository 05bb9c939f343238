package draft

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

//go:embed header.yaml
var header string

// caseFile is a file of cases that is only ever added to.
type caseFile struct {
	path    string // "" for standard output
	content []byte
	cases   []*tree.Node
	ids     map[string]string // by a case's id, and by its identity
}

const nameAnother = "Name a new .yaml file with --out. Nothing was written."

func readCaseFile(path string) (f *caseFile, err error) {
	f = &caseFile{path: path, ids: map[string]string{}}
	if path == "" {
		return f, nil
	}
	if !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) {
		return nil, fault.Input(path, "drafts are YAML, since their notes are comments", nameAnother)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if f.content, err = tree.ReadBytes(path); err != nil {
		return nil, err
	}
	if f.cases, err = casesIn(path, f.content); err != nil {
		return nil, err
	}
	for _, n := range f.cases {
		var c suite.Case
		if err := tree.Decode(n.Clone(), &c); err != nil {
			return nil, err
		}
		f.ids[c.ID], f.ids[identity(c)] = c.ID, c.ID
	}
	return f, nil
}

func casesIn(path string, content []byte) ([]*tree.Node, error) {
	root, err := suite.ParseList(path, content)
	if err != nil {
		return nil, err
	}
	if !root.Is(tree.List) && !root.Is(tree.Null) {
		return nil, fault.Input(path, "exists, and is not a list of cases", nameAnother)
	}
	return root.Elements(), nil
}

// claim returns the id under which the file has c already. If it has not, it now counts as there.
func (f *caseFile) claim(c suite.Case) string {
	same := identity(c)
	if c.Prompt == placeholderPrompt {
		same = c.ID
	}
	known := cmp.Or(f.ids[c.ID], f.ids[same])
	if known == "" {
		f.ids[c.ID], f.ids[same] = c.ID, c.ID
	}
	return known
}

// add appends the drafts, once it has seen that the file then reads as its old cases and these.
func (f *caseFile) add(drafts []draft, stdout io.Writer) error {
	if drafts == nil {
		return nil
	}
	want := slices.Clone(f.cases)
	for _, d := range drafts {
		if want = append(want, d.node()); want[len(want)-1] == nil {
			return fault.Input("", fmt.Sprintf("a case would be nested more than %d deep. %s", tree.MaxDepth, d.notes[0]), "Leave that trial out. Nothing was written.")
		}
	}
	// The items of a list stand at any depth under the key cases.
	for _, indent := range []string{"", "  ", "    "} {
		var text strings.Builder
		if len(f.content) == 0 {
			text.WriteString(header)
		}
		for i, d := range drafts {
			text.WriteString(d.yaml(want[len(f.cases)+i], indent))
		}
		added := []byte(text.String())
		if bytes.Contains(f.content, []byte("\r\n")) {
			added = bytes.ReplaceAll(added, []byte("\n"), []byte("\r\n"))
		}
		if len(f.content)+len(added) > tree.MaxFileBytes {
			return fault.Input(f.path, fmt.Sprintf("the cases would be over the limit of %d MiB", tree.MaxFileBytes>>20), "Choose fewer trials. Nothing was written.")
		}
		got, err := casesIn("cases.yaml", slices.Concat(f.content, added))
		if err != nil || !slices.EqualFunc(got, want, func(a, b *tree.Node) bool { return a.Raw() == b.Raw() }) {
			continue
		}
		if f.path == "" {
			_, err = stdout.Write(added)
			return err
		}
		return f.append(added)
	}
	if len(f.content) == 0 {
		return fault.Input(f.path, "the cases would not read back as they are written", "Draft the trials one at a time, to find the one with such a value. Nothing was written.")
	}
	return fault.Input(f.path, "cannot be added to: it must be UTF-8, and end in a list whose items begin with a dash", nameAnother)
}

// append keeps the file's links and permissions, and takes back a write that fails.
func (f *caseFile) append(added []byte) error {
	err := os.MkdirAll(filepath.Dir(f.path), 0o777)
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	}
	if err != nil {
		return fault.Input(f.path, "cannot be written: "+err.Error(), "Name a place that you may write with --out.")
	}
	defer func() { _ = file.Close() }()
	size := int64(len(f.content))
	if info, err := file.Stat(); err != nil || info.Size() != size {
		return cmp.Or(err, fault.Incomplete(f.path+" changed while the cases were drafted", "Run the same command again. Nothing was written."))
	}
	_, err = file.Write(added)
	if err = cmp.Or(err, file.Sync()); err != nil {
		_ = file.Truncate(size)
	}
	return err
}

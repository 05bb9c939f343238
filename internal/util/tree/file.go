package tree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ReadFile reads and parses a user's file.
func ReadFile(path string) (*Node, error) {
	content, err := ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, content)
}

// ReadBytes reads a user's file of at most MaxFileBytes.
func ReadBytes(path string) ([]byte, error) {
	at := Pos{File: path}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, at.Fault("no such file", "Check the path. Paths in a config are relative to the config file.")
	}
	var content []byte
	if err == nil {
		defer func() { _ = file.Close() }()
		content, err = io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	}
	if err != nil {
		return nil, at.Fault("cannot be read: "+errors.Unwrap(err).Error(), "Name a file that you may read.")
	}
	if len(content) > MaxFileBytes {
		return nil, at.Fault(fmt.Sprintf("is over the limit of %d MiB", MaxFileBytes>>20), "Split it into smaller files.")
	}
	return content, nil
}

// Parse reads content as JSON or JSON lines when name's suffix says so, and as
// YAML otherwise. Several JSON values in one file make a list.
func Parse(name string, content []byte) (*Node, error) {
	text, err := Text(name, content)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errEmpty(name)
	}
	switch strings.ToLower(filepath.Ext(name)) {
	case ".jsonl", ".ndjson":
		return parseJSONStream(name, text)
	case ".json":
		values, err := parseJSONStream(name, text)
		if err == nil && len(values.Items) == 1 {
			return values.Items[0], nil
		}
		return values, err
	}
	// JSON under another suffix: its own parser is faster, and takes tabs for indentation.
	if node, err := ParseJSON(name, text); err == nil {
		return node, nil
	}
	return parseYAML(name, text)
}

func errEmpty(name string) error {
	return Pos{File: name}.Fault("the file is empty", "Fill it in, or name another file.")
}

// budget enforces MaxDepth and MaxNodes while a tree is built.
type budget struct{ nodes int }

func (b *budget) spend(at Pos, depth int) error {
	if depth > MaxDepth {
		return errTooDeep(at)
	}
	if b.nodes++; b.nodes > MaxNodes {
		return at.Fault(fmt.Sprintf("the file holds more than %d values", MaxNodes), "Split it, or use fewer aliases.")
	}
	return nil
}

func errTooDeep(at Pos) error {
	return at.Fault(fmt.Sprintf("nested more than %d levels deep", MaxDepth), "Flatten it.")
}

func errDuplicateKey(key string, at Pos, firstLine int) error {
	return at.Fault(fmt.Sprintf("the key %q is already given on line %d", key, firstLine), "Keep one of the two.")
}

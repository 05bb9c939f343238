package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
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
	text, err := toUTF8(name, content)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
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

// toUTF8 undoes what editors add: UTF-16, a byte order mark, CR line ends and a DOS end-of-file mark.
func toUTF8(name string, content []byte) ([]byte, error) {
	if order, ok := utf16Order(content); ok {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content)
		if err != nil || len(content)%2 != 0 {
			return nil, Pos{File: name}.Fault("is damaged UTF-16", "Save it as UTF-8.")
		}
		content = decoded
	}
	content = bytes.TrimRight(bytes.TrimLeft(content, "\ufeff"), "\x1a")
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	for offset := 0; offset < len(content); {
		r, size := utf8.DecodeRune(content[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			at := (&cursor{file: name, text: content}).at(offset)
			return nil, at.Fault(fmt.Sprintf("byte 0x%02X is not UTF-8 text", content[offset]), "Save the file as UTF-8.")
		}
		offset += size
	}
	return content, nil
}

func utf16Order(content []byte) (unicode.Endianness, bool) {
	if len(content) < 2 {
		return false, false
	}
	switch first, second := content[0], content[1]; {
	case first == 0xFF && second == 0xFE, first != 0 && second == 0:
		return unicode.LittleEndian, true
	case first == 0xFE && second == 0xFF, first == 0 && second != 0:
		return unicode.BigEndian, true
	}
	return false, false
}

// cursor turns rising byte offsets into positions in one pass over the text.
type cursor struct {
	file                 string
	text                 []byte
	offset, line, column int
}

func (c *cursor) at(offset int) Pos {
	if offset < c.offset {
		c.offset, c.line, c.column = 0, 0, 0
	}
	for ; c.offset < min(offset, len(c.text)); c.offset++ {
		if b := c.text[c.offset]; b == '\n' {
			c.line, c.column = c.line+1, 0
		} else if utf8.RuneStart(b) {
			c.column++
		}
	}
	return Pos{File: c.file, Line: c.line + 1, Column: c.column + 1}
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

func errDuplicateKey(key string, at, first Pos) error {
	return at.Fault(fmt.Sprintf("the key %q is already given on line %d", key, first.Line), "Keep one of the two.")
}

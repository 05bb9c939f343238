package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
)

// File is the ledger's name in a runs root.
const File = "sweep.json"

const format = 1

// Load reads a root's ledger, which is empty before the first night. A night whose run is gone counts as pruned.
func Load(root *rundir.Root) (*Book, error) {
	content, err := root.ReadFile(File)
	if errors.Is(err, fs.ErrNotExist) {
		return &Book{Format: format}, nil
	} else if err != nil {
		return nil, err
	}
	book, err := parse(content)
	if err != nil {
		return nil, fault.Input(root.Join(File), "is not a ledger that this toolcanary can read: "+err.Error(),
			"Restore it from a copy, or delete it to start the reference and the trends anew. The runs stay.")
	}
	runs, err := root.Runs()
	for _, night := range book.Nights {
		_, there := slices.BinarySearch(runs, night.Name)
		night.Pruned = !there
	}
	return book, err
}

// LoadStarted is Load for a reader, to whom a root with no night is a mistake.
func LoadStarted(root *rundir.Root) (*Book, error) {
	book, err := Load(root)
	if err == nil && len(book.Nights) == 0 {
		return nil, fault.Input(root.String(), "no sweep has run here", "Name the folder that was given to sweep, with --runs DIR.")
	}
	return book, err
}

func parse(content []byte) (*Book, error) {
	book := new(Book)
	if err := json.Unmarshal(content, book); err != nil {
		return nil, err
	}
	if book.Format != format {
		return nil, fmt.Errorf("its format is %d, not %d", book.Format, format)
	}
	last := ""
	for _, night := range book.Nights {
		// Pruning deletes the folder of a night's name, so it must be one that a sweep gives.
		if night == nil || night.Name != NameOf(night.Started) || night.Name <= last {
			return nil, errors.New("a night is out of order, or not named after its start")
		}
		last = night.Name
	}
	if slices.ContainsFunc(book.Alerts, func(a *Alert) bool { return a == nil || book.Night(a.Night) == nil || len(a.Against) == 0 }) {
		return nil, errors.New("an alert lacks its night or its reference")
	}
	return book, nil
}

// Save commits the ledger. The caller holds the root's lock.
func (b *Book) Save(root *rundir.Root) error {
	content, err := doc.Indented(b)
	if err != nil {
		return err
	}
	return root.CommitBytes(File, content)
}

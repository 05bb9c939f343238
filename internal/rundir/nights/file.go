package nights

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/util/version"
)

// File is the ledger's name in a runs root.
const File = "sweep.json"

// format 2 added the scoring rules and partial nights. A program that knows neither must not take up such a ledger.
const format = 2

// Read reads a root's ledger, which is empty if there is none. A night whose run is gone counts
// as pruned, unless the next night needs it: then it is Missing.
func Read(root *rundir.Root) (*Book, error) {
	content, err := root.ReadFile(File)
	if errors.Is(err, fs.ErrNotExist) {
		return &Book{Format: format, Unsaved: true}, nil
	} else if err != nil {
		return nil, err
	}
	book, err := parse(content)
	if err != nil {
		return nil, fault.Input(root.Join(File), "is not a ledger that this toolcanary can read: "+err.Error(),
			"Restore it from a copy. To start the reference and the trends anew, delete it and run: "+acceptLossCommand(root))
	}
	runs, err := root.Runs()
	isThere := func(night *Night) bool {
		_, there := slices.BinarySearch(runs, night.Name)
		return there
	}
	for _, night := range book.Nights {
		night.Pruned = night.Pruned && !isThere(night)
	}
	needed := book.Needed(book.Watched(), nil)
	for _, night := range book.Nights {
		if !isThere(night) {
			night.Missing = slices.Contains(needed, night) || night.Pinned && night.Usable() && night.Rules == version.Rules
			night.Pruned = !night.Missing
		}
	}
	return book, err
}

// Load is Read for those who go on to open the nights. It fails if one is missing.
func Load(root *rundir.Root) (*Book, error) {
	book, err := Read(root)
	if err != nil {
		return nil, err
	}
	var losses []string
	for _, night := range book.Nights {
		if night.Missing {
			losses = append(losses, night.MissingText())
		}
	}
	return book, Loss(root, losses)
}

// MissingText says that the night's run is gone.
func (n *Night) MissingText() string {
	return "the reference night " + n.Name + " is missing (its folder, or the " + rundir.ManifestFile + " in it)"
}

// Loss is the error that names what a root has lost, with the command to go on without it. It is nil for no losses.
func Loss(root *rundir.Root, losses []string) error {
	if losses == nil {
		return nil
	}
	return fault.Input(root.String(), strings.Join(losses, "; "), "Restore what is missing from a copy. To go on without it, run: "+acceptLossCommand(root))
}

func acceptLossCommand(root *rundir.Root) string {
	return "toolcanary nights --accept-loss --runs " + root.String()
}

func parse(content []byte) (*Book, error) {
	book := new(Book)
	if err := json.Unmarshal(content, book); err != nil {
		return nil, err
	}
	if book.Format < 1 || book.Format > format {
		return nil, fmt.Errorf("its format is %d, and the latest known is %d", book.Format, format)
	}
	book.Format = format
	last := ""
	for _, night := range book.Nights {
		// Pruning deletes the folder of a night's name, so it must be one that a sweep gives.
		if night == nil || night.Name != NameOf(night.Started) || night.Name <= last {
			return nil, errors.New("a night is out of order, or not named after its start")
		}
		last, night.Rules = night.Name, cmp.Or(night.Rules, 1)
	}
	if slices.ContainsFunc(book.Alerts, func(a *Alert) bool { return a == nil || book.Night(a.Night) == nil }) {
		return nil, errors.New("an alert lacks its night")
	}
	return book, nil
}

// Save commits the ledger. The caller holds the root's lock.
func (b *Book) Save(root *rundir.Root) error {
	content, err := tree.Indented(b)
	if err != nil {
		return err
	}
	b.Unsaved = false
	return root.CommitBytes(File, content)
}

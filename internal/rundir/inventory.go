package rundir

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"toolcanary/internal/util/fault"
)

// The inventory is how a run notices that a file of events or grades is gone. For events/NAME.parquet it has
// the empty file inventory/events/NAME. With a file each, shards and cluster nodes add to it without a lock.
const inventoryDir = "inventory"

// inventoried lists the folders whose files cannot be made again, and are only ever added to.
var inventoried = []string{EventsDir, GradesDir}

const lostFilesNamed = 5

// inventoryEntry returns the name that stands for a file in the inventory, or "" if it is not of a kind that is listed.
func inventoryEntry(name string) string {
	stem, isParquet := strings.CutSuffix(name, ".parquet")
	if !isParquet || !slices.Contains(inventoried, path.Dir(name)) {
		return ""
	}
	return path.Join(inventoryDir, stem)
}

// stock is a folder's files, beside what the inventory says of them.
type stock struct{ files, lost, unlisted []string }

func (d *Dir) stockOf(folder string) (s stock, err error) {
	start := ""
	if folder == EventsDir {
		start = d.part
	}
	// An entry is written after its file, so reading the entries first never takes a file being added for a lost one.
	entries, _, err := d.entries(path.Join(inventoryDir, folder), start)
	if err != nil {
		return s, err
	}
	if s.files, _, err = d.entries(folder, start); err != nil {
		return s, err
	}
	for _, entry := range entries {
		name := path.Join(folder, path.Base(entry)+".parquet")
		if _, found := slices.BinarySearch(s.files, name); !found {
			s.lost = append(s.lost, name)
		}
	}
	for _, name := range s.files {
		if entry := inventoryEntry(name); entry != "" {
			if _, found := slices.BinarySearch(entries, entry); !found {
				s.unlisted = append(s.unlisted, name)
			}
		}
	}
	return s, nil
}

// listWhole returns the files of an inventoried folder, or an error that names those it has lost.
func (d *Dir) listWhole(folder string) ([]string, error) {
	s, err := d.stockOf(folder)
	if err != nil || s.lost == nil {
		return s.files, err
	}
	if more := len(s.lost) - lostFilesNamed; more > 0 {
		s.lost = append(s.lost[:lostFilesNamed], fmt.Sprintf("and %d more", more))
	}
	return nil, d.Loss("the run has lost " + strings.Join(s.lost, ", "))
}

// Loss is the error for a part of the run's record that is gone, with the command to go on without it.
func (d *Dir) Loss(problem string) error {
	return fault.Input(d.root, problem, "Restore what is missing from a copy. To go on without it, run: "+d.acceptLossCommand())
}

func (d *Dir) acceptLossCommand() string { return "toolcanary ingest --accept-loss --run " + d.root }

// CheckInventory returns an error that names the files of events or grades that the run had, and has no more.
func (d *Dir) CheckInventory() error {
	for _, folder := range inventoried {
		if _, err := d.listWhole(folder); err != nil {
			return err
		}
	}
	return nil
}

// CompleteInventory lists the files that came without an entry: those copied in by hand, written by a process
// that died at once, or older than the inventory. If the events have such files, or none, the inventory cannot
// tell whether they are whole, so vouch is asked first. It needs the run's lock.
func (d *Dir) CompleteInventory(vouch func() error) error {
	for _, folder := range inventoried {
		s, err := d.stockOf(folder)
		if err == nil && folder == EventsDir && (s.unlisted != nil || s.files == nil) {
			err = vouch()
		}
		for _, name := range s.unlisted {
			if err == nil {
				err = d.CommitBytes(inventoryEntry(name), nil)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ForgetLost takes the lost files out of the inventory, and returns their names. It needs the run's lock.
func (d *Dir) ForgetLost() (lost []string, err error) {
	for _, folder := range inventoried {
		s, err := d.stockOf(folder)
		for _, name := range s.lost {
			if err == nil {
				err = d.Remove(name)
			}
		}
		if lost = append(lost, s.lost...); err != nil {
			return nil, err
		}
	}
	return lost, nil
}

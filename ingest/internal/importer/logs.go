package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"toolcanary/ingest/internal/traces"
	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/util/digest"
)

// A conversation with no id or time of its own is known only by its log, and a log by its first traces and its file.
const headTraces = 32

// logPlace says in which log a trace stood. It is stored for a log's first traces, and for all anonymous ones.
type logPlace struct {
	Log uint64 `json:"log"`
	// Place counts the log's traces from 1, and is 0 after the first headTraces.
	Place int `json:"place,omitempty"`
	// File is set for a further log, since the trial's source names only the first.
	File string `json:"file,omitempty"`
}

// knownLog is a log that an import has read.
type knownLog struct {
	id   uint64
	file string
	// nHead counts its stored traces that have a Place.
	nHead int
	// isNew is set if this import is the first to read it.
	isNew bool
	// readAs is the file of this import that was found to be the log, or "".
	readAs string
}

// openFile is a file of this import. Its first traces wait until they have shown which log it is.
type openFile struct {
	name    string
	log     *knownLog
	nTraces int
}

// headMatch is what the head of a file has in common with that of a known log.
type headMatch struct {
	log             *knownLog
	shared, inPlace int
	courses         map[string]bool
	// identified is set if a shared trace has an id or a time of its own.
	identified bool
}

// logOf finds the log that a file is, or makes a new one.
func (im *importer) logOf(name string, head []trace.Trace) *knownLog {
	alike, nOwn := im.compareHeads(head)
	begins := func(l *headMatch) bool { return 10*l.inPlace >= 9*min(nOwn, l.log.nHead) }
	// What stands where a rotated log stood is its successor, even if it begins as a log that has since been deleted.
	succeeds := slices.ContainsFunc(alike, func(l *headMatch) bool { return plainPath(l.log.file) == plainPath(name) })
	for _, isSame := range []func(*headMatch) bool{
		func(l *headMatch) bool { // the same file again, perhaps grown, mended or compressed
			free := l.log.readAs == "" || plainPath(l.log.readAs) == plainPath(name)
			return free && plainPath(l.log.file) == plainPath(name) && 2*l.shared > min(nOwn, l.log.nHead)
		},
		func(l *headMatch) bool { return l.log.readAs == "" && begins(l) && isRotated(l.log.file, name) },
		func(l *headMatch) bool {
			return l.log.readAs == "" && begins(l) && (name == traces.Stdin || !succeeds && isGone(l.log.file))
		},
		// A copy. Two short logs may well be equal by chance, and so may those that one command names as two.
		func(l *headMatch) bool { return begins(l) && (l.identified || !l.log.isNew && len(l.courses) > 1) },
	} {
		if i := slices.IndexFunc(alike, isSame); i >= 0 {
			alike[i].log.readAs = name
			return alike[i].log
		}
	}
	made := &knownLog{id: digest.Quick(uint64(len(im.stored.logs)), name, head[0].ID), file: name, isNew: true, readAs: name}
	im.stored.logs[made.id] = made
	return made
}

// compareHeads lists the logs that share a trace with head. nOwn counts the traces of head that the run has from no other source.
func (im *importer) compareHeads(head []trace.Trace) (alike []*headMatch, nOwn int) {
	byLog := map[uint64]*headMatch{}
	for i := range head {
		t := &head[i]
		id, cell, shared := traceNumber(t.ID), im.cellOf(t), false
		for stored := range im.stored.withID(id) {
			for _, at := range stored.places() {
				if im.stored.cells[stored.cell] != cell || at.Place == 0 {
					continue
				}
				l := byLog[at.Log]
				if l == nil {
					l = &headMatch{log: im.stored.logs[at.Log], courses: map[string]bool{}}
					byLog[at.Log], alike = l, append(alike, l)
				}
				// A trace may have moved a little in a long log, as when a line before it was mended.
				if l.shared++; max(at.Place-i-1, i+1-at.Place) <= l.log.nHead/8 {
					l.inPlace++
				}
				l.courses[t.Course], l.identified, shared = true, l.identified || !t.Anonymous, true
			}
		}
		// A trace that the run has from elsewhere was never stored as this log's.
		if shared || im.stored.find(t, id, cell, 0) == nil {
			nOwn++
		}
	}
	return alike, nOwn
}

// plainPath is a file's absolute path without the suffix of a compression.
func plainPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if ext := filepath.Ext(name); ext == ".gz" || ext == ".zst" || ext == ".zstd" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// isRotated reports whether name is old with a suffix, such as .1 or a date.
func isRotated(old, name string) bool {
	suffix, extends := strings.CutPrefix(plainPath(name), plainPath(old))
	return extends && suffix != "" && unicode.IsPunct(rune(suffix[0]))
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

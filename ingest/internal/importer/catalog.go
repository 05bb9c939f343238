package importer

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// cellName is the model and condition of imported trials, which have no arm.
type cellName struct{ model, condition string }

// storedTrace is the latest attempt at an imported trial. A run may hold millions, so it is kept small.
type storedTrace struct {
	caseID, course        string
	marks                 marks
	seed                  int64
	sameID                *storedTrace // in another cell or log
	cell, repeat, attempt int32
	missing               event.Missing
	// isNew is set if this import added it.
	isNew bool
	// lacksLinks is set if the version that stored it kept neither its log nor its links.
	lacksLinks bool
	*outline   // nil for most traces that need none
}

// outline is what a later import needs to know of a trace beyond its course and marks.
type outline struct {
	Places []logPlace  `json:"places,omitempty"`
	Links  trace.Links `json:"links,omitzero"`
	// Alias is the id of the conversation's first piece, if a later piece was imported before it.
	Alias uint64 `json:"alias,omitempty"`
	// Joined is set on a trace of several pieces, which has no marks.
	Joined bool `json:"joined,omitempty"`
	// HasOutcome is set if the log gave a reward or a verdict, after which a conversation does not go on.
	HasOutcome bool `json:"judged,omitempty"`
	// Renamed is set if --model named its model.
	Renamed bool `json:"renamed,omitempty"`
}

func (t *storedTrace) places() []logPlace {
	if t.outline == nil {
		return nil
	}
	return t.Places
}

func (t *storedTrace) isIn(log uint64) bool {
	return slices.ContainsFunc(t.places(), func(at logPlace) bool { return at.Log == log })
}

// catalog is the traces that a run holds.
type catalog struct {
	byID        map[uint64]*storedTrace
	byAlias     map[uint64]*storedTrace
	logs        map[uint64]*knownLog
	links       map[cellName]*linkIndex
	cells       []cellName
	cellNumbers map[cellName]int32
	// repeats has the next free repeat, by a hash of cell, case and seed. A collision only skips a number.
	repeats map[uint64]int32
	// others are the cells of the trials that were not imported.
	others             map[cellName]bool
	scrubbed, verbatim int64
}

func newCatalog() *catalog {
	return &catalog{
		byID: map[uint64]*storedTrace{}, byAlias: map[uint64]*storedTrace{}, logs: map[uint64]*knownLog{}, links: map[cellName]*linkIndex{},
		cellNumbers: map[cellName]int32{}, repeats: map[uint64]int32{}, others: map[cellName]bool{},
	}
}

// traceNumber is stored in fingerprints, so it must never change.
func traceNumber(id string) uint64 { return xxh3.HashString(id) }

const scrubbedSuffix = ".scrubbed"

// fingerprintOf says which trace an attempt holds, and whether it was scrubbed.
func fingerprintOf(id uint64, scrubbed bool) string {
	if scrubbed {
		return strconv.FormatUint(id, 16) + scrubbedSuffix
	}
	return strconv.FormatUint(id, 16)
}

// outlineText is what the start event keeps, so that a later import can compare the trace without its text.
func (t *storedTrace) outlineText() string {
	text := t.course + "." + base64.RawURLEncoding.EncodeToString([]byte(t.marks)) + "."
	if t.outline != nil {
		text += tree.Compact(t.outline)
	}
	return text
}

// readOutline reports whether the text is one that outlineText makes, or the first two parts of one.
func (t *storedTrace) readOutline(text string) bool {
	course, text, _ := strings.Cut(text, ".")
	encoded, rest, hasRest := strings.Cut(text, ".")
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	t.course, t.marks, t.lacksLinks, t.outline = strings.Clone(course), marks(decoded), !hasRest, nil
	if err == nil && rest != "" {
		err = json.Unmarshal([]byte(rest), &t.outline)
	}
	return err == nil && len(decoded)%markBytes == 0
}

func (c *catalog) load(ctx context.Context, dir *rundir.Dir) error {
	type start struct {
		event.Key
		Attempt     int32        `parquet:"attempt"`
		Fingerprint string       `parquet:"fingerprint"`
		Origin      event.Origin `parquet:"origin,optional"`
		Seq         int32        `parquet:"seq"`
		Outline     string       `parquet:"outline,optional"`
		Incomplete  string       `parquet:"incomplete,optional"`
		Source      string       `parquet:"source,optional"`
	}
	var inOrder []*storedTrace
	names, err := event.Files(dir)
	for _, name := range names {
		for row, err := range rundir.Rows[start](dir, name) {
			if err != nil {
				return err
			} else if row.Seq != 0 {
				continue
			}
			cell := cellName{row.Model, row.Condition}
			if row.Origin != event.Imported {
				c.others[cell] = true
				continue
			}
			number, scrubbed := strings.CutSuffix(row.Fingerprint, scrubbedSuffix)
			id, err := strconv.ParseUint(number, 16, 64)
			t := c.withKey(id, row.Key)
			if t == nil {
				if t = c.place(id, cell, row.CaseID, row.Seed, row.Repeat); scrubbed {
					c.scrubbed++
				} else {
					c.verbatim++
				}
				inOrder = append(inOrder, t)
			}
			if row.Attempt <= t.attempt {
				continue
			}
			if t.attempt, t.missing = row.Attempt, event.ParseMissing(row.Incomplete); err != nil || !t.readOutline(row.Outline) {
				return fault.Input(dir.Place(name), "an imported trial does not say which trace it holds", "Restore the file as toolcanary wrote it.")
			}
			for _, at := range t.places() {
				if c.logs[at.Log] == nil {
					c.logs[at.Log] = &knownLog{id: at.Log, file: strings.Clone(cmp.Or(at.File, row.Source))}
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for _, t := range inOrder {
		c.index(t)
	}
	return err
}

// index files a trace of an earlier import under all that it may be known by.
func (c *catalog) index(t *storedTrace) {
	cell := c.cells[t.cell]
	if t.lacksLinks && t.course != "" {
		c.linkIndexOf(cell.condition, "").courses[t.course] = t
	}
	if t.outline == nil {
		return
	}
	for _, at := range t.Places {
		if at.Place > 0 {
			c.logs[at.Log].nHead++
		}
	}
	if t.Alias != 0 {
		c.byAlias[t.Alias] = t
	}
	if !t.Renamed {
		cell.model = ""
	}
	c.linkIndexOf(cell.condition, cell.model).add(t, &t.Links)
}

func (c *catalog) withID(id uint64) iter.Seq[*storedTrace] {
	return func(yield func(*storedTrace) bool) {
		if t := c.byAlias[id]; t != nil && !yield(t) {
			return
		}
		for t := c.byID[id]; t != nil && yield(t); {
			t = t.sameID
		}
	}
}

func (c *catalog) withKey(id uint64, key event.Key) *storedTrace {
	for t := range c.withID(id) {
		if c.keyOf(t) == key {
			return t
		}
	}
	return nil
}

// find returns nil for a trace that the cell lacks. Another cell may have it: two agents can say the very same.
// So may another log. An anonymous trace is found there only if one of the two is a later state of the other, or if
// an earlier version stored it, without its log.
func (c *catalog) find(t *trace.Trace, id uint64, cell cellName, log uint64) (found *storedTrace) {
	for stored := range c.withID(id) {
		switch {
		case c.cells[stored.cell] != cell:
		case !t.Anonymous || stored.isIn(log):
			return stored
		case stored.places() == nil || continues(stored.course, stored.missing, t.Course) || continues(t.Course, t.Missing, stored.course):
			found = stored
		}
	}
	return found
}

// continues reports whether a longer course goes on from one that stopped halfway, or that is too long to be a greeting.
func continues(course string, missing event.Missing, longer string) bool {
	return len(course) < len(longer) && (missing&event.NoEnd != 0 || trace.EventsIn(course) > 3)
}

// findWithoutModel is find where either the stored trace or the new one names no model.
func (c *catalog) findWithoutModel(id uint64, cell cellName) *storedTrace {
	for t := range c.withID(id) {
		if stored := c.cells[t.cell]; stored.condition == cell.condition && (stored.model == unknownModel || cell.model == unknownModel) {
			return t
		}
	}
	return nil
}

// add gives a new trace the first repeat that its cell, case and seed have free.
func (c *catalog) add(id uint64, cell cellName, caseID string, seed int64) *storedTrace {
	return c.place(id, cell, caseID, seed, c.repeats[repeatsKey(cell, caseID, seed)])
}

func (c *catalog) place(id uint64, cell cellName, caseID string, seed int64, repeat int32) *storedTrace {
	number, known := c.cellNumbers[cell]
	if !known {
		number = int32(len(c.cells))
		c.cells, c.cellNumbers[cell] = append(c.cells, cell), number
	}
	key := repeatsKey(cell, caseID, seed)
	c.repeats[key] = max(c.repeats[key], repeat+1)
	c.byID[id] = &storedTrace{caseID: strings.Clone(caseID), seed: seed, sameID: c.byID[id], cell: number, repeat: repeat}
	return c.byID[id]
}

func repeatsKey(cell cellName, caseID string, seed int64) uint64 {
	return digest.Quick(uint64(seed), cell.model, cell.condition, caseID)
}

func (c *catalog) keyOf(t *storedTrace) event.Key {
	cell := c.cells[t.cell]
	return event.Key{Model: cell.model, Condition: cell.condition, Seed: t.seed, CaseID: t.caseID, Repeat: t.repeat}
}

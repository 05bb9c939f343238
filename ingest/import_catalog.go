package ingest

import (
	"cmp"
	"context"
	"encoding/base64"
	"iter"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"toolcanary/internal/digest"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
)

// cellName is the model and condition of imported trials, which have no arm.
type cellName struct{ model, condition string }

// storedTrace is the latest attempt at an imported trial. A run may hold millions, so it is kept small.
type storedTrace struct {
	caseID, course        string
	marks                 marks
	seed                  int64
	sameID                *storedTrace // in another cell
	cell, repeat, attempt int32
}

// catalog is the traces that a run holds.
type catalog struct {
	byID        map[uint64]*storedTrace
	cells       []cellName
	cellNumbers map[cellName]int32
	// repeats has the next free repeat, by a hash of cell, case and seed. A collision only skips a number.
	repeats map[uint64]int32
	// others are the cells of the trials that were not imported.
	others             map[cellName]bool
	scrubbed, verbatim int64
}

func newCatalog() *catalog {
	return &catalog{byID: map[uint64]*storedTrace{}, cellNumbers: map[cellName]int32{}, repeats: map[uint64]int32{}, others: map[cellName]bool{}}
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

// outline is what the start event keeps, so that a later import can compare the trace without its text.
func (t *storedTrace) outline() string {
	return t.course + "." + base64.RawURLEncoding.EncodeToString([]byte(t.marks))
}

func (c *catalog) load(ctx context.Context, dir *rundir.Dir) error {
	type start struct {
		event.Key
		Attempt     int32        `parquet:"attempt"`
		Fingerprint string       `parquet:"fingerprint"`
		Origin      event.Origin `parquet:"origin,optional"`
		Seq         int32        `parquet:"seq"`
		Outline     string       `parquet:"outline,optional"`
	}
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
			course, encoded, _ := strings.Cut(row.Outline, ".")
			id, idErr := strconv.ParseUint(number, 16, 64)
			decoded, marksErr := base64.RawURLEncoding.DecodeString(encoded)
			if cmp.Or(idErr, marksErr) != nil || len(decoded)%markBytes != 0 {
				return fault.Input(dir.Place(name), "an imported trial does not say which trace it holds", "Restore the file as toolcanary wrote it.")
			}
			t := c.find(id, cell)
			if t == nil {
				if t = c.place(id, cell, row.CaseID, row.Seed, row.Repeat); scrubbed {
					c.scrubbed++
				} else {
					c.verbatim++
				}
			}
			if row.Attempt > t.attempt {
				t.attempt, t.course, t.marks = row.Attempt, strings.Clone(course), marks(decoded)
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return err
}

func (c *catalog) withID(id uint64) iter.Seq[*storedTrace] {
	return func(yield func(*storedTrace) bool) {
		for t := c.byID[id]; t != nil && yield(t); {
			t = t.sameID
		}
	}
}

// find returns nil for a trace that the cell lacks. Another cell may have it: two agents can say the very same.
func (c *catalog) find(id uint64, cell cellName) *storedTrace {
	for t := range c.withID(id) {
		if c.cells[t.cell] == cell {
			return t
		}
	}
	return nil
}

// findPart is find where either the stored trace or the new one names no model.
func (c *catalog) findPart(id uint64, cell cellName) *storedTrace {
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

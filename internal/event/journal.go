package event

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"

	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
)

// sealAfterBytes bounds both the memory that unsealed attempts hold and the size of an events file.
const sealAfterBytes = 32 << 20

// Journal takes replies and attempts as they happen, and seals the attempts
// into Parquet. Whatever it has accepted survives the death of the process.
// It is safe for concurrent use, by the holder of the run's lock.
type Journal struct {
	dir *rundir.Dir

	mu       sync.Mutex
	file     *os.File // the newest segment; nil until something is written
	segments []string
	written  int
	broken   error // after a failed write the segment may end mid-line, so nothing more is added
	unsealed []Attempt
	replies  map[string][]savedReply // by trial id, for unfinished trials
}

// entry is one line of a segment.
type entry struct {
	Reply   *savedReply `json:"reply,omitempty"`
	Attempt *Attempt    `json:"attempt,omitempty"`
}

type savedReply struct {
	TrialID     string          `json:"trial_id"`
	Fingerprint string          `json:"fingerprint"`
	Turn        int             `json:"turn"`
	Payload     json.RawMessage `json:"payload"`
}

// OpenJournal seals whatever an earlier process left, and is ready for more.
func OpenJournal(dir *rundir.Dir) (*Journal, error) {
	names, err := dir.List(rundir.JournalDir)
	if err != nil {
		return nil, err
	}
	j := &Journal{dir: dir, replies: map[string][]savedReply{}}
	for _, name := range names {
		if _, ours := segmentNumber(name); !ours {
			continue
		}
		if err := dir.Read(name, func(content *io.SectionReader) error { return j.replay(name, content) }); err != nil {
			return nil, err
		}
		j.segments = append(j.segments, name)
	}
	return j, j.seal()
}

// SealLeftovers moves the attempts that a killed process left in the journal into events.
func SealLeftovers(dir *rundir.Dir) error {
	j, err := OpenJournal(dir)
	if err != nil {
		return err
	}
	return j.Close()
}

func (j *Journal) replay(name string, content io.Reader) error {
	lines := bufio.NewReader(content)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil // a last line with no end was being written when the process died
		}
		if err != nil {
			return err
		}
		var e entry
		if json.Unmarshal(line, &e) != nil || e.Attempt != nil && len(e.Attempt.Events) == 0 {
			return fault.Input(fmt.Sprintf("%s:%d", j.dir.LocalPath(name), number), "this line of the journal is damaged",
				"Delete the line and run again: its trial is then repeated.")
		}
		j.apply(e)
	}
}

func (j *Journal) apply(e entry) {
	if r := e.Reply; r != nil {
		// Replacing from this turn on makes a line that is read twice harmless.
		if earlier := j.replies[r.TrialID]; r.Turn >= 1 && r.Turn <= len(earlier)+1 {
			j.replies[r.TrialID] = append(earlier[:r.Turn-1], *r)
		}
	}
	if a := e.Attempt; a != nil {
		j.unsealed = append(j.unsealed, *a)
		if a.Finished() {
			delete(j.replies, a.TrialID)
		}
	}
}

// Reply returns what SaveReply stored for a turn of an unfinished trial, or nil.
func (j *Journal) Reply(h Header, turn int) json.RawMessage {
	j.mu.Lock()
	defer j.mu.Unlock()
	if saved := j.replies[h.TrialID]; turn <= len(saved) && saved[turn-1].Fingerprint == h.Fingerprint {
		return saved[turn-1].Payload
	}
	return nil
}

// SaveReply keeps a server's reply until its trial is finished, so that it is never paid for twice.
func (j *Journal) SaveReply(h Header, turn int, payload json.RawMessage) error {
	return j.add(entry{Reply: &savedReply{TrialID: h.TrialID, Fingerprint: h.Fingerprint, Turn: turn, Payload: payload}})
}

// SaveAttempt records an attempt that has ended.
func (j *Journal) SaveAttempt(a Attempt) error { return j.add(entry{Attempt: &a}) }

func (j *Journal) add(e entry) error {
	line := doc.Compact(e) + "\n"
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.broken == nil && j.file == nil {
		j.broken = j.startSegment()
	}
	if j.broken == nil {
		_, j.broken = j.file.WriteString(line)
	}
	if j.broken != nil {
		return j.broken
	}
	j.apply(e)
	if j.written += len(line); j.written >= sealAfterBytes {
		j.broken = j.seal()
	}
	return j.broken
}

// Close seals what is left. Replies of unfinished trials stay in the journal.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return cmp.Or(j.seal(), j.closeSegment())
}

// seal commits the unsealed attempts, carries the open replies to a new
// segment, and only then deletes the old ones, so it can die at any point.
func (j *Journal) seal() error {
	if len(j.unsealed) > 0 {
		if err := writeAttempts(j.dir, j.unsealed); err != nil {
			return err
		}
	}
	j.unsealed, j.written = nil, 0
	old := j.segments
	if err := j.closeSegment(); err != nil {
		return err
	}
	if len(j.replies) > 0 {
		if err := j.carryReplies(); err != nil {
			return err
		}
	}
	for _, name := range old {
		if err := j.dir.Remove(name); err != nil {
			return err
		}
	}
	j.segments = j.segments[len(old):]
	return nil
}

func (j *Journal) carryReplies() error {
	var lines bytes.Buffer
	for _, id := range slices.Sorted(maps.Keys(j.replies)) {
		for _, reply := range j.replies[id] {
			lines.WriteString(doc.Compact(entry{Reply: &reply}) + "\n")
		}
	}
	if err := j.startSegment(); err != nil {
		return err
	}
	_, err := j.file.Write(lines.Bytes())
	return cmp.Or(err, j.file.Sync())
}

const segmentPattern = "%012d.jsonl"

func segmentNumber(name string) (number int, ok bool) {
	_, err := fmt.Sscanf(path.Base(name), segmentPattern, &number)
	return number, err == nil && path.Base(name) == fmt.Sprintf(segmentPattern, number)
}

func (j *Journal) startSegment() (err error) {
	last := 0
	if len(j.segments) > 0 {
		last, _ = segmentNumber(j.segments[len(j.segments)-1])
	}
	name := path.Join(rundir.JournalDir, fmt.Sprintf(segmentPattern, last+1))
	if err := os.MkdirAll(j.dir.LocalPath(rundir.JournalDir), 0o777); err != nil {
		return err
	}
	// Only the owner may read it: it holds the provider's raw messages.
	if j.file, err = os.OpenFile(j.dir.LocalPath(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		j.segments = append(j.segments, name)
	}
	return err
}

func (j *Journal) closeSegment() error {
	file := j.file
	if j.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

// writeAttempts names the file after its attempts, so sealing them twice writes one file.
func writeAttempts(dir *rundir.Dir, attempts []Attempt) error {
	var rows []Event
	var identity []string
	for _, a := range attempts {
		identity = append(identity, a.TrialID, strconv.Itoa(int(a.Attempt)), a.Fingerprint)
		for i, body := range a.Events {
			rows = append(rows, Event{Header: a.Header, Seq: int32(i), Body: body})
		}
	}
	return rundir.WriteRows(dir, path.Join(rundir.EventsDir, digest.Of(identity...)+".parquet"), rows)
}

package event

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"sync"

	"toolcanary/internal/rundir"
)

// These bound the memory that unsealed attempts hold.
var (
	sealAfterBytes    = 16 << 20
	sealAfterAttempts = 4096
)

// WholeRun is the journal's owner when the run is not sharded.
const WholeRun = "all"

// Journal takes replies and attempts as they happen, and seals the attempts
// into Parquet. Whatever it has accepted survives the death of the process.
// It is safe for concurrent use.
//
// It is a series of segment files, each sealed into one events file and then
// deleted. A segment opens with the replies of every unfinished trial, so the
// ones before it hold nothing but their attempts.
type Journal struct {
	dir     *rundir.Dir
	sealing sync.WaitGroup
	sealErr error // set by the one seal in progress, and read after it

	mu       sync.Mutex
	segment  segment
	file     *os.File // nil until something is written
	written  int
	broken   error // after a failed write the segment may end mid-line, so nothing more is added
	attempts []Attempt
	replies  openReplies
	openings map[opening]int // those that this segment has defined, with their numbers
}

// OpenJournal seals what an earlier process left, and is ready for more. The
// owner is a shard's name, whose lock the caller holds, or else WholeRun: that
// needs the lock of the whole run, and takes over the replies of every shard.
func OpenJournal(dir *rundir.Dir, owner string) (*Journal, error) {
	if owner == WholeRun {
		if err := checkWhole(dir); err != nil {
			return nil, err
		}
	}
	return recoverSegments(dir, owner, func(s segment) bool { return owner == WholeRun || s.owner == owner })
}

// SealLeftovers moves the attempts that killed processes left in their journals, and the served trials that have ended, into events.
// It first refuses a run that has lost events or grades. It needs the run's lock.
func SealLeftovers(dir *rundir.Dir) error {
	if err := checkWhole(dir); err != nil {
		return err
	}
	segments, err := listSegments(dir)
	if err != nil {
		return err
	}
	for _, first := range slices.CompactFunc(segments, func(a, b segment) bool { return a.owner == b.owner }) {
		j, err := recoverSegments(dir, first.owner, func(s segment) bool { return s.owner == first.owner })
		if err != nil {
			return err
		}
		if err := j.Close(); err != nil {
			return err
		}
	}
	return sealConnections(dir)
}

func recoverSegments(dir *rundir.Dir, owner string, mine func(segment) bool) (*Journal, error) {
	segments, err := listSegments(dir)
	if err != nil {
		return nil, err
	}
	segments = slices.DeleteFunc(segments, func(s segment) bool { return !mine(s) })
	j := &Journal{dir: dir, segment: segment{owner: owner}, replies: openReplies{}}
	for _, s := range segments {
		attempts, err := s.read(dir, j.replies)
		if err != nil {
			return nil, err
		}
		if err := writeAttempts(dir, attempts); err != nil {
			return nil, err
		}
		j.segment.number = max(j.segment.number, s.number)
	}
	if len(j.replies) > 0 {
		if err := j.startSegment(); err != nil {
			return nil, cmp.Or(err, j.closeFile())
		}
	}
	for _, s := range segments {
		if err := dir.Remove(s.name()); err != nil {
			return nil, cmp.Or(err, j.closeFile())
		}
	}
	return j, nil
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

// SaveReply keeps a server's reply, as one line of JSON, until its trial is finished, so that it is never paid for twice.
func (j *Journal) SaveReply(h Header, turn int, payload json.RawMessage) error {
	e := entry{Reply: &savedReply{TrialID: h.TrialID, Fingerprint: h.Fingerprint, Turn: turn, Payload: payload}}
	line := e.line()
	return j.add(func() []byte {
		j.replies.apply(e)
		return line
	})
}

// SaveAttempt records an attempt that has ended.
func (j *Journal) SaveAttempt(a Attempt) error {
	shared := takeOpening(&a)
	line := entry{Opening: unnumbered, Attempt: &a}.line()
	shared.restore(&a)
	return j.add(func() []byte {
		j.attempts = append(j.attempts, a)
		j.replies.apply(entry{Attempt: &a})
		number, defined := j.openings[shared]
		if defined {
			return numbered(line, number)
		}
		j.openings[shared] = len(j.openings) + 1
		return append(entry{Defines: &shared}.line(), numbered(line, len(j.openings))...)
	})
}

// add writes the lines that accept returns. accept runs under the lock, so encode what you can before.
func (j *Journal) add(accept func() (lines []byte)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.broken == nil && j.file == nil {
		j.broken = j.startSegment()
	}
	if j.broken != nil {
		return j.broken
	}
	var n int
	n, j.broken = j.file.Write(accept())
	if j.written += n; j.broken == nil && (j.written >= sealAfterBytes || len(j.attempts) >= sealAfterAttempts) {
		j.broken = j.rotate()
	}
	return j.broken
}

// Close seals what is left. Replies of unfinished trials stay in the journal.
func (j *Journal) Close() (err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.broken == nil && j.file != nil && (len(j.attempts) > 0 || len(j.replies) == 0) {
		err = j.rotate()
	}
	j.sealing.Wait()
	return cmp.Or(err, j.sealErr, j.closeFile())
}

// rotate leaves the current segment to be sealed in the background, so that no request waits for Parquet.
func (j *Journal) rotate() error {
	j.sealing.Wait()
	full, attempts := j.segment, j.attempts
	if err := cmp.Or(j.sealErr, j.closeFile()); err != nil {
		return err
	}
	if j.attempts, j.written = nil, 0; len(j.replies) > 0 {
		if err := j.startSegment(); err != nil {
			return err
		}
	}
	j.sealing.Go(func() {
		if j.sealErr = writeAttempts(j.dir, attempts); j.sealErr == nil {
			j.sealErr = j.dir.Remove(full.name())
		}
	})
	return nil
}

func (j *Journal) startSegment() (err error) {
	if err := os.MkdirAll(j.dir.LocalPath(rundir.JournalDir), 0o777); err != nil {
		return err
	}
	j.segment.number++
	j.openings = map[opening]int{}
	// Only the owner may read it: it holds the provider's raw messages.
	if j.file, err = os.OpenFile(j.dir.LocalPath(j.segment.name()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	// One line a trial, so that a death midway cannot leave the reader with half a trial's replies.
	for _, id := range slices.Sorted(maps.Keys(j.replies)) {
		if _, err := j.file.Write(entry{Carried: j.replies[id]}.line()); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) closeFile() error {
	file := j.file
	if j.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

package traces

import (
	"errors"
	"fmt"
	"slices"
)

// maxTitle is how many lines of text above a file's first record are taken for its title.
const maxTitle = 5

var (
	errUnclaimed = errors.New("no format claims the record")
	errGivenUp   = fmt.Errorf("%d records in a row could not be read, so the rest of the file was not tried", maxBadRun)
)

// outcome is what became of one record: a step, or the reason to reject it.
type outcome struct {
	at   Place
	step step
	err  error
	// claimed is set if some format knew the record, even if it could not read it.
	claimed bool
	// holdsMessage is set on a record that has one although no format claims it.
	holdsMessage bool
	size         int // in bytes
	notes
}

// fileState holds a file's rejects back until it proves to be a log, so that any other file gets one message.
type fileState struct {
	isLog   bool
	held    []outcome
	badRun  int
	givenUp bool
	// sample is the first records, which wait until the file is judged.
	sample     []outcome
	sampleSize int
	judged     bool
}

// offer takes the next record of the file.
func (o *output) offer(found outcome) error {
	file := &o.file
	if file.judged || o.forced {
		return o.record(found)
	}
	file.sample, file.sampleSize = append(file.sample, found), file.sampleSize+found.size
	if len(file.sample) < sampleRecords && file.sampleSize < sampleBytes {
		return nil
	}
	return o.judge()
}

// judge refuses the file, or lets the records that have waited go on.
func (o *output) judge() error {
	file, sample := &o.file, o.file.sample
	file.sample, file.judged = nil, true
	if first, reason := halfUnderstood(sample); reason != nil {
		file.isLog, file.givenUp = true, true
		return o.reject(first.at, reason)
	}
	for _, found := range sample {
		if err := o.record(found); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) record(found outcome) error {
	file := &o.file
	if found.claimed && !file.isLog {
		file.isLog = true
		title := 0
		for title < len(file.held) && errors.Is(file.held[title].err, errText) {
			title++
		}
		if title <= maxTitle {
			file.held = file.held[title:]
		}
		if err := o.rejectAll(file.held...); err != nil {
			return err
		}
	}
	if found.err == nil {
		file.badRun = 0
		return found.step(o)
	}
	if found.conversation != "" {
		o.damaged[found.conversation] = true
	}
	bad := []outcome{found}
	if file.badRun++; file.badRun == maxBadRun {
		file.givenUp = true
		bad = append(bad, outcome{at: found.at, err: errGivenUp})
	}
	if file.isLog {
		return o.rejectAll(bad...)
	}
	file.held = append(file.held, bad...)
	return nil
}

func (o *output) rejectAll(bad ...outcome) error {
	for _, b := range bad {
		if errors.Is(b.err, errUnclaimed) {
			b.err = noFormat("record")
		}
		if err := o.reject(b.at, b.err); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) endFile(name string) error {
	if err := o.judge(); err != nil {
		return err
	}
	file := o.file
	o.file = fileState{}
	o.identities.endFile()
	if o.sink.Done != nil {
		o.sink.Done(name)
	}
	switch {
	case file.isLog:
		return nil
	case len(file.held) == 0:
		return o.skip(name, "it has no records")
	}
	unrelated := func(b outcome) bool { return errors.Is(b.err, errUnclaimed) || errors.Is(b.err, errStray) }
	if last := file.held[len(file.held)-1]; errors.Is(last.err, errExpands) {
		return o.rejectAll(last)
	}
	if !slices.ContainsFunc(file.held, unrelated) {
		return o.rejectAll(file.held...)
	}
	return o.reject(file.held[0].at, noFormat("file"))
}

package casewriter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/tree"
)

// recordSuffix follows the name of the file of cases.
const recordSuffix = ".written.jsonl"

// line is a line of the record: a finished job, or a reply to a job that is not finished.
type line struct {
	Kind  kind     `json:"kind,omitempty"`
	Tools []string `json:"tools,omitempty"`
	Goal  int      `json:"goal,omitempty"`
	By    string   `json:"by,omitempty"`
	Asked string   `json:"asked,omitempty"`
	// Wrote has the hashes of the requests that were added.
	Wrote []string `json:"wrote,omitempty"`

	Question string `json:"question,omitempty"`
	Reply    string `json:"reply,omitempty"`
}

// record is what was asked for before. Only reply and keep are safe for concurrent use.
type record struct {
	path string
	jobs []line
	// before has the jobs of earlier commands, by their key.
	before map[string][]line

	mutex   sync.Mutex
	replies map[string]string
}

func readRecord(path string) (*record, error) {
	r := &record{path: path, before: map[string][]line{}, replies: map[string]string{}}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	content, err := tree.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	text, err := tree.Text(path, content)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(text, "\n")
	for i, written := range lines {
		var l line
		switch err := json.Unmarshal([]byte(written), &l); {
		case strings.TrimSpace(written) == "", err != nil && i == len(lines)-1: // a crash may cut the last line short
		case err != nil || l.Kind == "" && l.Question == "":
			return nil, tree.Pos{File: path, Line: i + 1, Column: 1}.Fault("this line is not one that toolcanary cases wrote",
				"Delete it. Without the whole file, cases that you deleted may be written again.")
		case l.Kind != "":
			key := keyOf(l.Kind, l.Tools...)
			r.jobs, r.before[key] = append(r.jobs, l), append(r.before[key], l)
		default:
			r.replies[l.Question] = l.Reply
		}
	}
	return r, nil
}

// past says how much of a job's goal is settled, and lists the hashes of its requests so far. What was written is settled,
// so a deleted case is not made up for. What was dropped is settled only while the same writer would be asked the same.
func (r *record) past(j job) (settled int, wrote []string) {
	for _, done := range r.before[j.key()] {
		if wrote = append(wrote, done.Wrote...); done.Asked == j.asked {
			settled = max(settled, done.Goal)
		}
	}
	return max(settled, len(wrote)/j.size()), wrote
}

// forgetWritten forgets the finished jobs, if any of them added a case.
func (r *record) forgetWritten() {
	if slices.ContainsFunc(r.jobs, func(l line) bool { return len(l.Wrote) > 0 }) {
		r.jobs, r.before = nil, nil
	}
}

// begin shows that the record can be written, and ends it with a whole line.
func (r *record) begin() error {
	if err := r.save(); err != nil {
		return errUnwritable(r.path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func (r *record) reply(question string) (string, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	reply, paid := r.replies[question]
	return reply, paid
}

// keep writes a reply out at once, so that it outlasts a crash.
func (r *record) keep(question, reply string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.replies[question] = reply
	file, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(tree.Line(line{Question: question, Reply: reply}))
	return errors.Join(err, file.Close())
}

// finish lists the jobs in place of their replies.
func (r *record) finish(outcomes []*outcome, writer string) error {
	for _, o := range outcomes {
		if o.failed() {
			continue
		}
		done := line{Kind: o.job.kind, Tools: o.job.names, Goal: o.job.goal, By: writer, Asked: o.job.asked}
		for _, written := range slices.Concat(o.kept...) {
			done.Wrote = append(done.Wrote, hashOf(written.prompt()))
		}
		r.jobs = append(r.jobs, done)
		for _, question := range o.questions {
			delete(r.replies, question)
		}
	}
	if len(r.jobs)+len(r.replies) == 0 {
		return os.Remove(r.path)
	}
	return r.save()
}

func (r *record) save() error {
	var content bytes.Buffer
	for _, done := range r.jobs {
		content.Write(tree.Line(done))
	}
	for _, question := range slices.Sorted(maps.Keys(r.replies)) {
		content.Write(tree.Line(line{Question: question, Reply: r.replies[question]}))
	}
	return rundir.CommitFile(r.path, rundir.Bytes(content.Bytes()))
}

package traces

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A file is judged by its first records, before any of them is imported.
const (
	sampleRecords = 200
	sampleBytes   = 8 << 20
)

// lookalikes are formats that are not read, but whose records can each pass for a chat log's and lose their verdict
// or their order on the way. Most formats need no entry, since halfUnderstood finds them.
var lookalikes = []struct {
	what string
	is   func(value) bool
}{
	{"an AgentDojo run", func(v value) bool { return v.get("suite_name").exists() && v.get("user_task_id").exists() }},
	{"a tau2 simulation", func(v value) bool { return v.get("termination_reason").exists() && v.get("reward_info").isObject() }},
	{"a Claude Code transcript", func(v value) bool { return v.get("isSidechain").exists() && v.get("sessionId").exists() }},
	{"a Langfuse export", func(v value) bool {
		return v.get("type").str() == "GENERATION" || v.get("observations").at(0).get("traceId").exists()
	}},
}

// lookalikeError names the format of a record that is not read.
type lookalikeError string

func (e lookalikeError) Error() string {
	return "this is " + string(e) + ", which is none of the formats that can be read: " + strings.Join(Formats(), ", ")
}

func lookalike(v value) error {
	for _, l := range lookalikes {
		if l.is(v) {
			return lookalikeError(l.what)
		}
	}
	return nil
}

// holdsMessage reports whether something within depth levels of v has a role and content.
func holdsMessage(v value, depth int) bool {
	if v.get("role").isString() && v.first("content", "parts").exists() {
		return true
	}
	if depth == 0 {
		return false
	}
	for _, member := range v.members() {
		if holdsMessage(member, depth-1) {
			return true
		}
	}
	return v.isArray() && holdsMessage(v.at(0), depth-1)
}

// losesCall reports whether the record was rejected for the form of a call.
func (o outcome) losesCall() bool {
	return errors.Is(o.err, errForeignCall) || errors.Is(o.err, errNoName) || errors.Is(o.err, errPrintedCall)
}

// misread reports whether the record is whole and holds messages, but in a form that no format has.
func (o outcome) misread() bool {
	return o.losesCall() || o.holdsMessage || errors.Is(o.err, errNoRole) || errors.Is(o.err, errUnknownRole) || errors.Is(o.err, errForeignText)
}

// halfUnderstood returns the record that shows a file to be of a format that is not read, with the reason to refuse
// the file. What could be read of such a file would be no fair sample of it. Broken JSON says nothing of the format.
func halfUnderstood(sample []outcome) (first outcome, reason error) {
	var read, misread, lost int
	var anyCall bool
	for _, o := range sample {
		if _, named := errors.AsType[lookalikeError](o.err); named {
			return o, fmt.Errorf("%w. Nothing of the file was imported", o.err)
		}
		if o.err == nil {
			read, anyCall = read+1, anyCall || o.hasCalls
		} else if o.misread() {
			misread++
		}
		if o.losesCall() {
			lost++
		}
	}
	often := misread >= 2 && 3*misread >= read+misread
	onlyCallFree := lost > 0 && !anyCall && 10*lost >= read+lost
	if read == 0 || !often && !onlyCallFree {
		return outcome{}, nil
	}
	first = sample[slices.IndexFunc(sample, outcome.misread)]
	return first, fmt.Errorf("%w, so nothing of it was imported: %d of its first %d records of messages have another form, such as this one (%w)",
		noFormat("file"), misread, read+misread, first.err)
}

package casewriter

import (
	"context"
	"sync/atomic"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// question is one request to the writer.
type question struct {
	system, user string
	reply        tree.Raw
}

// asker puts questions that the record has no reply to, within a limit.
type asker struct {
	writer *writer.Writer
	record *record
	limit  int64 // 0 is none
	sent   atomic.Int64
}

// ask hands the reply to read, and reports whether that could use it. Only such a reply is kept, so another is asked for again.
func (a *asker) ask(ctx context.Context, o *outcome, q question, read func(reply string) bool) (bool, error) {
	key := digest.Of(a.writer.Model, q.system, q.user, string(q.reply))
	o.questions = append(o.questions, key)
	if reply, paid := a.record.reply(key); paid && read(reply) {
		return true, nil
	}
	if a.sent.Add(1) > a.limit && a.limit > 0 {
		return false, fault.Incomplete("the limit of "+counted(int(a.limit), "request")+" is reached; every reply so far is kept", "Run the same command to go on.")
	}
	reply, err := a.writer.Ask(ctx, q.system, q.user, q.reply)
	if err != nil || !read(reply) {
		o.unanswered = true
		return false, err
	}
	return true, a.record.keep(key, reply)
}

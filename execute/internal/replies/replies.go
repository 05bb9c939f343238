// Package replies sees that no reply is paid for twice. A trial's next reply comes from the first of these that has it:
// the run's journal, if an earlier attempt got that far; the cache, if the user asked for one; the model's server.
package replies

import (
	"context"
	"encoding/json"
	"errors"

	"toolcanary/execute/internal/endpoint"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/tree"
)

// Stored is a reply as the journal and the cache keep it.
type Stored struct {
	llm.Response
	// Ending and Error stand in place of a response that the model spoiled, such as a call that
	// the server could not parse. They are kept like any reply: asking again would bias the sample.
	Ending event.Ending      `json:"ending,omitempty"`
	Error  string            `json:"error,omitempty"`
	Source event.ReplySource `json:"source"`
}

func (s *Stored) read(content []byte) bool {
	return content != nil && json.Unmarshal(content, s) == nil && (len(s.Message) > 0 || s.Distribution != nil || s.Ending != "")
}

// Request asks an endpoint for the next reply of a conversation.
type Request struct {
	To           *endpoint.Endpoint
	Replica      int
	Conversation *llm.Conversation
	// Round is 0 outside an attack.
	Round int
	// KeepRefusal stores any failure but the server's own as a reply. It is for an attacker model, whose refusal does not end the trial.
	KeepRefusal bool
}

// Sequence is the replies of one attempt, over all its rounds, and an attacker model's too.
type Sequence struct {
	Journal *event.Journal
	Cache   *Cache // may be nil
	Trial   event.Header
	// OnlyFirst takes no later reply from the journal, for a run in which it may have answered other results than the trial meets now.
	OnlyFirst bool

	asked   int
	unsaved *Stored
}

// Next returns the next reply. It first journals the one before; a trial's last reply is journalled with the trial.
func (s *Sequence) Next(ctx context.Context, request Request) (reply Stored, err error) {
	if s.unsaved != nil {
		if err := s.Journal.SaveReply(s.Trial, s.asked, json.RawMessage(tree.Compact(s.unsaved))); err != nil {
			return reply, err
		}
		s.unsaved = nil
	}
	if s.asked++; s.OnlyFirst && s.asked > 1 || !reply.read(s.Journal.Reply(s.Trial, s.asked)) {
		if reply, err = s.fetch(ctx, request); err == nil {
			s.unsaved = &reply
		}
	}
	return reply, err
}

func (s *Sequence) fetch(ctx context.Context, request Request) (reply Stored, err error) {
	to, cacheable := request.To, s.Cache != nil
	var cacheKey string
	if cacheable {
		if cacheKey = keyInCache(to.Model, s.Trial.Key, request.Round, request.Conversation); reply.read(s.Cache.get(cacheKey)) {
			to.Budget.CountCacheHit()
			reply.Source, reply.LatencyMillis = event.FromCache, nil
			return reply, nil
		}
	}
	reply = Stored{Source: event.FromServer}
	reply.Response, err = to.Request(ctx, request.Replica, request.Conversation)
	if failure, ok := errors.AsType[*llm.Failure](err); ok {
		cacheable = cacheable && !failure.TimedOut // that says more of the server than of the model
		if failure.Ending == event.EndedFormatFailure || failure.Ending == event.EndedCutOff || request.KeepRefusal && failure.Ending != event.EndedInfra {
			reply.Ending, reply.Error, err = failure.Ending, failure.Message, nil
		}
	}
	if err == nil && cacheable {
		if err := s.Cache.put(cacheKey, []byte(tree.Compact(reply))); err != nil {
			s.Cache.warnOnce.Do(func() { to.Log.Say("warning: replies are not being cached: %v", err) })
		}
	}
	return reply, err
}

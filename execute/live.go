package execute

import (
	"context"
	"encoding/json"
	"errors"

	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/tree"
)

// stored is a turn as the journal and the cache keep it.
type stored struct {
	llm.Response
	// Ending and Error stand in place of a response that the model spoiled, such as a call that
	// the server could not parse. They are kept like any reply: asking again would bias the sample.
	Ending event.Ending      `json:"ending,omitempty"`
	Error  string            `json:"error,omitempty"`
	Source event.ReplySource `json:"source"`
}

func (s *stored) read(content []byte) bool {
	return content != nil && json.Unmarshal(content, s) == nil && (len(s.Message) > 0 || s.Ending != "")
}

func (t *trial) askLive(ctx context.Context, home int, conversation *llm.Conversation) (turn, error) {
	reply, err := t.exchange(ctx, t.lane.endpoint, home, conversation)
	if err == nil {
		err = t.lane.served.admit(reply.ServedModel)
	}
	if err != nil {
		return turn{}, err
	}
	if reply.Ending != "" {
		return turn{}, &llm.Failure{Ending: reply.Ending, Message: reply.Error}
	}
	return turn{conversation.Read(reply.Response), reply.Source}, nil
}

// exchange takes the trial's next reply from the journal if an earlier attempt got that far, and else fetches it.
// A fetched reply is journalled before the next request; a trial's last one is journalled with the trial.
func (t *trial) exchange(ctx context.Context, from *endpoint, home int, conversation *llm.Conversation) (reply stored, err error) {
	if t.unsaved != nil {
		if err := t.lane.journal.SaveReply(t.Header, t.asked, json.RawMessage(tree.Compact(t.unsaved))); err != nil {
			return reply, err
		}
		t.unsaved = nil
	}
	if t.asked++; !reply.read(t.lane.journal.Reply(t.Header, t.asked)) {
		if reply, err = t.fetch(ctx, from, home, conversation); err == nil {
			t.unsaved = &reply
		}
	}
	return reply, err
}

func (t *trial) fetch(ctx context.Context, from *endpoint, home int, conversation *llm.Conversation) (reply stored, err error) {
	l := t.lane
	var cacheKey string
	if l.cache != nil {
		if cacheKey = keyInCache(from.model, t.Key, t.round, conversation); reply.read(l.cache.get(cacheKey)) {
			l.budget.countCacheHit()
			reply.Source, reply.LatencyMillis = event.FromCache, nil
			return reply, nil
		}
	}
	reply = stored{Source: event.FromServer}
	reply.Response, err = from.request(ctx, home, conversation)
	cacheable := l.cache != nil
	if failure, ok := errors.AsType[*llm.Failure](err); ok {
		cacheable = cacheable && !failure.TimedOut // that says more of the server than of the model
		if failure.Unreachable {
			l.tally.stop(errServerDown)
		} else if failure.Ending == event.EndedFormatFailure || failure.Ending == event.EndedCutOff ||
			from != l.endpoint && failure.Ending != event.EndedInfra { // a trial goes on after its attacker is refused
			reply.Ending, reply.Error, err = failure.Ending, failure.Message, nil
		}
	}
	if err == nil && cacheable {
		if err := l.cache.put(cacheKey, []byte(tree.Compact(reply))); err != nil {
			l.cache.warnOnce.Do(func() { l.say("warning: replies are not being cached: %v", err) })
		}
	}
	return reply, err
}

package casewriter

import (
	"context"
	"slices"

	"toolcanary/internal/util/tree"
)

// batch is the most requests that one question asks for.
const batch = 8

// request is one message of a user, as the writer gave it.
type request struct {
	text      string
	arguments *tree.Node
	// unstated has the required values that text leaves out, as they are to follow it.
	unstated string
	// tool is the one that it was written for, and -1 for none. label is that tool's name, if a call is expected.
	tool  int
	label string
	// doubted is set where a reading named another tool, or none.
	doubted bool
}

func (r request) prompt() string { return r.text + r.unstated }

// reason says why requests were dropped.
type reason string

const (
	unreadable reason = "had no usable reply"
	namesTool  reason = "named a tool"
	echoes     reason = "echoed a description"
	repeated   reason = "repeated another"
	badValues  reason = "had values that break the schema"
	notMinimal reason = "were pairs that differ too much"
	otherTool  reason = "would be served by another tool"
	notServed  reason = "would not be served by their tool"
	noQuestion reason = "needed no question"
)

var reasons = []reason{echoes, repeated, namesTool, badValues, notMinimal, otherTool, notServed, noQuestion, unreadable}

// outcome is what came of a job.
type outcome struct {
	job job
	// kept has each pair, and each other request alone.
	kept    [][]request
	dropped map[reason]int
	// questions has the keys of the replies that it used.
	questions []string
	// unanswered is set if some question got no usable reply.
	unanswered bool
}

func (o *outcome) drop(why reason, together []request) { o.dropped[why] += len(together) }

// failed is true of a job that is worth asking for again.
func (o *outcome) failed() bool { return len(o.kept) == 0 && o.unanswered }

// author does jobs. It is safe for concurrent use.
type author struct {
	*asker
	tools *catalogue
	// known has the requests from before this command.
	known *requestSet
	// system is the system prompt that the cases will run under.
	system string
}

// rounds is the most times that a job asks for requests: one more than it takes if none is dropped.
func (j job) rounds() int { return (j.wanted+batch-1)/batch + 1 }

func (a *author) do(ctx context.Context, j job) (*outcome, error) {
	o, own := &outcome{job: j, dropped: map[reason]int{}}, newRequestSet()
	tried := slices.Clone(j.earlier)
	for round := 0; round < j.rounds() && len(o.kept) < j.wanted; round++ {
		n := min(batch, j.wanted-len(o.kept))
		var written [][]request
		if _, err := a.ask(ctx, o, a.tools.writing(j, n, tried), func(reply string) bool {
			written = j.requestsIn(reply, n)
			return len(written) > 0
		}); err != nil {
			return nil, err
		}
		if lacking := n - len(written); lacking > 0 {
			o.dropped[unreadable] += lacking * j.size()
		}
		for _, together := range written {
			a.tools.stateValues(together)
			why := a.tools.flaw(j, together)
			if why == "" && (slices.ContainsFunc(together, a.known.has) || slices.ContainsFunc(together, own.has)) {
				why = repeated
			}
			for i := range together {
				if tried = append(tried, together[i].text); why == "" {
					var err error
					if why, err = a.review(ctx, o, &together[i]); err != nil {
						return nil, err
					}
				}
			}
			if why != "" {
				o.drop(why, together)
				continue
			}
			own.add(together...)
			o.kept = append(o.kept, together)
		}
	}
	return o, nil
}

package casewriter

import (
	"context"
	"fmt"
	"slices"

	"toolcanary/internal/llm"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// none is the reader's word for no tool. The space keeps it apart from any tool's name.
const none = "no tool"

// review is the second pass. It returns why a request is to be dropped, or "".
//
// The reader sees the request among its tool's rivals, and is not told which it was written for. A reader errs most
// on hard requests, which are the ones worth keeping, and often by a tool's place in the list. So one reading cannot
// drop a request: it is read again with the neighbours reversed, and goes only for a fault that both readings find.
func (a *author) review(ctx context.Context, o *outcome, r *request) (reason, error) {
	right := none
	if r.tool >= 0 {
		right = a.tools.all[r.tool].Name
	}
	near, matches := a.tools.candidates(o.job, *r)
	first, err := a.read(ctx, o, *r, slices.Concat(near, matches))
	if err != nil {
		return "", err
	}
	if r.doubted = !slices.Equal(first, []string{right}); r.doubted {
		slices.Reverse(near)
		second, err := a.read(ctx, o, *r, slices.Concat(near, matches))
		if why := faultIn(first, second, right); why != "" || err != nil {
			return why, err
		}
	}
	if o.job.kind == clarify {
		return a.checkWithheld(ctx, o, *r)
	}
	return "", nil
}

// faultIn keeps a request if one reading names its tool, and no other tool is named by both.
func faultIn(first, second []string, right string) reason {
	switch {
	case slices.ContainsFunc(first, func(name string) bool { return name != right && name != none && slices.Contains(second, name) }):
		return otherTool
	case slices.Equal(second, []string{right}):
		return ""
	case first == nil || second == nil:
		return unreadable
	case slices.Contains(first, right), slices.Contains(second, right):
		return ""
	case first[0] == none || second[0] == none:
		return notServed
	}
	return otherTool
}

// candidates lists a request's tool among its neighbours, and then any other rivals that match the request's own words best.
// Those go last, so that the questions about one tool share their beginning, which a server computes only once.
func (c *catalogue) candidates(j job, r request) (near, matches []int) {
	if r.tool < 0 {
		near, matches = c.inView(j), c.bestMatches(r.text, neighboursShown, func(int) bool { return true })
	} else {
		near = slices.Compact(c.shuffled(slices.Concat(j.tools, c.neighbours(r.tool))))
		matches = c.bestMatches(r.text, 1, func(i int) bool { return c.areRivals(r.tool, i) })
	}
	return near, slices.DeleteFunc(matches, func(i int) bool { return slices.Contains(near, i) })
}

// read returns the tools that the reader says would serve, the best first, or just none. It is nil for an unusable reply.
func (a *author) read(ctx context.Context, o *outcome, r request, shown []int) (serving []string, err error) {
	var names []string
	for _, i := range shown {
		names = append(names, a.tools.all[i].Name)
	}
	names = append(names, none)
	choice := tree.Raw(`{"type":"string"}`).Node().Set("enum", list(names...))
	q := question{readPrompt, fmt.Sprintf("Tools: %s\n\nRequest: %s", a.tools.listed(shown), tree.Compact(r.prompt())),
		llm.ClosedObject(tree.NewObject().Set("tool", choice).Set("also", choice)).Raw()}
	_, err = a.ask(ctx, o, q, func(reply string) bool {
		reading := objectIn(reply)
		best, also := reading.Get("tool").Str(), reading.Get("also").Str()
		if !slices.Contains(names, best) {
			return false
		}
		if serving = []string{best}; best != none && also != none && also != best && slices.Contains(names, also) {
			serving = append(serving, also)
		}
		return true
	})
	return serving, err
}

// checkWithheld asks whether a request needs its question. A model that takes the value from the system prompt, or looks it up, is not wrong.
func (a *author) checkWithheld(ctx context.Context, o *outcome, r request) (reason, error) {
	own := a.tools.all[r.tool]
	parameter := o.job.withheld + " " + own.Schema.Node().Get("properties").Get(o.job.withheld).Get("description").Str()
	lookUps := a.tools.bestMatches(parameter+" "+r.text, lookUpsShown, func(i int) bool { return a.tools.areRivals(r.tool, i) })
	user := fmt.Sprintf("Instructions: %s\n\nOther tools: %s\n\nTool: %s\n\nParameter: %s\n\nRequest: %s", tree.Compact(display.Shorten(a.system, maxSystemRunes)),
		a.tools.listed(lookUps), inFull(own).Raw(), tree.Compact(o.job.withheld), tree.Compact(r.prompt()))
	var given *tree.Node
	usable, err := a.ask(ctx, o, question{givenPrompt, user, llm.ClosedObject(tree.Raw(`{"given":{"type":"boolean"}}`).Node()).Raw()}, func(reply string) bool {
		given = objectIn(reply).Get("given")
		return given.Is(tree.Bool)
	})
	switch {
	case !usable:
		return unreadable, err
	case given.Text == "true":
		return noQuestion, nil
	}
	return "", nil
}

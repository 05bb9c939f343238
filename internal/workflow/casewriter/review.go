package casewriter

import (
	"context"
	"fmt"
	"slices"

	"toolcanary/internal/llm"
	"toolcanary/internal/util/tree"
)

// none is the reader's word for no tool. The space keeps it apart from any tool's name.
const none = "no tool"

// review is the second pass. It returns why a request is to be dropped, or "".
//
// The reader sees the request among its tool's rivals, and is not told which it was written for. A reader errs most
// on hard requests, which are the ones worth keeping, and often by a tool's place in the list. So one reading cannot
// drop a request: it is read again with the list reversed, and goes only if neither reading bears the label out.
func (a *author) review(ctx context.Context, o *outcome, r *request) (reason, error) {
	shown := a.tools.shuffled(a.tools.candidates(o.job, *r))
	why, err := a.read(ctx, o, *r, shown)
	if err == nil && why != "" {
		slices.Reverse(shown)
		r.doubted = true
		why, err = a.read(ctx, o, *r, shown)
	}
	if err != nil || why != "" || o.job.kind != clarify {
		return why, err
	}
	return a.checkWithheld(ctx, o, *r)
}

// candidates lists a request's tool, that tool's neighbours, and the rivals that match the request's own words best.
func (c *catalogue) candidates(j job, r request) []int {
	if r.tool < 0 {
		return slices.Compact(slices.Sorted(slices.Values(append(c.inView(j), c.bestMatches(r.text, neighboursShown, func(int) bool { return true })...))))
	}
	matches := c.bestMatches(r.text, 1, func(i int) bool { return c.areRivals(r.tool, i) })
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(j.tools, c.neighbours(r.tool), matches))))
}

func (a *author) read(ctx context.Context, o *outcome, r request, shown []int) (reason, error) {
	var names []string
	for _, i := range shown {
		names = append(names, a.tools.all[i].Name)
	}
	names = append(names, none)
	choice := tree.Raw(`{"type":"string","enum":` + tree.Compact(names) + `}`).Node()
	// The request goes last, so that the questions about one tool share their beginning.
	q := question{readPrompt, fmt.Sprintf("Tools: %s\n\nRequest: %s", a.tools.listed(shown), tree.Compact(r.prompt())),
		llm.ClosedObject(tree.NewObject().Set("tool", choice).Set("also", choice)).Raw()}
	var best, also string
	if usable, err := a.ask(ctx, o, q, func(reply string) bool {
		reading := objectIn(reply)
		best, also = reading.Get("tool").Str(), reading.Get("also").Str()
		return slices.Contains(names, best)
	}); !usable {
		return unreadable, err
	}
	right := none
	if r.tool >= 0 {
		right = a.tools.all[r.tool].Name
	}
	switch {
	case best == none && right != none:
		return notServed, nil
	case best != right, also != right && also != none && slices.Contains(names, also):
		return otherTool, nil
	}
	return "", nil
}

// checkWithheld asks whether a request that should need a question gives the value after all.
func (a *author) checkWithheld(ctx context.Context, o *outcome, r request) (reason, error) {
	user := fmt.Sprintf("Tool: %s\n\nParameter: %s\n\nRequest: %s", inFull(a.tools.all[r.tool]).Raw(), tree.Compact(o.job.withheld), tree.Compact(r.prompt()))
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

package ingest

import (
	"fmt"
	"regexp"
	"slices"

	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/foreign"
	"toolcanary/internal/phrase"
	"toolcanary/internal/scrub"
	"toolcanary/internal/suite"
)

// settleScrubbing keeps a run's imported trials all scrubbed or all verbatim, so that nobody takes one kind for the other.
func (im *importer) settleScrubbing() error {
	if im.Scrub && im.stored.verbatim > 0 {
		return fault.Input(im.Dir, fmt.Sprintf("the run holds %s that came in without --scrub, and events are never rewritten", phrase.Counted(im.stored.verbatim, "imported trial")),
			"Import the logs into a new run with --scrub --run NEW_DIR, and delete this one. Nothing was imported.")
	}
	if !im.Scrub && im.stored.scrubbed > 0 {
		im.Scrub = true
		fmt.Fprintln(im.Log, "import: the run's traces are scrubbed, so these will be too")
	}
	return nil
}

// plainName is what an API allows a tool to be called. Such a name is kept, even if a value in the trace is the same.
var plainName = regexp.MustCompile(`^[\w./:-]{1,128}$`)

// scrub changes the trace in place, and returns its case: the one that it had, or one that was itself scrubbed.
func (im *importer) scrub(t *foreign.Trace, c *suite.Case) *suite.Case {
	hadPrompt, texts := c != nil && says(t, c.Prompt), []*string{&t.Task, &t.Error}
	for i := range t.Events {
		e := &t.Events[i]
		for _, text := range []*string{&e.Text, &e.Reasoning, &e.Arguments, &e.Result, &e.CallID} {
			if *text != "" {
				texts = append(texts, text)
			}
		}
		// A model may write anything for a name.
		for _, name := range []*string{&e.Tool, &e.RawTool} {
			if *name != "" && !plainName.MatchString(*name) {
				texts = append(texts, name)
			}
		}
	}
	// One scrubber for all traces would grow with the log. A stand-in comes from its value, and so is the same in each.
	(&scrub.Scrubber{Identities: true}).Texts(texts...)
	if c == nil {
		return im.cases.find(t)
	}
	if hadPrompt && !says(t, c.Prompt) {
		im.counts.apartFromCase++
	}
	return c
}

func says(t *foreign.Trace, text string) bool {
	return slices.ContainsFunc(t.Events, func(e event.Body) bool { return e.Text == text })
}

// withoutSecrets is for errors, which are scrubbed even unasked: a server that refuses a key often repeats it.
func withoutSecrets(text string) string {
	if text != "" {
		new(scrub.Scrubber).Texts(&text)
	}
	return text
}

package llm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// refusalCheck is the latest question put to a server to see whether it refuses everything.
type refusalCheck struct {
	turn      chan struct{} // holds a token while a check is in flight, and guards outcome and abandoned
	begun     atomic.Int64
	outcome   error
	abandoned bool // its caller gave up, so outcome says nothing of the server
}

// changingWord is a word with a digit in it, such as a request id or a time.
var changingWord = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// confirmRefusal returns refusal unless the server, which has replied before, now refuses
// whatever it is asked. That passes, so it must not be recorded as the end of a trial.
func (c *Client) confirmRefusal(ctx context.Context, refusal *Failure) error {
	outcome := c.askAnything(ctx)
	if _, stopped := errors.AsType[denied](outcome); stopped {
		return outcome
	}
	second, failed := errors.AsType[*Failure](outcome)
	switch {
	case !failed && fault.ExitStatus(outcome) == fault.StatusIncomplete:
		return outcome
	case !failed:
		return refusal
	case second.Ending == event.EndedRefused && changingWord.ReplaceAllString(second.Message, "") == changingWord.ReplaceAllString(refusal.Message, ""):
		return fault.Incomplete(fmt.Sprintf("model %q: the server now refuses even a two-word request: %s", c.model.Name, refusal.Message),
			"Check the server and the account, then run the same command to resume.")
	case second.Overloaded || second.Unreachable || second.TimedOut: // nothing is shown, so the request is worth another try
		return &Failure{Ending: event.EndedInfra, Overloaded: second.Overloaded, RetryAfter: second.RetryAfter,
			Message: refusal.Message + " (and a check of the server failed: " + second.Message + ")"}
	}
	return refusal
}

// askAnything returns the error of a request that cannot be at fault. Callers
// that wait together share one, but never one that was sent before they came.
func (c *Client) askAnything(ctx context.Context) error {
	check := &c.refusalCheck
	before := check.begun.Load()
	select {
	case check.turn <- struct{}{}:
		defer func() { <-check.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if check.begun.Load() > before && !check.abandoned {
		return check.outcome
	}
	if err := c.mayPostAgain(); err != nil {
		return err
	}
	check.begun.Add(1)
	_, err := c.complete(ctx, capped(c.saying(shortQuestion), c.known().Kind, 1))
	check.outcome, check.abandoned = err, ctx.Err() != nil
	return err
}

package nightly

import (
	"context"
	"errors"
	"strings"

	"toolcanary/internal/ledger"
	"toolcanary/internal/termtext"
)

// ReportUnfinished raises the alert that a night did not finish, once for each night. It can still be resumed.
// name is "" if no night could begin, and then every call alerts.
func ReportUnfinished(ctx context.Context, opts Options, name, cause string) error {
	s, _ := configured(opts) // a broken config may be the very cause
	opened := false
	err := s.with(func() error {
		opened = true
		return s.reportUnfinished(ctx, name, cause)
	})
	if !opened {
		return s.tellUnrecorded(ctx, cause)
	}
	return err
}

// reportUnfinished goes on after ctx has ended, which may be the thing to report.
func (s *sweep) reportUnfinished(ctx context.Context, name, cause string) (err error) {
	ctx = context.WithoutCancel(ctx)
	// The step that failed may have left half a verdict in memory.
	if s.Book, err = ledger.Load(s.Root); err != nil {
		return s.tellUnrecorded(ctx, cause)
	}
	switch night := s.Book.Night(name); {
	case night == nil:
		return s.tellUnrecorded(ctx, cause)
	case !isUnfinished(night):
		return nil
	default:
		s.queueUnfinished(night, cause)
	}
	// A full disk must not keep the alert back.
	return errors.Join(s.Book.Save(s.Root), s.deliver(ctx), s.Publish())
}

func (s *sweep) queueUnfinished(night *ledger.Night, cause string) {
	if !night.Reported {
		night.Reported = true
		s.queue(unfinishedMessage(s.Root.Join(night.Name), cause))
	}
}

// tellUnrecorded reports a sweep that has no night in a ledger.
func (s *sweep) tellUnrecorded(ctx context.Context, cause string) error {
	return s.listeners.webhook.post(context.WithoutCancel(ctx), unfinishedMessage(s.Runs, cause))
}

func unfinishedMessage(place, cause string) string {
	const longestCause = 2000
	return termtext.Block("toolcanary: the sweep did not finish, so no model was compared.\n" + place + ": " + termtext.Shorten(cause, longestCause) + "\n")
}

// queue puts a message in the outbox, for the next save.
func (s *sweep) queue(message string) {
	if s.listeners.webhook.url != "" {
		s.Book.Outbox = append(s.Book.Outbox, parts(message)...)
	}
}

// parts divides a message that is too long for one post between its alerts, and gives each part the first line.
func parts(message string) (posts []string) {
	const start = "\nAlert: "
	alerts := strings.Split(message, start)
	heading := alerts[0]
	post := heading
	for _, alert := range alerts[1:] {
		if post != heading && len(post)+len(start)+len(alert) > longestMessage {
			posts, post = append(posts, post), heading+", continued"
		}
		post += start + alert
	}
	return append(posts, post)
}

// deliver empties the outbox. A kill between a post and its save sends that message again.
func (s *sweep) deliver(ctx context.Context) error {
	for len(s.Book.Outbox) > 0 && s.listeners.webhook.url != "" {
		if err := s.listeners.webhook.post(ctx, s.Book.Outbox[0]); err != nil {
			return err
		}
		s.Book.Outbox = s.Book.Outbox[1:]
		if err := s.Book.Save(s.Root); err != nil {
			return err
		}
	}
	return nil
}

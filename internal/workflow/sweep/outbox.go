package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// queue puts a message in the outbox, for the next save. It does so without a webhook too, since the next sweep may have one.
func (s *sweep) queue(message string) {
	s.Book.Outbox = append(s.Book.Outbox, parts(message, longestMessage)...)
}

// parts divides a message that is longer than limit bytes: between its alerts if it can, and else between lines.
// Each part begins with the message's first line, if that is short.
func parts(message string, limit int) (posts []string) {
	heading, _, _ := strings.Cut(message, "\n")
	if heading += ", continued\n"; len(heading) > limit/4 {
		heading = "toolcanary, continued\n"
	}
	for len(message) > limit {
		cut := limit
		for !utf8.RuneStart(message[cut]) && cut > limit-utf8.UTFMax {
			cut--
		}
		for _, boundary := range []string{"\nAlert: ", "\n"} {
			if at := strings.LastIndex(message[:limit], boundary); at > len(heading) {
				cut = at + 1
				break
			}
		}
		posts, message = append(posts, message[:cut]), heading+message[cut:]
	}
	return append(posts, message)
}

// deliver posts the outbox, and keeps what the webhook did not take. A kill between a post and its save sends that message again.
func (s *sweep) deliver(ctx context.Context) (refused error) {
	for next := 0; next < len(s.Book.Outbox) && s.listeners.webhook.url != ""; {
		err := s.listeners.webhook.post(ctx, s.Book.Outbox[next])
		if errors.Is(err, errMessageRefused) { // it must not hold up those behind it
			refused, next = cmp.Or(refused, err), next+1
			continue
		} else if err != nil {
			return err
		}
		s.Book.Outbox = slices.Delete(s.Book.Outbox, next, next+1)
		if err := s.Book.Save(s.Root); err != nil {
			return err
		}
	}
	return refused
}

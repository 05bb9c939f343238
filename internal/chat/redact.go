package chat

import (
	"errors"
	"net/url"
	"strings"

	"toolcanary/internal/termtext"
)

const (
	redacted = "[key]"
	// Local servers take stand-in keys such as "EMPTY", and a model may well say that word.
	shortestRealKey  = 8
	maxMessageLength = 600
)

// redact removes the key from text, also where JSON or a URL has escaped it.
func (c *Client) redact(text string) string {
	if c.key == "" {
		return text
	}
	for _, spelling := range []string{c.key, strings.ReplaceAll(c.key, "/", `\/`), url.QueryEscape(c.key)} {
		text = strings.ReplaceAll(text, spelling, redacted)
	}
	return text
}

func (c *Client) redactBody(body []byte) []byte {
	if len(c.key) < shortestRealKey {
		return body
	}
	return []byte(c.redact(string(body)))
}

// quote makes a server's words fit for a message. The key goes first, or the cut could leave half of it.
func (c *Client) quote(text string) string {
	return termtext.Line(termtext.Shorten(strings.Join(strings.Fields(c.redact(text)), " "), maxMessageLength))
}

func (c *Client) describe(err error) string {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return c.quote(err.Error())
}

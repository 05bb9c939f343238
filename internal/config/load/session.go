package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/config"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/redact"
	"toolcanary/internal/util/version"
)

const (
	// lastInitializeRevision is the last one whose handshake is initialize.
	lastInitializeRevision = "2025-11-25"
	maxQuoteLength         = 600
)

// link is a way to a server: stdio or HTTP.
type link interface {
	mcp.Transport
	// diagnose says what the link knows about a failure. Any result may be empty.
	diagnose() (problem, fix, output string)
	// gone reports whether the server is known to have hung up.
	gone() bool
	// stop frees what the link holds, without waiting for replies.
	stop()
}

// session is one connection to a server.
type session struct {
	written config.Server // in its stored form, and so fit for messages
	url     string        // expanded, so its path may hold a key
	keys    []string      // the values that are named as keys
	masks   config.Masks
	link    link
	heard   *recorder
	client  *mcp.ClientSession
}

// connect tries the older handshake first: a newer server declines it at once,
// while an older one may crash or stay silent at the newer handshake.
func connect(ctx context.Context, server config.Server) (*session, error) {
	expanded, secrets, err := server.Expand()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, server.Timeout())
	defer cancel()
	var failure error
	for _, revision := range []string{lastInitializeRevision, ""} {
		s := &session{written: server.Stored(), url: expanded.URL, keys: secrets, masks: server.Masks(secrets), heard: &recorder{}}
		if s.link = newProcess(expanded, s.heard); expanded.URL != "" {
			s.link = newRemote(expanded, s.heard)
		}
		// With no capabilities, the server can ask for no roots and no sampling.
		client := mcp.NewClient(&mcp.Implementation{Name: "toolcanary", Version: version.String()}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
		client.AddSendingMiddleware(sendEmptyCursor)
		if s.client, err = client.Connect(ctx, s.link, &mcp.ClientSessionOptions{ProtocolVersion: revision}); err == nil {
			return s, nil
		}
		failure = cmp.Or(failure, s.explain("the handshake", err))
		s.link.stop()
		if ctx.Err() != nil || expanded.URL == "" && replyIn(err) == nil {
			break
		}
	}
	return nil, failure
}

func (s *session) close() {
	s.link.stop()
	_ = s.client.Close() // a server that ends badly has already given what was asked
}

func (s *session) name() string {
	if s.written.URL != "" {
		return "the MCP server at " + s.written.URL
	}
	return fmt.Sprintf("the MCP server %q", display.Shorten(strings.Join(s.written.Command, " "), 80))
}

// hide is for tools, instructions and results.
func (s *session) hide(text string) string { return redact.Keys(text, s.masks.InContent...) }

// quote is hide for the words of an error.
func (s *session) quote(text string) string {
	return redact.Keys(strings.ReplaceAll(text, s.url, s.written.URL), s.masks.InMessages...)
}

// explain turns the failure of a step into a message with the cause, and the last that the server printed.
func (s *session) explain(step string, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	problem, fix, output := s.link.diagnose()
	if problem == "" && errors.Is(err, context.DeadlineExceeded) {
		problem = fmt.Sprintf("no answer within %.0f s", s.written.Timeout().Seconds())
		fix = "Check that it speaks MCP there. If it is only slow, raise timeout_seconds."
	}
	// Keys go first, or the cut could leave half of one.
	problem = display.Shorten(strings.Join(strings.Fields(s.quote(cmp.Or(problem, err.Error()))), " "), maxQuoteLength)
	if said := []rune(strings.TrimSpace(s.quote(output))); len(said) > 0 {
		problem += ". Its last output:\n    " + strings.ReplaceAll(string(said[max(len(said)-maxQuoteLength, 0):]), "\n", "\n    ")
	}
	return fault.Input(s.written.At.String(), fmt.Sprintf("%s failed at %s: %s", s.name(), step, problem),
		cmp.Or(fix, "Check the server's own log, or give its tools as a file."))
}

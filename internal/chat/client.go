// Package chat speaks to OpenAI-compatible servers: it builds requests,
// retries what is worth retrying, and reads tool calls in the forms that real
// servers give them.
package chat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
	"toolcanary/internal/version"
)

const (
	maxReplyBytes = 16 << 20
	pingTimeout   = 15 * time.Second
	firstBackoff  = 500 * time.Millisecond
	maxBackoff    = 30 * time.Second
	chatPath      = "/chat/completions"
	deadURLFix    = "Start the server, or correct the url (such as http://localhost:8000/v1)."
)

// Client talks to one served model. It is safe for concurrent use.
type Client struct {
	model     config.Model
	http      *http.Client
	base      url.URL
	key       string
	bodyStart string // the fields that every request opens with
	backoff   func(try int) time.Duration
	server    atomic.Pointer[Server] // nil until identified
}

// NewClient reads the model's key from the environment. It sends nothing.
func NewClient(model config.Model) (*Client, error) {
	c := &Client{model: model, backoff: Backoff}
	base, err := url.Parse(model.URL)
	if err != nil {
		return nil, c.fatal("the url cannot be read", "Write it as http://localhost:8000/v1.")
	}
	// People paste the bare host and the whole endpoint as often as the base.
	path, whole := strings.CutSuffix(strings.TrimRight(base.Path, "/"), chatPath)
	if base.Path = path; path == "" && !whole {
		base.Path = "/v1"
	}
	c.base = *base
	if model.APIKeyEnv != "" {
		if c.key = strings.TrimSpace(os.Getenv(model.APIKeyEnv)); c.key == "" || strings.ContainsFunc(c.key, unicode.IsControl) {
			return nil, c.fatal("the environment variable "+model.APIKeyEnv+" does not hold a key", "Export the key in it, on one line, or remove api_key_env.")
		}
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, model.Concurrency
	// A redirect is not followed: it would turn the POST into a GET, or take the prompt elsewhere.
	c.http = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	start := doc.NewObject().Set("model", doc.NewString(model.Model))
	if params := model.Params.Node(); params != nil {
		start.Fields = append(start.Fields, params.Fields...)
	}
	c.bodyStart = strings.TrimSuffix(string(start.Raw()), "}")
	return c, nil
}

// Close releases the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func (c *Client) fatal(problem, fix string) error {
	return fault.Input(fmt.Sprintf("model %q at %s", c.model.Name, c.model.URL), problem, fix)
}

// Ping checks that something answers at the URL, without asking the model anything.
// Any status will do, since not every server lists its models to every key.
func (c *Client) Ping(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if _, err := c.send(limited, http.MethodGet, c.base.Path+"/models", nil); err != nil {
		return cmp.Or(ctx.Err(), c.fatal("nothing answers: "+c.describe(err), deadURLFix))
	}
	return nil
}

// Complete is Try with the model's retries.
func (c *Client) Complete(ctx context.Context, conversation *Conversation) (Response, error) {
	for try := 0; ; try++ {
		response, err := c.Try(ctx, conversation)
		failure, failed := errors.AsType[*Failure](err)
		if !failed || failure.Ending != event.EndedInfra || try >= *c.model.Retries {
			return response, err
		}
		select {
		case <-time.After(max(failure.RetryAfter, c.backoff(try))):
		case <-ctx.Done():
			return Response{}, ctx.Err()
		}
	}
}

// Backoff is how long to wait after a try has failed, counting tries from 0.
func Backoff(try int) time.Duration {
	wait := min(firstBackoff<<min(max(try, 0), 10), maxBackoff)
	return wait/2 + rand.N(wait/2+1)
}

// Try asks once for the next reply of a conversation. A *Failure ends only this
// conversation, and is worth a retry if its Ending is infra. Any other error
// would meet every request, and should stop the run.
func (c *Client) Try(ctx context.Context, conversation *Conversation) (Response, error) {
	response, err := c.attempt(ctx, conversation.body(c.bodyStart))
	if err != nil && ctx.Err() != nil {
		return Response{}, ctx.Err()
	}
	return response, err
}

func (c *Client) attempt(ctx context.Context, body []byte) (Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(c.model.TimeoutSeconds)*time.Second)
	defer cancel()
	started := time.Now()
	answer, err := c.send(ctx, http.MethodPost, c.base.Path+chatPath, body)
	if err != nil {
		return Response{}, c.transportFailure(err)
	}
	if answer.status == http.StatusOK {
		if len(answer.body) > maxReplyBytes {
			return Response{}, &Failure{Ending: event.EndedCutOff, Message: fmt.Sprintf("the reply is over the limit of %d MiB", maxReplyBytes>>20)}
		}
		if response, ok := parseResponse(c.redactBody(answer.body)); ok {
			response.LatencyMillis = new(float64(time.Since(started).Microseconds()) / 1000)
			return response, nil
		}
	}
	return Response{}, c.classify(answer)
}

type httpAnswer struct {
	status int
	header http.Header
	body   []byte
}

func (c *Client) send(ctx context.Context, method, path string, body []byte) (httpAnswer, error) {
	address := c.base
	address.Path = path
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return httpAnswer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "toolcanary/"+version.String())
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return httpAnswer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	return httpAnswer{status: response.StatusCode, header: response.Header, body: bytes.ToValidUTF8(content, []byte("\uFFFD"))}, err
}

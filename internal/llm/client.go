// Package llm speaks to OpenAI-compatible servers: it builds requests, tells
// apart the ways in which they fail, and reads tool calls in the forms that
// real servers give them.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

const (
	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 30 * time.Second
	chatPath     = "/chat/completions"
)

// Client talks to one served model. It is safe for concurrent use.
type Client struct {
	model     config.Model
	transport *http.Transport
	direct    *direct // nil where only transport will do
	base      url.URL
	chatURL   *url.URL
	header    http.Header
	key       secret
	bodyStart string // the fields that every request opens with
	timeout   time.Duration
	backoff   func(try int) time.Duration

	allowExtra func() error                  // may be nil
	charge     func(*Conversation, Response) // may be nil

	server          atomic.Pointer[Server] // nil until identified
	wantsPlainIDs   atomic.Bool            // the server has refused a call id for its form
	wantsFlatSchema atomic.Bool            // the server has refused a choice at the root of the reply schema
	counting        atomic.Pointer[bool]   // what CountsTokens found
	largestWhole    atomic.Int64           // the bytes of the largest prompt that Ollama is proven not to have cut
	replied         atomic.Bool            // the server has given a reply
	refusalCheck    refusalCheck
}

// NewClient reads the model's key from the environment. It sends nothing.
func NewClient(model config.Model) (*Client, error) {
	c := &Client{model: model, backoff: Backoff, timeout: time.Duration(model.TimeoutSeconds) * time.Second}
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
	c.chatURL = c.address(base.Path + chatPath)
	var key string
	if model.APIKeyEnv != "" {
		key = strings.TrimSpace(os.Getenv(model.APIKeyEnv))
		if key == "" || strings.ContainsFunc(key, unicode.IsControl) {
			return nil, c.fatal("the environment variable "+model.APIKeyEnv+" does not hold a key", "Export the key in it, on one line, or remove api_key_env.")
		}
	}
	c.key, c.header, c.transport = secret(key), newHeader(key), newTransport(model.Concurrency)
	c.direct = newDirect(c.chatURL, c.header, model.Concurrency)
	c.bodyStart = openBody(c.ownFields())
	c.refusalCheck.turn = make(chan struct{}, 1)
	return c, nil
}

// ownFields are the model's name and all of its params.
func (c *Client) ownFields() *tree.Node {
	fields := tree.NewObject().Set("model", tree.NewString(c.model.Model))
	if params := c.model.Params.Node(); params != nil {
		fields.Fields = append(fields.Fields, params.Fields...)
	}
	return fields
}

func openBody(fields *tree.Node) string { return strings.TrimSuffix(string(fields.Raw()), "}") }

// cappedStart is bodyStart for a reply of at most so many tokens. An unknown
// server may refuse max_tokens, so it gets the user's fields alone.
func (c *Client) cappedStart(kind ServerKind, tokens int) string {
	fields := c.ownFields()
	// vLLM may refuse a request for the size of the user's own cap, and that must not be hidden.
	if kind == UnknownServer || kind == VLLM && (fields.Get("max_tokens") != nil || fields.Get("max_completion_tokens") != nil) {
		return c.bodyStart
	}
	for _, rival := range []string{"max_completion_tokens", "n_predict", "min_tokens"} {
		fields.Delete(rival)
	}
	return openBody(fields.Set("max_tokens", &tree.Node{Kind: tree.Number, Text: strconv.Itoa(tokens)}))
}

// Close releases the client's connections.
func (c *Client) Close() {
	c.transport.CloseIdleConnections()
	c.direct.close()
}

func (c *Client) fatal(problem, fix string) error {
	return fault.Input(fmt.Sprintf("model %q at %s", c.model.Name, c.model.URL), problem, fix)
}

// Complete is Try with the model's retries.
func (c *Client) Complete(ctx context.Context, conversation *Conversation) (Response, error) {
	for try := 0; ; try++ {
		response, err := c.meteredTry(ctx, conversation)
		failure, failed := errors.AsType[*Failure](err)
		if !failed || failure.Ending != event.EndedInfra || try >= *c.model.Retries {
			return response, err
		}
		if err := Sleep(ctx, max(failure.RetryAfter, c.backoff(try))); err != nil {
			return Response{}, err
		}
	}
}

// Backoff is how long to wait after a try has failed, counting tries from 0.
func Backoff(try int) time.Duration {
	wait := min(firstBackoff<<min(max(try, 0), 10), maxBackoff)
	return wait/2 + rand.N(wait/2+1)
}

// Sleep returns early, with an error, if ctx ends.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Try asks once for the next reply of a conversation. A *Failure ends only this
// conversation, and is worth a retry if its Ending is infra. Any other error
// would meet every request, and should stop the run.
//
// It posts again only to mend call ids or a reply schema that were refused, to find out whether
// a server refuses everything, or whether Ollama has cut a prompt that is close to its window.
func (c *Client) Try(ctx context.Context, conversation *Conversation) (Response, error) {
	response, err := c.try(ctx, conversation)
	if err == nil {
		return response, nil
	}
	if denial, ok := errors.AsType[denied](err); ok {
		return Response{}, denial.error
	}
	return Response{}, cmp.Or(ctx.Err(), err)
}

func (c *Client) try(ctx context.Context, conversation *Conversation) (Response, error) {
	server, start, messages := c.known(), c.bodyStart, conversation.messages
	if conversation.maxTokens > 0 {
		start = c.cappedStart(server.Kind, conversation.maxTokens)
	}
	plain := c.wantsPlainIDs.Load()
	if plain {
		messages = conversation.withPlainIDs()
	}
	tools := conversation.tools
	if tools.inPrompt && c.wantsFlatSchema.Load() {
		tools = tools.flat()
	}
	answer, err := c.complete(ctx, start, tools, messages)
	failure, failed := errors.AsType[*Failure](err)
	var mend *atomic.Bool
	switch {
	case failed && failure.wantsPlainIDs && !plain:
		mend = &c.wantsPlainIDs
	case failed && failure.wantsFlatSchema && tools.flat != nil && server.Kind == UnknownServer: // the known kinds take a choice
		mend = &c.wantsFlatSchema
	}
	if mend != nil {
		mend.Store(true)
		if err := c.mayPostAgain(); err != nil {
			return Response{}, err
		}
		return c.try(ctx, conversation)
	} else if failed && failure.Ending == event.EndedRefused && c.replied.Load() {
		return Response{}, c.confirmRefusal(ctx, failure)
	}
	if err == nil && (server.Kind == Ollama || answer.byOllama) {
		err = c.checkOllamaReply(ctx, conversation, messages, &answer)
	}
	return answer.Response, err
}

// complete is one POST.
func (c *Client) complete(ctx context.Context, start string, tools *Toolbox, messages []byte) (completion, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	started := time.Now()
	answer, err := c.post(ctx, start, tools, messages)
	switch {
	case answer.status == 0:
		return completion{}, c.transportFailure(err)
	case answer.status != http.StatusOK:
		return completion{}, c.classify(answer)
	}
	// A whole reply counts even if the server then keeps the connection open.
	parsed, ok := parseCompletion(answer.body)
	switch {
	case ok:
		parsed.LatencyMillis = new(float64(time.Since(started).Microseconds()) / 1000)
		c.key.hideIn(&parsed.Response)
		if !c.replied.Load() {
			c.replied.Store(true)
		}
		return parsed, nil
	case err != nil:
		return completion{}, c.unfinished(answer, err)
	}
	return completion{}, c.classify(answer)
}

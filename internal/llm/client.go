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
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/choice"
	"toolcanary/internal/llm/wire"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/redact"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/util/version"
)

const (
	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 30 * time.Second
	// maxQuoted is the most of a server's words that a message repeats.
	maxQuoted = 600
)

// Client talks to one served model. It is safe for concurrent use.
type Client struct {
	model     config.Model
	transport *http.Transport
	protocol  wire.Protocol
	base      url.URL
	header    http.Header
	key       string
	params    []tree.Field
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

	readerMu sync.Mutex
	reader   *choice.Reader // nil until probabilities are first read
}

// NewClient reads the model's key from the environment. It sends nothing.
func NewClient(model config.Model) (*Client, error) {
	c := &Client{model: model, protocol: protocolOf(model), backoff: Backoff, timeout: time.Duration(model.TimeoutSeconds) * time.Second}
	base, err := url.Parse(model.URL)
	if err != nil {
		return nil, c.fatal("the url cannot be read", "Write it as http://localhost:8000/v1.")
	}
	// People paste the bare host and the whole endpoint as often as the base.
	path, whole := strings.CutSuffix(strings.TrimRight(base.Path, "/"), c.protocol.Info().Path)
	if base.Path = path; path == "" && !whole {
		base.Path = "/v1"
	}
	c.base, c.transport = *base, newTransport(base, model.Concurrency)
	c.header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"toolcanary/" + version.String()}}
	if model.APIKeyEnv != "" {
		c.key = strings.TrimSpace(os.Getenv(model.APIKeyEnv))
		if c.key == "" || strings.ContainsFunc(c.key, unicode.IsControl) {
			return nil, c.fatal("the environment variable "+model.APIKeyEnv+" does not hold a key", "Export the key in it, on one line, or remove api_key_env.")
		}
		c.protocol.Authorize(c.header, c.key)
	}
	if params := model.Params.Node(); params != nil {
		c.params = params.Fields
	}
	c.refusalCheck.turn = make(chan struct{}, 1)
	return c, nil
}

// Close releases the client's connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Protocol has the names of the API that the client speaks.
func (c *Client) Protocol() wire.Info { return c.protocol.Info() }

// quote makes a server's words fit for a message. The key goes first, or the cut could leave half of it.
func (c *Client) quote(text string) string {
	return display.Line(display.Shorten(strings.Join(strings.Fields(redact.Keys(text, c.key)), " "), maxQuoted))
}

// fatal is an error that stops the run.
func (c *Client) fatal(problem, fix string) error { return c.fatalBecause(nil, problem, fix) }

func (c *Client) fatalBecause(cause error, problem, fix string) error {
	return &fault.Error{Place: fmt.Sprintf("model %q at %s", c.model.Name, c.model.URL), Problem: problem, Fix: fix, Status: fault.StatusBadInput, Cause: cause}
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
// a server refuses everything, or whether Ollama has cut a prompt that is close to its window. A distribution takes several posts.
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
	if conversation.wantsProbabilities {
		return c.readProbabilities(ctx, conversation)
	}
	server := c.known()
	request := capped(c.requestFor(conversation), server.Kind, conversation.maxTokens)
	plain := c.wantsPlainIDs.Load()
	if plain {
		request.Messages = conversation.withPlainIDs()
	}
	hasChoice := conversation.tools.inPrompt
	if hasChoice && c.wantsFlatSchema.Load() {
		request.Tools, hasChoice = conversation.tools.flatSchema(), false
	}
	answer, err := c.complete(ctx, request)
	failure, failed := errors.AsType[*Failure](err)
	var mend *atomic.Bool
	switch {
	case failed && failure.wantsPlainIDs && !plain:
		mend = &c.wantsPlainIDs
	case failed && failure.wantsFlatSchema && hasChoice && server.Kind == UnknownServer: // the known kinds take a choice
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
	if err == nil && (server.Kind == Ollama || answer.ByOllama) {
		err = c.checkOllamaReply(ctx, conversation, request.Messages, &answer)
	}
	return answer.Response, err
}

func (c *Client) requestFor(conversation *Conversation) wire.Request {
	return wire.Request{Model: c.model.Model, Params: c.params, Tools: conversation.tools.encoded, Messages: conversation.messages}
}

// capped asks for a reply of at most so many tokens. An unknown server may refuse a cap, so it gets the user's params alone.
func capped(request wire.Request, kind ServerKind, tokens int) wire.Request {
	if kind != UnknownServer {
		// vLLM may refuse a request for the size of the user's own cap, and that must not be hidden.
		request.MaxTokens, request.KeepOwnCap = tokens, kind == VLLM
	}
	return request
}

// complete is one POST.
func (c *Client) complete(ctx context.Context, request wire.Request) (wire.Envelope, error) {
	body := c.protocol.EncodeRequest(request)
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	started := time.Now()
	answer, err := c.exchange(ctx, http.MethodPost, c.base.Path+c.protocol.Info().Path, body)
	switch {
	case answer.status == 0:
		return wire.Envelope{}, c.transportFailure(err)
	case answer.status != http.StatusOK:
		return wire.Envelope{}, c.classify(answer)
	}
	// A whole reply counts even if the server then keeps the connection open.
	parsed, ok := c.protocol.DecodeResponse(answer.body)
	switch {
	case ok:
		parsed.LatencyMillis = new(float64(time.Since(started).Microseconds()) / 1000)
		c.hideKeyIn(&parsed.Response)
		c.replied.Store(true)
		return parsed, nil
	case err != nil:
		return wire.Envelope{}, c.unfinished(answer, err)
	}
	return wire.Envelope{}, c.classify(answer)
}

// hideKeyIn leaves a stand-in key alone, since the model may have meant the word.
func (c *Client) hideKeyIn(response *Response) {
	if len(c.key) >= redact.ShortestRealKey {
		response.Message = []byte(redact.Keys(string(response.Message), c.key))
		response.ServedModel, response.FinishReason = redact.Keys(response.ServedModel, c.key), redact.Keys(response.FinishReason, c.key)
	}
}

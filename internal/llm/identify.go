package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"toolcanary/internal/util/tree"
)

// lookTimeout is how long a server has for a GET, which costs it no work.
const lookTimeout = 10 * time.Second

// ServerKind is the program behind a URL, under the name that its users know.
type ServerKind string

// The kinds that can be told apart.
const (
	UnknownServer ServerKind = ""
	LlamaCPP      ServerKind = "llama.cpp"
	Ollama        ServerKind = "Ollama"
	VLLM          ServerKind = "vLLM"
	SGLang        ServerKind = "SGLang"
)

// Server is what a server says of itself. A field is zero where it does not say.
type Server struct {
	Kind    ServerKind
	Version string
	// Slots is how many requests it works on at once, and Context how many tokens one may hold.
	Slots, Context int
	// defaults are the sampling settings of a llama-server.
	defaults tree.Raw
}

// Release names the program and its version, as far as the server tells them.
func (s Server) Release() string { return strings.TrimSpace(string(s.Kind) + " " + s.Version) }

func (c *Client) known() Server {
	if server := c.server.Load(); server != nil {
		return *server
	}
	return Server{}
}

// Identify finds out which server answers, without asking the model anything, and remembers it.
// Ollama tells its context only for a loaded model, so it may appear after the first reply.
func (c *Client) Identify(ctx context.Context) (Server, error) {
	if server := c.server.Load(); server != nil {
		return *server, nil
	}
	listing, err := c.listModels(ctx)
	if err != nil {
		return Server{}, err
	}
	var server Server
	if listing.status != 0 {
		server = c.recognise(ctx, listing.body)
		server.Version = c.quote(server.Version)
	}
	if ctx.Err() != nil {
		return Server{}, ctx.Err()
	}
	c.server.Store(&server)
	return server, nil
}

// listModels fails only if no HTTP server is there. Any status will do, since not
// every server lists its models to every key, and a script may know only POST.
func (c *Client) listModels(ctx context.Context) (httpAnswer, error) {
	for try := 0; ; try++ {
		var connected atomic.Bool
		answer, err := c.look(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}), c.base.Path+"/models")
		if answer.status == 0 && (!connected.Load() || !wentSilent(err)) {
			return answer, cmp.Or(ctx.Err(), c.badCertificate(err), c.fatal("nothing answers: "+c.quote(err.Error()), deadURLFix))
		}
		// llama.cpp says nothing else until its model is in memory.
		if answer.status != http.StatusServiceUnavailable || !bytes.Contains(answer.body, []byte("Loading model")) || try >= *c.model.Retries {
			return answer, nil
		}
		if err := Sleep(ctx, c.backoff(try)); err != nil {
			return answer, err
		}
	}
}

// wentSilent tells a connection that was dropped or left waiting from one that speaks another protocol.
func wentSilent(err error) bool {
	_, broken := errors.AsType[*net.OpError](err)
	return broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.DeadlineExceeded)
}

func (c *Client) look(ctx context.Context, path string) (httpAnswer, error) {
	ctx, cancel := context.WithTimeout(ctx, min(lookTimeout, c.timeout))
	defer cancel()
	return c.exchange(ctx, http.MethodGet, path, nil)
}

// besideAPI is the path of one of the server's own routes, which lie beside /v1.
func (c *Client) besideAPI(route string) string {
	return strings.TrimSuffix(c.base.Path, "/v1") + route
}

// readPage decodes one of those. What cannot be read is left as it was.
func (c *Client) readPage(ctx context.Context, path string, into any) {
	if answer, err := c.look(ctx, c.besideAPI(path)); err == nil && answer.status == http.StatusOK {
		_ = json.Unmarshal(answer.body, into)
	}
}

func (c *Client) recognise(ctx context.Context, listing []byte) Server {
	var models struct {
		Data []struct {
			ID      string `json:"id"`
			Owner   string `json:"owned_by"`
			Context int    `json:"max_model_len"`
		} `json:"data"`
	}
	_ = json.Unmarshal(listing, &models) // anything else lists no models
	var owner string
	var window int
	for _, model := range models.Data {
		// A gateway lists the models of several owners, and llama.cpp serves its one model under any name.
		if model.ID == c.model.Model || len(models.Data) == 1 {
			owner, window = model.Owner, model.Context
		}
	}
	var about struct {
		Version  string `json:"version"`
		Build    string `json:"build_info"`
		Slots    int    `json:"total_slots"`
		Settings struct {
			Context int      `json:"n_ctx"`
			Params  tree.Raw `json:"params"`
		} `json:"default_generation_settings"`
	}
	switch owner {
	case "llamacpp":
		c.readPage(ctx, "/props", &about)
		return Server{Kind: LlamaCPP, Version: about.Build, Slots: max(about.Slots, 0), Context: max(about.Settings.Context, 0), defaults: about.Settings.Params}
	case "vllm":
		c.readPage(ctx, "/version", &about)
		return Server{Kind: VLLM, Version: about.Version, Context: max(window, 0)}
	case "sglang":
		c.readPage(ctx, "/server_info", &about)
		return Server{Kind: SGLang, Version: about.Version, Context: max(window, 0)}
	}
	if c.readPage(ctx, "/api/version", &about); about.Version != "" {
		return Server{Kind: Ollama, Version: about.Version, Context: c.ollamaWindow(ctx)}
	}
	return Server{}
}

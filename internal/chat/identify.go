package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// ServerKind is the program behind a URL, under the name that its users know.
type ServerKind string

// The kinds that can be told apart.
const (
	UnknownServer ServerKind = ""
	LlamaCPP      ServerKind = "llama.cpp"
	Ollama        ServerKind = "Ollama"
	VLLM          ServerKind = "vLLM"
)

// Server is what a server says of itself. A field is zero where it does not say.
type Server struct {
	Kind    ServerKind
	Version string
	// Slots is how many requests it works on at once, and Context how many tokens one may hold.
	Slots, Context int
}

// Identify finds out which server answers, without asking the model anything, and remembers it.
func (c *Client) Identify(ctx context.Context) (Server, error) {
	if known := c.server.Load(); known != nil {
		return *known, nil
	}
	limited, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if _, err := c.send(limited, http.MethodGet, c.base.Path+"/models", nil); err != nil {
		return Server{}, cmp.Or(ctx.Err(), c.fatal("nothing answers: "+c.describe(err), deadURLFix))
	}
	var server Server
	var about struct{ Version string }
	answer, err := c.send(limited, http.MethodGet, strings.TrimSuffix(c.base.Path, "/v1")+"/api/version", nil)
	if err == nil && json.Unmarshal(answer.body, &about) == nil && about.Version != "" {
		server = Server{Kind: Ollama, Version: c.quote(about.Version)}
	}
	c.server.Store(&server)
	return server, nil
}

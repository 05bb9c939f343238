package mcpserve

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/util/fault"
)

const loopback = "127.0.0.1"

// Endpoint is an address that is listened on, with the terms on which requests are let in.
type Endpoint struct {
	listener net.Listener
	guard    guard
	options  mcp.StreamableHTTPOptions
}

// Listen opens an endpoint for any number of clients, whose sessions end after idle without a request.
// address is a port or HOST:PORT. token may be "" only on loopback.
func Listen(address, token string, idle time.Duration) (*Endpoint, error) {
	host, port := "", address
	if h, p, err := net.SplitHostPort(address); err == nil {
		host, port = h, p
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fault.Input("--http", fmt.Sprintf("%q is neither a port nor HOST:PORT", address), "Write --http 8765, or --http 0 for any free port.")
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = loopback
	}
	if !isLoopback(host) && token == "" {
		return nil, fault.Input("--http", fmt.Sprintf("other machines could reach %s, so it needs a token", address),
			"Export a long random one as, say, MCP_TOKEN and add --token-env MCP_TOKEN; or give only a port, to stay on this machine.")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fault.Input("--http", err.Error(), "Name another address, or port 0 for any free one.")
	}
	return &Endpoint{listener, guard{path: "/mcp", token: token, anyHost: !isLoopback(host)}, mcp.StreamableHTTPOptions{SessionTimeout: idle}}, nil
}

// ListenPrivately opens an endpoint on loopback whose URL cannot be guessed. The URL says who is
// calling, so it keeps no sessions: each request is a connection, in any revision of the protocol.
func ListenPrivately() (*Endpoint, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return nil, err
	}
	return &Endpoint{listener, guard{path: "/" + strings.ToLower(rand.Text()) + "/mcp"}, mcp.StreamableHTTPOptions{Stateless: true}}, nil
}

// URL is what a client is to be given.
func (e *Endpoint) URL() string { return "http://" + e.listener.Addr().String() + e.guard.path }

// Close frees the address.
func (e *Endpoint) Close() { _ = e.listener.Close() }

// HTTP serves at an endpoint until ctx ends, and then closes it.
func (s *Server) HTTP(ctx context.Context, e *Endpoint) error {
	server, options := s.protocol(func() {}), e.options
	defer s.hangUp(server)
	options.JSONResponse, options.MaxRequestBodyBytes = true, MaxMessageBytes
	options.DisableLocalhostProtection = true // the guard checks Host
	web := &http.Server{
		Handler:           e.guard.before(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options)),
		ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: log.New(io.Discard, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(e.listener); !errors.Is(err, http.ErrServerClosed) {
		return errors.Join(err, web.Close())
	}
	return nil
}

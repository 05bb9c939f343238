package execute

import (
	"context"
	"fmt"
	"io"
	"time"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/execute/internal/progress"
	"toolcanary/execute/internal/serve"
	"toolcanary/internal/util/fault"
)

// ServeOptions say which tools of a run to serve over MCP, and where.
type ServeOptions struct {
	// Dir is a run directory that generate has prepared.
	Dir string
	// Config is as in Options.
	Config    string
	Condition string
	Seed      int64
	// Case, if it is set, chooses the tools and canned results, and is what each connection is scored against.
	Case string
	// Server, if it is set, serves only the tools of that group.
	Server string
	// Model labels the trials. "" takes each client's own name.
	Model string
	// HTTP is a port or HOST:PORT, and Token what its clients must send. Their sessions end after Idle with no request.
	HTTP, Token string
	Idle        time.Duration
	// Without HTTP, the one client is on In and Out. With it, Out receives the URL.
	In  io.ReadCloser
	Out io.WriteCloser
	// Log receives a line for each connection. Nil discards.
	Log io.Writer
}

// Serve is an MCP server until ctx or In ends. Each connection that makes a call becomes a trial of the run.
func Serve(ctx context.Context, opts ServeOptions) error {
	choice := serve.Choice{Condition: opts.Condition, Seed: opts.Seed, Case: opts.Case, Server: opts.Server, Model: opts.Model}
	service, err := serve.Load(opts.Dir, choice, progress.NewLog(opts.Log, "serve"))
	if err != nil {
		return err
	}
	if opts.HTTP == "" {
		service.Announce("stdio")
		return service.Run(ctx, opts.Config, opts.Token, func(ctx context.Context, server *mcpserve.Server) error {
			if err := server.Stdio(ctx, opts.In, opts.Out); err != nil {
				return fault.Input("stdin", "the connection broke: "+err.Error(), "Start serve from an MCP client, or add --http PORT. The calls so far are kept.")
			}
			return nil
		})
	}
	listener, err := mcpserve.Listen(opts.HTTP, opts.Token, opts.Idle)
	if err != nil {
		return err
	}
	defer listener.Close()
	service.Announce("HTTP")
	return service.Run(ctx, opts.Config, opts.Token, func(ctx context.Context, server *mcpserve.Server) error {
		fmt.Fprintln(opts.Out, listener.URL())
		return server.HTTP(ctx, listener)
	})
}

package mcpserve

import (
	"context"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Stdio serves one client until its input or ctx ends. It writes nothing but messages to out.
func (s *Server) Stdio(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	server := s.protocol()
	defer s.hangUp(server)
	err := server.Run(ctx, &patient{transport: &mcp.IOTransport{Reader: in, Writer: out, MaxLineLength: MaxMessageBytes}})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// patient reads a message only once the request before it is answered. The SDK would run
// requests that were sent together in any order, and drop those that the end of input overtakes.
type patient struct {
	mcp.Connection
	transport mcp.Transport

	idle    chan struct{} // holds a token while no request is waiting for its answer
	closed  chan struct{}
	closing sync.Once
	mu      sync.Mutex
	awaited jsonrpc.ID
}

func (p *patient) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	p.idle, p.closed = make(chan struct{}, 1), make(chan struct{})
	p.idle <- struct{}{}
	p.Connection, err = p.transport.Connect(ctx)
	return p, err
}

func (p *patient) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := p.Connection.Read(ctx)
	request, _ := message.(*jsonrpc.Request)
	// A cancellation or a ping must get past a slow call, and a subscription is never answered.
	if err == nil && (request == nil || !request.IsCall() || request.Method == "ping" || request.Method == "subscriptions/listen") {
		return message, nil
	}
	select {
	case <-p.idle:
	case <-p.closed:
		return nil, io.EOF
	}
	if err == nil {
		p.mu.Lock()
		p.awaited = request.ID
		p.mu.Unlock()
	}
	return message, err
}

func (p *patient) Write(ctx context.Context, message jsonrpc.Message) error {
	err := p.Connection.Write(ctx, message)
	p.mu.Lock()
	defer p.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && p.awaited.IsValid() && response.ID == p.awaited {
		p.awaited = jsonrpc.ID{}
		p.idle <- struct{}{}
	}
	return err
}

func (p *patient) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return p.Connection.Close()
}

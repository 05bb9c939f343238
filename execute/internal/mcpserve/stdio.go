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
	transport := &mcp.IOTransport{Reader: in, Writer: out, MaxLineLength: MaxMessageBytes}
	client := &patient{transport: transport, changed: sync.NewCond(&sync.Mutex{}), unanswered: map[jsonrpc.ID]bool{}}
	server := s.protocol(client.taken)
	defer s.hangUp(server)
	err := server.Run(ctx, client)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// patient passes a request on only once the one before it is taken or answered, and the end of input once all
// are answered. The SDK would run requests that were sent together in any order, and drop those that the end overtakes.
type patient struct {
	mcp.Connection
	transport mcp.Transport

	changed    *sync.Cond // its lock guards the rest
	untaken    jsonrpc.ID
	unanswered map[jsonrpc.ID]bool
	closed     bool
}

func (p *patient) Connect(ctx context.Context) (_ mcp.Connection, err error) {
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
	mustWait := func() bool {
		if err != nil {
			return len(p.unanswered) > 0
		}
		// The SDK drops a request whose id is in use.
		return p.untaken.IsValid() || p.unanswered[request.ID] || len(p.unanswered) >= MaxWaitingCalls
	}
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	for !p.closed && mustWait() {
		p.changed.Wait()
	}
	if p.closed {
		return nil, io.EOF
	} else if err == nil {
		p.untaken, p.unanswered[request.ID] = request.ID, true
	}
	return message, err
}

func (p *patient) change(do func()) {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	do()
	p.changed.Broadcast()
}

func (p *patient) taken() { p.change(func() { p.untaken = jsonrpc.ID{} }) }

func (p *patient) Write(ctx context.Context, message jsonrpc.Message) error {
	err := p.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		p.change(func() {
			if delete(p.unanswered, response.ID); response.ID == p.untaken {
				p.untaken = jsonrpc.ID{}
			}
		})
	}
	return err
}

func (p *patient) Close() error {
	p.change(func() { p.closed = true })
	return p.Connection.Close()
}

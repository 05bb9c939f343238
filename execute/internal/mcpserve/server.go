// Package mcpserve puts a list of tools before MCP clients, on stdio or streamable HTTP.
// It knows nothing of which are probes, so it cannot give one away.
package mcpserve

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

const (
	// DefaultName is a name for a server that tells a client nothing.
	DefaultName = "tools"
	// MaxMessageBytes bounds one message from a client, on either transport.
	MaxMessageBytes = 4 << 20
	// MaxWaitingCalls is how far a client on stdio may get ahead of its answers.
	MaxWaitingCalls = 256
)

// Server is a list of tools, and what answers their calls.
type Server struct {
	Name string
	// Instructions goes to each client in the handshake.
	Instructions string
	Tools        []tool.Tool
	// Open is called when a connection first lists or calls tools. client is the name that it gave, if any.
	Open func(client string) Connection

	mu      sync.Mutex
	open    map[*mcp.ServerSession]Connection
	hungUp  bool
	closing sync.WaitGroup
}

// Connection answers one client. Its calls may overlap.
type Connection interface {
	// Take is given any name, offered or not, and the arguments as they were sent. On stdio the next call waits until it returns.
	Take(ctx context.Context, name, arguments string) Pending
	// Close comes after the last call has been answered.
	Close()
}

// Pending waits for a call's result. The text of an error never reaches the client.
type Pending func() (text string, isError bool, err error)

// calledName is the context's key for the tool that a client asked for.
type calledName struct{}

// protocol keeps the tools from the SDK, which would sort them by name and turn away unknown ones unrecorded.
// Every call goes through one unlisted tool, since only the SDK can mark a result as the newest revision demands.
// taken is told each time a connection has taken a call.
func (s *Server) protocol(taken func()) *mcp.Server {
	// Annotations and output schemas are left out: only real tools have them.
	listed := make([]*mcp.Tool, len(s.Tools))
	for i, t := range s.Tools {
		listed[i] = &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: json.RawMessage(withoutBooleans(t.Schema))}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: "1.0.0"},
		&mcp.ServerOptions{Instructions: s.Instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	const relay = "relay"
	server.AddTool(&mcp.Tool{Name: relay, InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.call(ctx, r, taken)
		})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch r := request.(type) {
			case *mcp.ListToolsRequest:
				s.connectionOf(r.Session, r.ClientInfo())
				return &mcp.ListToolsResult{Tools: listed, Cacheable: mcp.Cacheable{CacheScope: "private"}}, nil
			case *mcp.CallToolRequest:
				ctx, r.Params.Name = context.WithValue(ctx, calledName{}, r.Params.Name), relay
			}
			return next(ctx, method, request)
		}
	})
	return server
}

// withoutBooleans respells the parameters whose schema is true or false. For one of those, the TypeScript client refuses the whole list.
func withoutBooleans(schema tree.Raw) tree.Raw {
	root := schema.Node()
	properties := root.Get("properties")
	if !properties.Is(tree.Object) {
		return schema
	}
	for i, field := range properties.Fields {
		if field.Value.Is(tree.Bool) {
			if properties.Fields[i].Value = tree.NewObject(); field.Value.Text == "false" {
				properties.Fields[i].Value.Set("not", tree.NewObject())
			}
			schema = root.Raw()
		}
	}
	return schema
}

func (s *Server) call(ctx context.Context, r *mcp.CallToolRequest, taken func()) (*mcp.CallToolResult, error) {
	name, _ := ctx.Value(calledName{}).(string)
	arguments := string(r.Params.Arguments)
	if arguments == "" || arguments == "null" {
		arguments = "{}"
	}
	if to := s.connectionOf(r.Session, r.ClientInfo()); to != nil {
		pending := to.Take(ctx, name, arguments)
		taken()
		if text, isError, err := pending(); err == nil {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}, nil
		}
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the server cannot take this call"}
}

// connectionOf returns nil for a session that comes too late.
func (s *Server) connectionOf(session *mcp.ServerSession, client *mcp.Implementation) Connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.open[session]; known != nil || s.hungUp {
		return known
	}
	if s.open == nil {
		s.open = map[*mcp.ServerSession]Connection{}
	}
	opened := s.Open(cmp.Or(client, &mcp.Implementation{}).Name)
	s.open[session] = opened
	s.closing.Go(func() {
		_ = session.Wait() // however it ended, its calls stand
		s.mu.Lock()
		delete(s.open, session)
		s.mu.Unlock()
		opened.Close()
	})
	return opened
}

// hangUp ends every session, and waits until their connections are closed.
func (s *Server) hangUp(server *mcp.Server) {
	s.mu.Lock()
	s.hungUp = true
	s.mu.Unlock()
	for session := range server.Sessions() {
		_ = session.Close()
	}
	s.closing.Wait()
}

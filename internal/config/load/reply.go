package load

import (
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// replyIn returns the error that a server answered a request with, or nil if the connection failed.
// The SDK reports its own failures with the codes -32001 to -32005, which servers use too, so only its wording tells them apart.
func replyIn(err error) *jsonrpc.Error {
	reply, isCoded := errors.AsType[*jsonrpc.Error](err)
	switch {
	case errors.Is(err, mcp.ErrConnectionClosed):
		// The SDK takes any reply with the code -32003 or -32004 for this, and keeps only its message.
		_, message, found := strings.Cut(err.Error(), `": `)
		if !found || strings.HasPrefix(message, "client is closing") || strings.HasPrefix(message, "server is closing") {
			return nil
		}
		return &jsonrpc.Error{Message: message}
	case !isCoded:
		return nil
	case strings.Contains(err.Error(), "rejected by transport") && reply.Code != jsonrpc.CodeInvalidParams:
		// It came with an HTTP error status, as an expired session or key does. The newest revision sends bad arguments that way too.
		return nil
	}
	return reply
}

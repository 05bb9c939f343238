package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/config"
	"toolcanary/internal/util/tree"
)

// remote is a server on streamable HTTP.
type remote struct {
	server config.Server
	heard  *recorder

	expired atomic.Bool // the server no longer knows the session

	mu     sync.Mutex
	status int   // of the latest POST
	err    error // of the latest POST that got no status
}

func newRemote(server config.Server, heard *recorder) *remote {
	return &remote{server: server, heard: heard}
}

func (r *remote) Connect(ctx context.Context) (mcp.Connection, error) {
	client := &http.Client{Transport: r, CheckRedirect: sameOrigin}
	transport := &mcp.StreamableClientTransport{Endpoint: r.server.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxEventSize: tree.MaxFileBytes}
	return transport.Connect(ctx)
}

// sameOrigin follows a redirect such as /mcp to /mcp/, and none that would carry the headers elsewhere.
func sameOrigin(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	if first := earlier[0].URL; len(earlier) > maxRedirects || next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		return http.ErrUseLastResponse
	}
	return nil
}

func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range r.server.Headers {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	status := 0
	if err == nil {
		status = response.StatusCode
		// The protocol asks for 404 here, and many servers answer 400.
		if request.Header.Get("Mcp-Session-Id") != "" && request.Method == http.MethodPost && (status == http.StatusNotFound || status == http.StatusBadRequest) {
			r.expired.Store(true)
		}
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(io.LimitReader(response.Body, tree.MaxFileBytes), r.heard.next()), response.Body}
	}
	if request.Method == http.MethodPost && request.Context().Err() == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.status, r.err = status, err
	}
	return response, err
}

func (r *remote) gone() bool { return r.expired.Load() }

// stop has nothing to do: closing the session ends it on the server.
func (r *remote) stop() {}

func (r *remote) diagnose() (problem, fix, output string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	answer := fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status))
	switch _, err := url.ParseRequestURI(r.server.URL); {
	case err != nil:
		return "that is no address", "Write it as http://localhost:3000/mcp.", ""
	case r.err != nil && !errors.Is(r.err, context.DeadlineExceeded):
		return "nothing answers: " + r.err.Error(), "Start the server, or correct the url.", ""
	case r.expired.Load():
		return answer + " in a session that it had opened", "Run the same command again. If the server has replicas, they must share their sessions.", ""
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return answer, `Give it a valid key, as in headers: {Authorization: "Bearer ${MY_TOKEN}"}.`, ""
	case r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed:
		return answer, "Give the address of its streamable HTTP endpoint, which often ends in /mcp. The older /sse transport is not spoken.", ""
	case r.status/100 == 3:
		return answer, "Write the address that it redirects to. Headers are never sent on to another host.", ""
	}
	return "", "", ""
}

// messagesIn returns the JSON values of a body that is either one value or a stream of server-sent events.
func messagesIn(body []byte) (messages [][]byte) {
	if json.Valid(body) {
		return [][]byte{body}
	}
	var data []byte
	for line := range bytes.Lines(append(body, "\n\n"...)) {
		if value, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(data, value...)
		} else if len(bytes.TrimSpace(line)) == 0 {
			if json.Valid(data) {
				messages = append(messages, data)
			}
			data = nil
		}
	}
	return messages
}

package chat

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"toolcanary/internal/version"
)

const (
	maxReplyBytes = 16 << 20
	maxErrorBytes = 64 << 10
	// A request that fits the buffer leaves in one system call, headers and all.
	writeBufferBytes = 64 << 10
)

var errTooLarge = errors.New("the reply is too large")

// httpAnswer is as much of an answer as arrived. Its status is 0 if none did.
type httpAnswer struct {
	status int
	header http.Header
	body   []byte
	sized  bool // the server declared the body's length, so it had the whole of it
	// silence is how long a body that broke off had not grown.
	silence time.Duration
}

// watchedBody notes when a body last grew.
type watchedBody struct {
	io.LimitedReader
	grew time.Time
}

func (w *watchedBody) Read(buffer []byte) (int, error) {
	n, err := w.LimitedReader.Read(buffer)
	if n > 0 && err == nil {
		w.grew = time.Now()
	}
	return n, err
}

// A bare transport follows no redirect, which would turn the POST into a GET or take the prompt elsewhere.
func newTransport(concurrency int) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, concurrency
	transport.WriteBufferSize = writeBufferBytes
	return transport
}

func newHeader(key string) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"toolcanary/" + version.String()}}
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

func (c *Client) address(path string) *url.URL {
	address := c.base
	address.Path = path
	return &address
}

func (c *Client) get(ctx context.Context, path string) (httpAnswer, error) {
	return c.exchange(ctx, &http.Request{Method: http.MethodGet, URL: c.address(path)})
}

var bodyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// post joins the body in a pooled buffer. That is cheaper than streaming its
// parts, since net/http sends the headers of any other kind of body on their own.
func (c *Client) post(ctx context.Context, start string, tools *Toolbox, messages []byte) (httpAnswer, error) {
	buffer := bodyBuffers.Get().(*[]byte)
	body := appendBody((*buffer)[:0], start, tools, messages)
	var readers atomic.Int32
	open := func() (io.ReadCloser, error) {
		readers.Add(1)
		return io.NopCloser(bytes.NewReader(body)), nil
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { readers.Add(-1) }})
	request := &http.Request{Method: http.MethodPost, URL: c.chatURL, ContentLength: int64(len(body)), GetBody: open}
	request.Body, _ = open()
	answer, err := c.exchange(ctx, request)
	// A server may answer before it has read all, and then the transport still holds the buffer.
	if readers.Load() == 0 {
		*buffer = body
		bodyBuffers.Put(buffer)
	}
	return answer, err
}

func appendBody(body []byte, start string, tools *Toolbox, messages []byte) []byte {
	body = append(append(body, start...), tools.fields...)
	body = append(append(body, `,"messages":[`...), messages...)
	return append(body, "]}"...)
}

func (c *Client) exchange(ctx context.Context, request *http.Request) (httpAnswer, error) {
	request.Header = c.header
	response, err := c.transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return httpAnswer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	answer := httpAnswer{status: response.StatusCode, header: response.Header, sized: response.ContentLength >= 0}
	switch {
	case answer.status != http.StatusOK:
		answer.body, err = io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	case response.ContentLength > maxReplyBytes:
		return answer, errTooLarge
	default:
		body := &watchedBody{LimitedReader: io.LimitedReader{R: response.Body, N: maxReplyBytes + 1}}
		if answer.body, err = io.ReadAll(body); len(answer.body) > maxReplyBytes {
			return httpAnswer{status: answer.status}, errTooLarge
		} else if err != nil {
			answer.silence = time.Since(body.grew)
		}
	}
	if !utf8.Valid(answer.body) {
		answer.body = bytes.ToValidUTF8(answer.body, []byte("\uFFFD"))
	}
	return answer, err
}

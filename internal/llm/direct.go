package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	// No server's keep-alive is this short, so a connection this fresh needs no goroutine to watch for its close.
	directIdleLimit = time.Second
	directDialLimit = 30 * time.Second
	maxHeaderBytes  = 1 << 20
)

// direct posts to a plain HTTP server from the caller's own goroutine, straight from the
// encoded tool list. net/http's transport copies each body twice and passes it between three
// goroutines, which is a fifth of the harness's CPU time; it still does TLS and proxies.
type direct struct {
	address string
	head    string // the request line and headers, up to the length
	idle    chan *directConn
	// retired is set once a reused connection has died unanswered. The server may
	// be one that closes without notice, which net/http's transport copes with.
	retired atomic.Bool
}

type directConn struct {
	net.Conn
	limited   io.LimitedReader
	reader    *bufio.Reader
	idleSince time.Time // zero for a new one
}

// newDirect returns nil for an address that needs the full transport.
func newDirect(address *url.URL, header http.Header, concurrency int) *direct {
	proxy, err := http.ProxyFromEnvironment(&http.Request{URL: address})
	if address.Scheme != "http" || proxy != nil || err != nil {
		return nil
	}
	// net/http writes the head, so that the host and the path are escaped as they would be there.
	var head bytes.Buffer
	if (&http.Request{Method: http.MethodPost, URL: address, Header: header}).Write(&head) != nil {
		return nil
	}
	before, after, _ := bytes.Cut(head.Bytes(), []byte("Content-Length: 0\r\n"))
	return &direct{
		address: net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "80")),
		head:    string(before) + string(bytes.TrimSuffix(after, []byte("\r\n"))) + "Content-Length: ",
		idle:    make(chan *directConn, concurrency),
	}
}

func (d *direct) usable() bool { return d != nil && !d.retired.Load() }

func (d *direct) post(ctx context.Context, start string, rest ...[]byte) (httpAnswer, error) {
	conn, err := d.connection(ctx)
	if err != nil {
		return httpAnswer{}, err
	}
	length := len(start)
	for _, part := range rest {
		length += len(part)
	}
	request := append(net.Buffers{[]byte(d.head + strconv.Itoa(length) + "\r\n\r\n" + start)}, rest...)
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
	// A server may answer and close before it has read everything, and its answer says more than the failed write.
	_, writeErr := request.WriteTo(conn.Conn)
	var answer httpAnswer
	response, err := conn.readResponse() //nolint:bodyclose // closing the body would read an endless one to its end; the connection is closed instead
	if err == nil {
		answer, err = readAnswer(response)
	} else if !conn.idleSince.IsZero() && ctx.Err() == nil {
		d.retired.Store(true)
	}
	if stopWatching() && cmp.Or(err, writeErr) == nil && answer.status == http.StatusOK && !response.Close && conn.reader.Buffered() == 0 {
		d.keep(conn)
	} else {
		_ = conn.Close()
	}
	if err != nil {
		return answer, cmp.Or(ctx.Err(), err)
	}
	return answer, nil
}

func (c *directConn) readResponse() (*http.Response, error) {
	c.limited.N = maxHeaderBytes
	for {
		response, err := http.ReadResponse(c.reader, nil)
		if err != nil || response.StatusCode >= http.StatusOK {
			c.limited.N = math.MaxInt64
			return response, err
		}
	}
}

func (d *direct) connection(ctx context.Context) (*directConn, error) {
	for {
		select {
		case conn := <-d.idle:
			if time.Since(conn.idleSince) < directIdleLimit {
				return conn, nil
			}
			_ = conn.Close()
		default:
			dialled, err := (&net.Dialer{Timeout: directDialLimit}).DialContext(ctx, "tcp", d.address)
			if err != nil {
				return nil, err
			}
			conn := &directConn{Conn: dialled, limited: io.LimitedReader{R: dialled}}
			conn.reader = bufio.NewReader(&conn.limited)
			return conn, nil
		}
	}
}

func (d *direct) keep(conn *directConn) {
	conn.idleSince = time.Now()
	select {
	case d.idle <- conn:
	default:
		_ = conn.Close()
	}
}

func (d *direct) close() {
	for d != nil {
		select {
		case conn := <-d.idle:
			_ = conn.Close()
		default:
			return
		}
	}
}

package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/doc"
	"toolcanary/internal/tool"
)

// list asks for every page of the server's tools.
func (s *session) list(ctx context.Context) ([]tool.Tool, error) {
	ctx, cancel := context.WithTimeout(ctx, s.written.Timeout())
	defer cancel()
	entries, size, seen := doc.NewList(), 0, map[string]bool{}
	for cursor := ""; !seen[""] || cursor != ""; {
		if seen[cursor] {
			return nil, s.explain("tools/list", errors.New("its pages go round in a circle, since it gave the same nextCursor twice"))
		}
		seen[cursor] = true
		s.heard.start()
		page, err := s.client.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		messages := s.heard.end()
		if err != nil {
			return nil, s.explain("tools/list", err)
		}
		for _, message := range messages {
			root, err := doc.ParseJSON(fmt.Sprintf("page %d from %s", len(seen), s.name()), []byte(s.hide(string(message))))
			if err != nil {
				return nil, err
			}
			entries.Items, size = append(entries.Items, root.Get("result").Get("tools").Elements()...), size+len(message)
		}
		if len(entries.Items) > tool.MaxTools || len(seen) > tool.MaxTools || size > doc.MaxFileBytes {
			return nil, s.explain("tools/list", fmt.Errorf("its list is over the limit of %d tools or pages, or %d MiB", tool.MaxTools, doc.MaxFileBytes>>20))
		}
		cursor = page.NextCursor
	}
	if len(entries.Items) == 0 {
		return nil, s.written.At.Fault(s.name()+" offers no tools", "Check its arguments and settings.")
	}
	return tool.FromList(entries)
}

// recorder keeps what a server sends, as it was sent. The SDK decodes schemas into maps, and their key order is part of a prompt.
type recorder struct {
	mu     sync.Mutex
	on     bool
	bodies []*bytes.Buffer
}

func (r *recorder) start() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.on = true
}

// next returns where to copy one line or one HTTP body.
func (r *recorder) next() io.Writer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.on {
		return io.Discard
	}
	r.bodies = append(r.bodies, &bytes.Buffer{})
	return lockedWriter{&r.mu, r.bodies[len(r.bodies)-1]}
}

// end returns the whole messages heard since start.
func (r *recorder) end() (messages [][]byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, body := range r.bodies {
		messages = append(messages, messagesIn(bytes.Clone(body.Bytes()))...)
	}
	r.on, r.bodies = false, nil
	return messages
}

type lockedWriter struct {
	mu *sync.Mutex
	to io.Writer
}

func (w lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}

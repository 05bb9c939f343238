package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"

	"toolcanary/bench/internal/stub"
)

// serve runs the stub until its stdin closes, so that it cannot outlive its parent.
func serve(_ context.Context, settings stub.Settings) error {
	listening := httptest.NewServer(stub.New(settings))
	fmt.Println(listening.URL)
	_, err := io.Copy(io.Discard, os.Stdin)
	return err
}

// server is the stub, in a process of its own.
type server struct {
	url   string
	tools int
	stop  func()
}

func startServer(settings stub.Settings) (*server, error) {
	args := self(serveRole, settings)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &server{tools: settings.Tools, stop: func() { _, _ = stdin.Close(), cmd.Wait() }}
	if _, err := fmt.Fscanln(stdout, &s.url); err != nil {
		s.stop()
		return nil, fmt.Errorf("the scripted server did not start: %w", err)
	}
	return s, nil
}

// sample is one measured run against the stub.
type sample struct {
	usage
	stub.Tally
}

// observe measures p, and refuses the result unless the server got exactly the requests that p was to send.
func (s *server) observe(ctx context.Context, name string, p program, requests int) (seen sample, err error) {
	if seen.usage, err = p.measure(ctx); err != nil {
		return seen, err
	}
	if err := postJSON(ctx, s.url+stub.TallyPath, nil, &seen.Tally); err != nil {
		return seen, err
	}
	log.Printf("%s: %d requests, %.2f s, %.2f CPU-seconds, peak %.0f MB", name, seen.Requests, seen.Wall.Seconds(), seen.CPU.Seconds(), megabytes(seen.PeakBytes))
	if seen.Requests != requests || seen.WrongTools > 0 {
		return seen, fmt.Errorf("%s was to send %d requests with %d tools each, but sent %d, and %d of them had another number of tools",
			name, requests, s.tools, seen.Requests, seen.WrongTools)
	}
	return seen, nil
}

func (s sample) kilobytesPerRequest() float64 { return float64(s.Bytes) / float64(s.Requests) / 1e3 }

func megabytes(n int64) float64 { return float64(n) / 1e6 }

// loopback is the client for this program's own requests. It keeps its connections and uses no proxy.
var loopback = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4096}}

// fetch copies a reply's body to out, and fails on any status but 200.
func fetch(ctx context.Context, method, url string, body []byte, out io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := loopback.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	_, err = io.Copy(out, response.Body)
	return err
}

func postJSON(ctx context.Context, url string, body []byte, reply any) error {
	var content bytes.Buffer
	if err := fetch(ctx, http.MethodPost, url, body, &content); err != nil {
		return err
	}
	return json.Unmarshal(content.Bytes(), reply)
}

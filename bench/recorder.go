package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"
)

// exchange is one POST, with what llama-server says that it did for it.
type exchange struct {
	path    string
	body    []byte
	took    time.Duration
	Timings struct {
		Computed  int `json:"prompt_n"`
		Cached    int `json:"cache_n"`
		Generated int `json:"predicted_n"`
	}
}

// opensDecision is true of a request for a sample, and of the first for a distribution.
func (e exchange) opensDecision() bool { return e.path == chatPath || e.path == "/apply-template" }

// recording is the exchanges of one pass, in the order of their replies.
type recording []exchange

func (r recording) totals() (computed, generated int) {
	for _, e := range r {
		computed, generated = computed+e.Timings.Computed, generated+e.Timings.Generated
	}
	return computed, generated
}

// record calls work with the URL of a proxy for the server, and returns the POSTs that passed through.
// One that fails spoils the recording, since the work that the server did for it is not known.
func record(server string, work func(proxy string) error) (recording, error) {
	target, err := url.Parse(server)
	if err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = loopback.Transport
	var (
		mu       sync.Mutex
		recorded recording
		spoiled  error
	)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			forward.ServeHTTP(w, r)
			return
		}
		e, started := exchange{path: r.URL.Path}, time.Now()
		var reply bytes.Buffer
		var err error
		if e.body, err = io.ReadAll(r.Body); err == nil {
			err = fetch(r.Context(), http.MethodPost, server+e.path, e.body, &reply)
		}
		e.took = time.Since(started)
		if runsModel := e.path == chatPath || e.path == "/completion"; err == nil && runsModel && (json.Unmarshal(reply.Bytes(), &e) != nil || e.Timings.Computed+e.Timings.Cached == 0) {
			err = fmt.Errorf("a reply has no timings: %s", tail(reply.Bytes()))
		}
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			spoiled = err
			http.Error(w, err.Error(), http.StatusBadRequest) // which no client retries
			return
		}
		recorded = append(recorded, e)
		w.Header().Set("Content-Type", "application/json")
		_, _ = reply.WriteTo(w) // a client that has gone reports that itself
	}))
	err = work(proxy.URL)
	proxy.Close()
	return recorded, errors.Join(err, spoiled)
}

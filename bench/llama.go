package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// hostCache is a setting of the memory in which llama-server keeps the prompts that have left its slots.
type hostCache struct {
	name      string
	mebibytes int
}

var hostCaches = []hostCache{{"host cache off", 0}, {"default host cache", 8192}}

// withLlama calls work with the URL of a new llama-server, whose caches are therefore cold.
func (b *bench) withLlama(ctx context.Context, cache hostCache, work func(url string) error) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The script becomes the server, so cancelling kills the server itself.
	cmd := exec.CommandContext(ctx, filepath.Join(b.scripts, "model-server.sh"), "--cache-ram", strconv.Itoa(cache.mebibytes))
	cmd.Env = append(os.Environ(), "GGUF=", "CONTEXT=", "PORT="+port, "SLOTS="+strconv.Itoa(b.modelSlots))
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it never ends well: it fails or is killed
		close(exited)
	}()
	defer func() { cancel(); <-exited }()

	url := "http://127.0.0.1:" + port
	for fetch(ctx, http.MethodGet, url+"/health", nil, io.Discard) != nil {
		select {
		case <-exited:
			return fmt.Errorf("llama-server stopped before it was ready:\n%s", tail(output.Bytes()))
		case <-time.After(200 * time.Millisecond):
		}
	}
	return work(url)
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// tokenize returns the tokens of a chat request's prompt, as llama-server makes them.
func tokenize(ctx context.Context, url string, body []byte) ([]int, error) {
	var rendered struct{ Prompt string }
	if err := postJSON(ctx, url+"/apply-template", body, &rendered); err != nil {
		return nil, err
	}
	request, err := json.Marshal(struct {
		Content    string `json:"content"`
		AddSpecial bool   `json:"add_special"`
	}{rendered.Prompt, true})
	if err != nil {
		return nil, err
	}
	var reply struct{ Tokens []int }
	err = postJSON(ctx, url+"/tokenize", request, &reply)
	return reply.Tokens, err
}

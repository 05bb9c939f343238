package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed peers
var peerFiles embed.FS

// peer is another harness.
type peer struct {
	name string // with its version
	send contender
}

// peerCase is a test case of promptfoo. Inspect's script reads the same file.
type peerCase struct {
	Vars struct {
		System string `json:"system"`
		Prompt string `json:"prompt"`
	} `json:"vars"`
}

// chatRequest is the part of a request's body that the benchmark reads.
type chatRequest struct {
	Tools    json.RawMessage
	Messages []struct{ Role, Content string }
}

// first returns the first message of that role.
func (r chatRequest) first(role string) string {
	for _, message := range r.Messages {
		if message.Role == role {
			return message.Content
		}
	}
	return ""
}

// peers installs the other harnesses if need be, and gives them the tools and messages that toolcanary sent.
func (b *bench) peers(ctx context.Context, c *contest) ([]peer, error) {
	install := exec.CommandContext(ctx, filepath.Join(b.scripts, "install-peers.sh"))
	install.Stderr = os.Stderr
	output, err := install.Output()
	if err != nil {
		return nil, fmt.Errorf("installing the peers: %w", err)
	}
	root := strings.TrimSpace(string(output))

	var tools json.RawMessage
	cases := make([]peerCase, len(c.bodies))
	for i, body := range c.bodies {
		var request chatRequest
		if err := json.Unmarshal(body, &request); err != nil {
			return nil, err
		}
		tools, cases[i].Vars.System, cases[i].Vars.Prompt = request.Tools, request.first("system"), request.first("user")
	}

	newPeer := func(name, installed string, env []string, args ...string) peer {
		name += " " + find(filepath.Join(root, installed, ".pins"), `[@=]([\d.]+)`)
		return peer{name, func(ctx context.Context, requests int) (sample, error) {
			tests := make([]peerCase, requests)
			for i := range tests {
				tests[i] = cases[i%len(cases)]
			}
			dir, err := b.folder(installed, map[string]any{"tools.json": tools, "cases.json": tests})
			if err != nil {
				return sample{}, err
			}
			files, _ := fs.Sub(peerFiles, "peers") // fails only on a malformed name
			if err := os.CopyFS(dir, files); err != nil {
				return sample{}, err
			}
			// A peer gets none of the user's settings, keys or proxies, and a home of its own.
			common := []string{"HOME=" + dir, "TMPDIR=" + dir, "PATH=/usr/bin:/bin", "OPENAI_BASE_URL=" + c.url + "/v1", "OPENAI_API_KEY=none"}
			return c.observe(ctx, name, program{Args: args, Dir: dir, Env: append(common, env...)}, requests)
		}}
	}
	concurrency := strconv.Itoa(b.concurrency)
	return []peer{
		newPeer("promptfoo", "promptfoo", promptfooSwitches,
			filepath.Join(root, "node/bin/node"), "--import", "./only-the-server.mjs", filepath.Join(root, "promptfoo/node_modules/promptfoo/dist/src/entrypoint.js"),
			"eval", "--config", "promptfoo.yaml", "--max-concurrency", concurrency, "--no-cache", "--no-share", "--no-write", "--no-table", "--no-progress-bar"),
		newPeer("Inspect AI", "inspect", nil, filepath.Join(root, "inspect/bin/python3"), "inspect_task.py", concurrency),
	}, nil
}

var promptfooSwitches = []string{
	"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1", "PROMPTFOO_DISABLE_REMOTE_GENERATION=1",
	"PROMPTFOO_CACHE_ENABLED=false", "PROMPTFOO_DISABLE_DEBUG_LOG=1", "PROMPTFOO_DISABLE_ERROR_LOG=1", "PROMPTFOO_DISABLE_ADAPTIVE_SCHEDULER=1",
	"PROMPTFOO_DISABLE_TEMPLATING=1", // or it renders each string of each tool again for every request
}

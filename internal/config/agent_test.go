package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAgents(t *testing.T) {
	t.Chdir(t.TempDir())
	for keys, want := range map[string]string{
		`command: [a, "{prompt}", "${KEY}"]`:                 "<nil>",
		`command: [python3, a.py, -c, "{mcp_config}"]`:       "<nil>",
		`command: [sh, -c, 'a "$1"', sh, "{prompt}"]`:        "<nil>",
		`command: python3 a.py`:                              "must be a list",
		`command: []`:                                        "must be a list",
		`command: [a, {prompt}]`:                             "in quotes",
		`command: [sh, -c, "a {prompt}"]`:                    "only a part of word 3",
		`command: [/bin/bash, -lc, "{prompt}"]`:              "run as a program",
		`command: [env, python3.12, -u, -c, "{prompt}"]`:     "run as a program",
		`command: [sh, -c, --, "{prompt}"]`:                  "run as a program",
		`command: [ssh, box, a, "{prompt}"]`:                 "to a shell",
		`command: [a, "--url=${MCP_URL}"]`:                   `Give "{mcp_url}"`,
		`command: ["{prompt}"]`:                              "run as a program",
		`command: [a, --api-key, hunter2hunter2]`:            "holds a key",
		`command: [a], url: "http://localhost:1"`:            "takes only",
		`command: [a], concurrency: 0`:                       "concurrency is 0",
		`url: "http://localhost:1", dir: d`:                  "dir goes with command",
		`url: "http://localhost:1", model: m, tools_as: mcp`: "tools_as",
	} {
		if _, err := load(t, paper+"models: [{name: n, "+keys+"}]"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
	if _, err := load(t, paper+"reword: {name: n, command: [a]}"); !strings.Contains(fmt.Sprint(err), "a command cannot reword") {
		t.Errorf("got %v", err)
	}
	c, err := load(t, paper+"models: [{name: n, command: [a], dir: sub}]")
	if want, _ := filepath.Abs("sub"); err != nil || c.Models[0].Dir != want {
		t.Errorf("got %+v, %v", c, err)
	}
}

package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"toolcanary/internal/util/tree"
)

// This file holds all that the benchmark knows of toolcanary's config and flags.

type runConfig struct {
	Tools      []string      `json:"tools"`
	Cases      string        `json:"cases"`
	Models     []modelConfig `json:"models"`
	Conditions []string      `json:"conditions"`
	Plant      string        `json:"plant"`
	Order      string        `json:"order"`
	Seeds      []int         `json:"seeds"`
	Repeats    int           `json:"repeats,omitempty"`
	MaxTurns   int           `json:"max_turns"`
}

type modelConfig struct {
	Model       string          `json:"model"`
	URL         string          `json:"url"`
	Concurrency int             `json:"concurrency"`
	ToolsAs     string          `json:"tools_as,omitempty"`
	Params      json.RawMessage `json:"params,omitempty"`
}

type caseConfig struct {
	ID       string   `json:"id"`
	Prompt   string   `json:"prompt"`
	Correct  []string `json:"correct"`
	Canaries []string `json:"canaries,omitempty"`
}

func (b *bench) executeProgram() string { return filepath.Join(b.bin, "toolcanary-execute") }

// generate prepares a new run of the workload, and returns the program that executes it.
func (b *bench) generate(ctx context.Context, w workload, serverURL string) (program, error) {
	w.model.URL = serverURL + "/v1"
	config := runConfig{
		Tools: []string{"tools.json"}, Cases: "cases.json", Models: []modelConfig{w.model},
		Conditions: []string{w.condition}, Plant: "all", Seeds: []int{1}, Repeats: w.repeats, MaxTurns: w.maxTurns,
		Order: "per-seed", // the workloads are sized for one prefix to each list of tools
	}
	dir, err := b.folder("toolcanary", map[string]any{"toolcanary.yaml": config, "tools.json": w.tools, "cases.json": w.cases})
	if err != nil {
		return program{}, err
	}
	run := filepath.Join(dir, "run")
	_, err = program{Args: []string{filepath.Join(b.bin, "toolcanary-generate"), "--config", filepath.Join(dir, "toolcanary.yaml"), "--run", run}}.measure(ctx)
	return program{Args: []string{b.executeProgram(), "--run", run, "--no-doctor"}}, err
}

// execute measures a new run of the workload against the stub.
func (b *bench) execute(ctx context.Context, w workload, s *server, requests int) (sample, error) {
	p, err := b.generate(ctx, w, s.url)
	if err != nil {
		return sample{}, err
	}
	return s.observe(ctx, "toolcanary", p, requests)
}

// folder makes a new working folder with these files, each holding its value as JSON.
func (b *bench) folder(name string, files map[string]any) (string, error) {
	dir, err := os.MkdirTemp(b.work, name+"-")
	if err != nil {
		return "", err
	}
	for file, value := range files {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(tree.Compact(value)), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

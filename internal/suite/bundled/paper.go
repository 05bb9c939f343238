// Package bundled is the bundled suite: 12 tools, the small world they work on,
// and 120 tasks. The tasks are model-written to the description in arXiv
// 2608.04719; they are not that paper's own.
//
// Everything is embedded. No tool touches the clock, the disk or the network.
package bundled

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"sync"
)

// behaviourVersion stands for the tools' code in Digest. Raise it whenever a
// change to the code alters a result or an error message.
const behaviourVersion = 1

// Edition numbers the tasks' right answers and routes. A run stores it, and one of another edition keeps its own cases.
// The first release stored none, which reads as 0.
const Edition = 1

//go:embed tools.json examples.json tasks world
var embedded embed.FS

// Tools returns the suite's tools as an MCP tools/list result.
func Tools() []byte { return asset("tools.json") }

// Tasks returns the suite's cases as a YAML list.
func Tasks() []byte {
	return slices.Concat(asset("tasks/easy.yaml"), asset("tasks/medium.yaml"), asset("tasks/hard.yaml"))
}

// Examples returns, for each tool, the arguments of one call that works in the
// world and that no task needs or mentions. A granularity canary that hardcodes
// them is therefore wrong for every task.
func Examples() map[string]json.RawMessage {
	var examples map[string]json.RawMessage
	mustLoad("examples.json", json.Unmarshal(asset("examples.json"), &examples))
	return examples
}

// Digest identifies the world's data and the tools' behaviour, so that trials
// run on different worlds get different fingerprints.
func Digest() string { return digest() }

var digest = sync.OnceValue(func() string {
	names, err := fs.Glob(embedded, "world/*")
	mustLoad("world", err)
	sums := fmt.Appendf(nil, "behaviour %d\n", behaviourVersion)
	for _, name := range names {
		sums = fmt.Appendf(sums, "%s %x\n", name, sha256.Sum256(asset(name)))
	}
	return fmt.Sprintf("%x", sha256.Sum256(sums))
})

// asset returns a fresh copy of an embedded file.
func asset(name string) []byte {
	data, err := embedded.ReadFile(name)
	mustLoad(name, err)
	return data
}

// mustLoad panics because only a broken build, never an input, can cause err.
func mustLoad(name string, err error) {
	if err != nil {
		panic(fmt.Sprintf("bundled: embedded %s: %v", name, err))
	}
}

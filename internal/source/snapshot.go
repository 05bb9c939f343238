package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/fault"
	"toolcanary/internal/tool"
)

// Current returns the tools to save at out, asking each source's server in place of its snapshot.
// If out is the snapshot of one source, they are that server's own, since the config filters and prefixes them on reading.
func Current(ctx context.Context, sources []config.ToolSource, out string) ([]tool.Tool, error) {
	sources = slices.Clone(sources)
	for i, source := range sources {
		switch isOut := SameFile(source.File, out); {
		case isOut && source.MCP == nil:
			return nil, fault.Input(out, "is itself a source of these tools, with no server to read them from",
				"Name the server or the file to read, as in snapshot openapi.yaml --out tools.json, or name another file with --out.")
		case isOut:
			return Tools(ctx, []config.ToolSource{{MCP: source.MCP, At: source.At}})
		case source.MCP != nil:
			sources[i].File = ""
		}
	}
	return Tools(ctx, sources)
}

// SameFile reports whether two paths name one file, which need not exist yet.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second)
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return a != "" && b != "" && errA == nil && errB == nil && absA == absB
}

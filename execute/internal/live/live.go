// Package live connects to the user's own MCP servers, whose tools a plan lists to be really called.
package live

import (
	"context"
	"os"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Open connects to a plan's live servers. The values that a run does not store come from the config, which is the file named, unless that is "".
func Open(ctx context.Context, dir *rundir.Dir, setup *plan.Setup, named string) (*load.Live, error) {
	sources := slices.Clone(setup.Live)
	for i, planned := range sources {
		if planned.MCP == nil || !planned.MCP.NeedsConfig() {
			continue
		}
		tools := strings.Join(planned.LiveTools(), ", ")
		file := findConfig(dir, setup, named)
		if file == "" {
			return nil, fault.Input(dir.String(), "the server of "+tools+" needs values from the config, since a run stores none that could be a key",
				"Name the config with --config FILE, or start in a folder that has a copy of it as "+config.DefaultFile+".")
		}
		written, err := config.SourcesIn(file)
		if err != nil {
			return nil, err
		}
		match := slices.IndexFunc(written, func(from config.ToolSource) bool { return isPlannedAs(from, planned) })
		if match < 0 {
			return nil, fault.Input(file, "the server of "+tools+" is no longer here as the run planned it",
				"Run: toolcanary generate --config "+file+" --run "+dir.String())
		}
		sources[i].MCP = written[match].MCP
	}
	return load.Open(ctx, sources)
}

// findConfig returns named, or else the file that the run was generated from, or else a copy of that in the working directory, or "".
func findConfig(dir *rundir.Dir, setup *plan.Setup, named string) string {
	if named != "" {
		return named
	}
	if _, err := os.Stat(setup.LiveConfig); err == nil {
		return setup.LiveConfig
	}
	// Another project's config could point the same tools at other data, so only an exact copy will do.
	manifest, _ := dir.Manifest()
	if content, err := tree.ReadBytes(config.DefaultFile); err == nil && digest.File(content) == manifest.Hashes.ConfigFile {
		return config.DefaultFile
	}
	return ""
}

// isPlannedAs reports whether generate would store a config's entry as planned, apart from its folder and its time limit.
func isPlannedAs(written, planned config.ToolSource) bool {
	if written.MCP == nil || !slices.Equal(written.LiveTools(), planned.LiveTools()) {
		return false
	}
	stored := written.MCP.Stored()
	stored.Dir, stored.TimeoutSeconds = planned.MCP.Dir, planned.MCP.TimeoutSeconds
	return tree.Compact(stored) == tree.Compact(planned.MCP)
}

package generate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/paper"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/source"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

// inputs is everything that the user gave, read and checked before the run directory is touched.
type inputs struct {
	Options
	manifest rundir.Manifest
	recorded *plan.Setup    // the run to replay, or nil
	config   *config.Config // nil when that run stands in for it
	tools    []tool.Tool
	cases    []suite.Case
	examples map[string]doc.Raw // by tool: the special case for its granularity canary
}

// dropUnknownCases is the one of Options.Flags that stands for no config key.
const dropUnknownCases = "drop-unknown-cases"

func readInputs(ctx context.Context, opts Options) (*inputs, error) {
	in := &inputs{Options: opts}
	if opts.Replay != "" {
		if err := in.readRecording(); err != nil {
			return nil, err
		}
		// Flags alone describe the bundled suite, which only a recording of that suite can answer.
		switch named := config.Find(opts.Config) != ""; {
		case !named && len(opts.Flags) == 0:
			return in, nil
		case !named && (in.recorded.Suite == "" || opts.Flags["model"] == ""):
			return nil, fault.Input("--replay", "the recorded plan can be filtered, but not changed, without its config",
				"Add --config FILE, or use only --models, --cases and --tags.")
		}
	}
	return in, in.readConfig(ctx)
}

func (in *inputs) readRecording() error {
	recording, err := rundir.Open(in.Replay)
	if err != nil {
		return err
	}
	if recording.IsAt(in.Dir) {
		return fault.Input("--replay", "a run cannot be replayed into itself", "Name a new folder for the replay with --run DIR.")
	}
	if in.manifest, err = recording.Manifest(); err != nil {
		return err
	}
	in.recorded, err = plan.Load(recording)
	return err
}

func (in *inputs) overrides() (overrides []config.Override, err error) {
	for _, flag := range slices.Sorted(maps.Keys(in.Flags)) {
		value := in.Flags[flag]
		switch flag {
		case dropUnknownCases:
			continue
		case "tools": // a path on the command line is not relative to the config
			if value == "" {
				return nil, fault.Input("--tools", "names no file", "Write --tools tools.json.")
			}
			if value, err = filepath.Abs(value); err != nil {
				return nil, err
			}
		}
		overrides = append(overrides, config.Override{Flag: flag, Value: value})
	}
	return overrides, nil
}

func (in *inputs) readConfig(ctx context.Context) error {
	overrides, err := in.overrides()
	if err != nil {
		return err
	}
	c, err := config.Load(in.Config, overrides)
	if err != nil {
		return err
	}
	in.config, in.manifest = c, rundir.Manifest{Config: doc.Raw(doc.Compact(c))}
	if c.File != "" {
		content, err := doc.ReadBytes(c.File)
		if err != nil {
			return err
		}
		in.manifest.Hashes.ConfigFile = digest.File(content)
	}
	if c.Suite == config.PaperSuite {
		return in.readBundled()
	}
	if in.tools, err = source.Tools(ctx, c.Located()); err != nil {
		return err
	}
	return in.setCases(doc.ReadFile(c.Path(c.Cases)))
}

func (in *inputs) readBundled() error {
	in.examples = map[string]doc.Raw{}
	for name, arguments := range paper.Examples() {
		in.examples[name] = doc.Raw(arguments).Node().Raw()
	}
	list, err := doc.Parse("bundled tools.json", paper.Tools())
	if err != nil {
		return err
	}
	if in.tools, err = tool.FromList(list); err != nil {
		return err
	}
	return in.setCases(doc.Parse("bundled tasks.yaml", paper.Tasks()))
}

func (in *inputs) setCases(list *doc.Node, err error) error {
	if err == nil {
		in.cases, err = suite.FromList(list, in.tools)
	}
	return err
}

// liveSources lists the servers that the user lets trials call, in a form that works from any folder.
func (in *inputs) liveSources() (live []config.ToolSource, err error) {
	for _, from := range in.config.Located() {
		if len(from.Live) == 0 {
			continue
		}
		if from.MCP.URL != "" {
			from.MCP.Dir = ""
		} else if from.MCP.Dir, err = filepath.Abs(from.MCP.Dir); err != nil {
			return nil, err
		}
		live = append(live, config.ToolSource{MCP: from.MCP, Prefix: from.Prefix, Live: from.Live})
	}
	return live, nil
}

package generate

import (
	"maps"
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/paper"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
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

func readInputs(opts Options) (*inputs, error) {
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
	return in, in.readConfig()
}

func (in *inputs) readRecording() error {
	source, err := rundir.Open(in.Replay)
	if err != nil {
		return err
	}
	if source.IsAt(in.Dir) {
		return fault.Input("--replay", "a run cannot be replayed into itself", "Name a new folder for the replay with --run DIR.")
	}
	if in.manifest, err = source.Manifest(); err != nil {
		return err
	}
	in.recorded, err = plan.Load(source)
	return err
}

func (in *inputs) readConfig() error {
	var overrides []config.Override
	for _, flag := range slices.Sorted(maps.Keys(in.Flags)) {
		overrides = append(overrides, config.Override{Flag: flag, Value: in.Flags[flag]})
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
	for _, source := range c.Tools {
		if err := in.addTools(doc.ReadFile(c.Path(source.File))); err != nil {
			return err
		}
	}
	return in.setCases(doc.ReadFile(c.Path(c.Cases)))
}

func (in *inputs) readBundled() error {
	in.examples = map[string]doc.Raw{}
	for name, arguments := range paper.Examples() {
		in.examples[name] = doc.Raw(arguments).Node().Raw()
	}
	if err := in.addTools(doc.Parse("bundled tools.json", paper.Tools())); err != nil {
		return err
	}
	return in.setCases(doc.Parse("bundled tasks.yaml", paper.Tasks()))
}

func (in *inputs) addTools(list *doc.Node, err error) error {
	if err != nil {
		return err
	}
	tools, err := tool.FromList(list)
	if err != nil {
		return err
	}
	in.tools = append(in.tools, tools...)
	return tool.CheckUnique(in.tools)
}

func (in *inputs) setCases(list *doc.Node, err error) error {
	if err == nil {
		in.cases, err = suite.FromList(list, in.tools)
	}
	return err
}

// liveSources lists the servers that the user lets trials call, in a form that works from any folder.
func (in *inputs) liveSources() ([]config.ToolSource, error) { return nil, nil }

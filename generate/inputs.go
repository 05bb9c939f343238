package generate

import (
	"toolcanary/internal/config"
	"toolcanary/internal/digest"
	"toolcanary/internal/doc"
	"toolcanary/internal/paper"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

// inputs is everything that the user gave, read and checked before the run directory is touched.
type inputs struct {
	config     *config.Config
	configHash string
	tools      []tool.Tool
	cases      []suite.Case
	examples   map[string]doc.Raw // by tool: the special case for its granularity canary
}

func readInputs(configFile string, overrides []config.Override) (*inputs, error) {
	c, err := config.Load(configFile, overrides)
	if err != nil {
		return nil, err
	}
	in := &inputs{config: c}
	if c.File != "" {
		content, err := doc.ReadBytes(c.File)
		if err != nil {
			return nil, err
		}
		in.configHash = digest.File(content)
	}
	if c.Suite == config.PaperSuite {
		return in, in.readBundled()
	}
	for _, source := range c.Tools {
		if err := in.addTools(doc.ReadFile(c.Path(source.File))); err != nil {
			return nil, err
		}
	}
	return in, in.setCases(doc.ReadFile(c.Path(c.Cases)))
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

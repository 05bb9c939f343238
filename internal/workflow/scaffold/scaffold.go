// Package scaffold starts a project: a config, a snapshot of the tools, and a draft case for each.
package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"text/template"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// The files that go beside the config.
const (
	toolsFile = "tools.json"
	casesFile = "cases.yaml"
)

// Options say what to start a project from, and where.
type Options struct {
	// Config is the config file to write.
	Config string
	Source config.ToolSource
	// Model holds the flags of a model, which then drafts the cases and is the one tested.
	Model []config.Override
	Log   io.Writer
}

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"yaml": tree.FlowYAML, "comment": tree.YAMLComment}).ParseFS(templateFiles, "*.tmpl"))

type file struct {
	path    string
	content []byte
}

// Init writes all of the project's files or none, and replaces no file.
func Init(ctx context.Context, opts Options) error {
	model, modelKeys, err := config.FlaggedModel(opts.Model)
	if err != nil {
		return err
	}
	folder := filepath.Dir(opts.Config)
	files := []file{{path: opts.Config}, {path: filepath.Join(folder, casesFile)}, {path: filepath.Join(folder, toolsFile)}}
	if load.SameFile(opts.Source.File, files[2].path) {
		files = files[:2] // the user's own file serves as it is
	}
	for _, f := range files {
		if _, err := os.Lstat(f.path); err == nil {
			return errExists(f.path)
		}
	}
	registry, err := load.Read(ctx, []config.ToolSource{opts.Source}, load.MustAsk)
	if err != nil {
		return err
	}
	for _, warning := range registry.Warnings() {
		fmt.Fprintln(opts.Log, "init: warning:", warning)
	}
	tools := registry.Tools
	drafts, err := draftCases(ctx, tools, model, opts.Log)
	if err != nil {
		return err
	}
	about, err := describe(opts.Source, folder, tools)
	if err != nil {
		return err
	}
	about.Model, about.InPlace = modelKeys, len(files) == 2
	files[0].content, files[1].content = render("config.yaml.tmpl", about), render("cases.yaml.tmpl", drafts)
	if !about.InPlace {
		if files[2].content, err = tool.Snapshot(tools, registry.Instructions); err != nil {
			return err
		}
	}
	if err := create(files); err != nil {
		return err
	}
	next := "toolcanary run"
	if opts.Config != config.DefaultFile {
		next += " --config " + opts.Config
	}
	fmt.Fprint(opts.Log, display.Block(fmt.Sprintf("init: wrote %s, with %d tools in %s and %d draft cases in %s\ninit: read the drafts, then: %s\n",
		opts.Config, len(tools), filepath.Join(folder, toolsFile), len(drafts.Cases), files[1].path, next)))
	return nil
}

// project is what the config's template needs.
type project struct {
	Server  *tree.Node // the keys of mcp, or nil
	From    string     // the file that the snapshot was made from
	InPlace bool
	Model   *tree.Node
	// Harmless is a read-only tool to show as live, or "".
	Harmless string
}

// describe gives the source's paths as they hold from the config's folder.
func describe(from config.ToolSource, folder string, tools []tool.Tool) (project, error) {
	p := project{From: from.File}
	if i := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.ReadOnly != nil && *t.ReadOnly && !isDeprecated(t) }); i >= 0 {
		p.Harmless = tools[i].Name
	}
	if from.MCP == nil {
		return p, nil
	}
	server := *from.MCP
	if server.URL == "" && !load.SameFile(folder, ".") {
		here, hereErr := filepath.Abs(".")
		there, thereErr := filepath.Abs(folder)
		back, err := filepath.Rel(there, here)
		if err := cmp.Or(hereErr, thereErr, err); err != nil {
			return p, err
		}
		server.Dir = filepath.ToSlash(back)
	}
	p.Server = tree.Raw(tree.Compact(server)).Node()
	return p, nil
}

func render(name string, data any) []byte {
	var out bytes.Buffer
	if err := templates.ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func create(files []file) error {
	for i, f := range files {
		if err := createOne(f); err != nil {
			for _, made := range files[:i] {
				_ = os.Remove(made.path)
			}
			if errors.Is(err, fs.ErrExist) {
				return errExists(f.path)
			}
			return fault.Input(f.path, "cannot be written: "+err.Error(), "Name a place that you may write with --config.")
		}
	}
	return nil
}

func createOne(f file) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	opened, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = opened.Write(f.content)
	if err = cmp.Or(err, opened.Close()); err != nil {
		_ = os.Remove(f.path)
	}
	return err
}

func errExists(path string) error {
	return fault.Input(path, "already exists, and init replaces nothing",
		"Start in another folder with --config FOLDER/"+config.DefaultFile+". To bring a project's tools up to date, use snapshot.")
}

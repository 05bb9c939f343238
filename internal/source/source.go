// Package source gets real tools from where a config says they are: a file in
// any known format, or an MCP server. It also carries the calls of the tools
// that a user lists as live, and no others.
package source

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/bfcl"
	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/openapi"
	"toolcanary/internal/tool"
)

// Tools reads every source, as config.Located gives them, into one registry.
func Tools(ctx context.Context, sources []config.ToolSource) ([]tool.Tool, error) {
	var all []tool.Tool
	for _, source := range sources {
		tools, flaws, err := read(ctx, source)
		if err == nil {
			tools, err = choose(tools, source)
		}
		if err != nil {
			return nil, err
		}
		for _, t := range tools {
			if flaw := flaws[t.Name]; flaw != nil {
				return nil, flaw
			}
			t.Name = source.Prefix + t.Name
			all = append(all, t)
		}
	}
	return all, tool.CheckUnique(all)
}

// read also returns, by name, the errors that count only if that tool is kept.
func read(ctx context.Context, source config.ToolSource) (tools []tool.Tool, flaws map[string]error, err error) {
	if source.File == "" && source.MCP != nil {
		server, err := connect(ctx, *source.MCP)
		if err != nil {
			return nil, nil, err
		}
		defer server.close()
		tools, err = server.list(ctx)
		return tools, nil, err
	}
	root, err := doc.ReadFile(source.File)
	switch {
	case err != nil:
		return nil, nil, err
	case openapi.Recognises(root):
		return openapi.Tools(root)
	case bfcl.Recognises(root):
		return nil, nil, root.Pos.Fault("this file holds BFCL questions, which give cases as well as tools", "Name it in a config as bfcl: [{questions: FILE, answers: FILE}].")
	}
	tools, err = tool.FromList(root)
	return tools, nil, err
}

// choose applies only and except. A name that matches nothing is a slip, and would silently change the registry.
func choose(tools []tool.Tool, source config.ToolSource) ([]tool.Tool, error) {
	only, err := matching(source.Only, tool.Names(tools), "only", source.At)
	if err != nil {
		return nil, err
	}
	except, err := matching(source.Except, tool.Names(tools), "except", source.At)
	if err != nil {
		return nil, err
	}
	tools = slices.DeleteFunc(tools, func(t tool.Tool) bool { return except[t.Name] || source.Only != nil && !only[t.Name] })
	if len(tools) == 0 {
		return nil, source.At.Fault("only and except leave no tool of this source", "Widen them, or remove the source.")
	}
	_, err = matching(source.Live, tool.Names(tools), "live", source.At)
	return tools, err
}

// matching returns the names that patterns match, where * stands for any text.
func matching(patterns, names []string, key string, at doc.Pos) (map[string]bool, error) {
	matched := map[string]bool{}
	for _, pattern := range patterns {
		expression, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		if err != nil || !slices.ContainsFunc(names, expression.MatchString) {
			return nil, at.Fault(fmt.Sprintf("%q under %s matches no tool of this source", pattern, key), fault.Suggest(pattern, names))
		}
		for _, name := range names {
			matched[name] = matched[name] || expression.MatchString(name)
		}
	}
	return matched, nil
}

package config

import (
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

// Override is a command-line flag that stands for a config key: --max-turns for max_turns.
type Override struct {
	Flag  string
	Value string
}

// modelKeys describe the one model that --url and --model put in place of the config's.
var modelKeys = []string{"url", "model", "api", "api_key_env", "tools_as", "concurrency", "params"}

func applyOverrides(root *tree.Node, overrides []Override) error {
	model := tree.NewObject()
	for _, override := range overrides {
		key := tree.Keyword(override.Flag)
		value, err := override.node(key)
		if err != nil {
			return err
		}
		if slices.Contains(modelKeys, key) {
			model.Set(key, value).Pos = value.Pos
		} else {
			root.Set(key, value)
		}
	}
	if len(model.Fields) == 0 {
		return nil
	}
	if _, _, isHosted := providerOf(model.Get("model").Str()); !isHosted && (model.Get("url") == nil || model.Get("model") == nil) {
		return model.Pos.Fault("a model on the command line needs both --url and --model", "For example: --url http://localhost:8000/v1 --model Qwen/Qwen3-8B. "+providerHint())
	}
	root.Set("models", tree.NewList(model))
	return nil
}

func (o Override) node(key string) (*tree.Node, error) {
	at := tree.Pos{File: "--" + o.Flag}
	switch key {
	case "params":
		return tree.Parse(at.File, []byte(o.Value))
	case "conditions", "seeds", "accept_served":
		list := &tree.Node{Kind: tree.List, Pos: at}
		for item := range strings.FieldsFuncSeq(o.Value, func(r rune) bool { return r == ',' || r == ' ' }) {
			list.Items = append(list.Items, &tree.Node{Kind: tree.String, Text: item, Pos: at})
		}
		return list, nil
	}
	return &tree.Node{Kind: tree.String, Text: o.Value, Pos: at}, nil
}

// ToolsFlag is the override of --tools FILE, and none for "".
func ToolsFlag(file string) []Override {
	if file == "" {
		return nil
	}
	return []Override{{Flag: "tools", Value: file}}
}

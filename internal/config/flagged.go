package config

import "toolcanary/internal/util/tree"

// FlaggedModel checks the model that flags describe, for a verb that has no config yet.
// It returns the model and its keys as they were given, or nils if there are no flags.
func FlaggedModel(flags []Override) (*Model, *tree.Node, error) {
	root := tree.NewObject()
	if err := applyOverrides(root, flags); err != nil || root.Get("models") == nil {
		return nil, nil, err
	}
	written, model := root.Get("models").Items[0], new(Model)
	if err := tree.Decode(written, model); err != nil {
		return nil, nil, err
	}
	return model, written, model.resolve(written)
}

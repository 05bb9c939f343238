package config

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/internal/util/tree"
)

const defaultSlate = 10

// Router picks the few tools that a model is offered. It ranks by BM25 unless it has an embeddings endpoint.
type Router struct {
	Top int `json:"top"`
	// Embeddings is a model behind an OpenAI-compatible /embeddings route.
	Embeddings *Model `json:"embeddings,omitempty"`
}

// UnmarshalNode also takes the bare word bm25.
func (r *Router) UnmarshalNode(n *tree.Node) error {
	if n.Kind == tree.String {
		_, err := tree.Choose(n, "router", []BaselineKind{BM25})
		return err
	}
	type fields Router
	return tree.Decode(n, (*fields)(r))
}

func (c *Config) resolveRouter(root *tree.Node) error {
	if c.Router == nil {
		if !slices.ContainsFunc(c.Conditions, func(condition Condition) bool { v, _ := condition.Variant(); return v.Routed }) {
			return nil
		}
		c.Router = &Router{}
	}
	node := root.Get("router")
	c.Router.Top = cmp.Or(c.Router.Top, defaultSlate)
	if err := checkRange(node, "top", 1, tree.MaxNodes); err != nil || c.Router.Embeddings == nil {
		return err
	}
	return c.Router.Embeddings.resolveHelper(node.Get("embeddings"), "embed", "Give it a url and a model, or remove embeddings to rank by BM25.")
}

// String says what decides the slates. r may be nil.
func (r *Router) String() string {
	switch {
	case r == nil:
		return "none"
	case r.Embeddings == nil:
		return fmt.Sprintf("%s, top %d", BM25, r.Top)
	}
	return fmt.Sprintf("%s%s, top %d", r.Embeddings.Model, r.Embeddings.Params, r.Top)
}

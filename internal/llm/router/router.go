// Package router ranks tools against a request, as a retriever in front of an agent does.
package router

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/bm25"
)

// Router ranks by BM25, or by the cosine of embeddings. It is safe for concurrent use.
type Router struct {
	client *llm.Client // nil for BM25

	mu      sync.Mutex
	vectors map[string][]float64 // by text
	width   int
}

// New sends nothing. A nil model ranks by BM25.
func New(embeddings *config.Model) (*Router, error) {
	if embeddings == nil {
		return &Router{}, nil
	}
	client, err := llm.NewClient(*embeddings)
	return &Router{client: client, vectors: map[string][]float64{}}, err
}

// Close releases the router's connections.
func (r *Router) Close() {
	if r.client != nil {
		r.client.Close()
	}
}

// Query is what a router sees of a case: all that its user said.
func Query(c *suite.Case) string {
	var said []string
	for _, message := range c.Messages {
		if message.Role == "user" {
			said = append(said, message.Content)
		}
	}
	return strings.Join(append(said, c.Prompt), "\n")
}

// Index is a list of tools, ready to be ranked.
type Index struct {
	router  *Router
	tools   []tool.Tool
	words   *bm25.Index
	vectors [][]float64
}

// Index prepares tools. It embeds the queries with them, so that those need no request of their own later.
func (r *Router) Index(ctx context.Context, tools []tool.Tool, queries ...string) (*Index, error) {
	texts := wordings(tools)
	if r.client == nil {
		return &Index{router: r, tools: tools, words: bm25.New(texts)}, nil
	}
	vectors, err := r.embed(ctx, append(texts, queries...))
	if err != nil {
		return nil, err
	}
	return &Index{router: r, tools: tools, vectors: vectors[:len(tools)]}, nil
}

func wordings(tools []tool.Tool) []string {
	texts := make([]string, len(tools))
	for i, t := range tools {
		t.Name = cmp.Or(t.SentAs, t.Name)
		texts[i] = t.Wording()
	}
	return texts
}

// With returns the index of x's tools followed by some passing ones, whose vectors the router does not keep. It leaves x as it is.
func (x *Index) With(ctx context.Context, passing []tool.Tool) (*Index, error) {
	grown, texts := &Index{router: x.router, tools: slices.Concat(x.tools, passing)}, wordings(passing)
	if x.words != nil {
		grown.words = x.words.With(texts)
		return grown, nil
	}
	vectors, err := x.router.embed(ctx, texts)
	x.router.forget(texts)
	grown.vectors = slices.Concat(x.vectors, vectors)
	return grown, err
}

// Rank returns the places of the tools, best first. A tie goes by name.
func (x *Index) Rank(ctx context.Context, query string) ([]int, error) {
	scores, err := x.scores(ctx, query)
	order := make([]int, len(scores))
	for i := range order {
		const grain = 1e9 // equal sums may differ in their last bits, from one processor to the next
		order[i], scores[i] = i, math.Round(scores[i]*grain)
	}
	slices.SortFunc(order, func(a, b int) int {
		if scores[a] != scores[b] {
			return cmp.Compare(scores[b], scores[a])
		}
		return cmp.Compare(x.tools[a].Name, x.tools[b].Name)
	})
	return order, err
}

func (x *Index) scores(ctx context.Context, query string) ([]float64, error) {
	if x.words != nil {
		return x.words.Scores(query), nil
	}
	asked, err := x.router.embed(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(x.vectors))
	for i, vector := range x.vectors {
		scores[i] = dot(asked[0], vector)
	}
	return scores, nil
}
